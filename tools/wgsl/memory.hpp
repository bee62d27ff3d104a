// Loads and stores of any size and alignment, on arrays of words.
#pragma once

#include "regions.hpp"
#include "scalars.hpp"

namespace lux::wgsl {

// `base` is a u32, or empty if the offset in the region is the constant alone.
struct Address {
  std::string base;
  int64_t offset;
  std::string region;  // its number
};

class Memory {
 public:
  // Picks each region's WGSL type from the kernel's accesses.
  Memory(const llvm::Function& kernel, const Regions& regions, Code& code);

  Words load(const llvm::LoadInst& access, const Address& address);
  void store(const llvm::StoreInst& access, const Address& address, Words words);
  // Gives the old value.
  std::string update(const llvm::AtomicRMWInst& access, const Address& address, const std::string& operand);

  bool is_used(const Region& region) const { return views_.contains(&region); }
  // At module scope. The parameters have binding 0, the tables 1, and a buffer its number plus 1.
  std::string declarations() const;
  // At the start of the kernel.
  std::string locals() const;

 private:
  struct Uses {
    bool indexed = false;       // at an offset that is not a constant
    bool quads = false;         // 16 aligned bytes at once
    bool only_pairs = true;     // every access is of whole, aligned 8 bytes
    bool word_stores = false;   // any other store
    bool shared_words = false;  // part of a word, which another thread may be writing too
  };
  enum View { kScalars, kWords, kPairs, kQuads, kAtomics };

  // The number of a word or a quad: a u32, unless that is empty, plus a constant.
  struct Index {
    std::string base;
    int64_t offset;
    std::string plus(int64_t more) const;
  };
  // Where an access lies among words.
  struct Span {
    Index first;
    size_t words;       // that it may touch
    std::string shift;  // in bits; empty for none
  };

  static View view_for(const Region& region, const Uses& uses);
  Index index_of(const Address& address, unsigned unit);
  Span span_of(const llvm::Instruction& access, const Address& address);
  std::string word(const Region& region, const Index& index, int64_t more);
  Words read(const Region& region, const llvm::LoadInst& access, const Address& address);
  void write(const Region& region, const llvm::StoreInst& access, const Address& address, const Words& words);
  void write_bits(const Region& region, const std::string& place, const std::string& value,
                  const std::string& mask);
  // Runs access(region) for the region that the address has, and gives its `count` results.
  template <class Access>
  Words in_its_region(const llvm::Instruction& instruction, const Address& address, size_t count,
                      const Access& access);

  const Regions& regions_;
  Code& code_;
  std::map<const Region*, View> views_;
  std::map<std::pair<uint32_t, int64_t>, std::string> scalars_;
};

}  // namespace lux::wgsl
