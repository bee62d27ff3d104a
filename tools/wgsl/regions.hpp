// WGSL has no pointers that can be computed. So a pointer becomes a byte offset and the number of a region,
// which is one WGSL array, and the regions that each access may touch are found beforehand.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <array>
#include <bitset>
#include <map>
#include <vector>

namespace lux::wgsl {

struct Region {
  enum Kind { kBuffer, kParameters, kTables, kWorkgroup, kPrivate };

  Kind kind;
  uint32_t number;  // From 1, with the buffers first, in the order of their pointers in the parameters.
  uint64_t size;    // 0 for a buffer
};

// A pointer as another one plus a constant.
struct Displaced {
  Displaced(const llvm::Value* pointer, const llvm::DataLayout& layout);

  const llvm::Value* base;
  int64_t offset;
};

// The address of a load, a store or an atomic operation; otherwise NULL.
const llvm::Value* address_of(const llvm::Instruction& access);

class Regions {
 public:
  Regions(const llvm::Module& module, const llvm::GlobalVariable& parameters);

  // Makes a region of a variable that is added later, and whose address is never stored.
  void add_private(const llvm::GlobalVariable& variable);

  const std::vector<Region>& all() const { return regions_; }
  std::vector<const Region*> touched_by(const llvm::Instruction& access) const;

  struct Place {
    uint32_t number, offset;
  };
  // Where a global or local variable starts; NULL for any other value.
  const Place* place_of(const llvm::Value* variable) const;

  // The offsets of the parameters' pointers.
  const std::vector<uint32_t>& pointers() const { return pointers_; }
  // All constants that the kernel indexes.
  const std::vector<uint32_t>& tables() const { return tables_; }

 private:
  static constexpr size_t kMostRegions = 256;
  using Set = std::bitset<kMostRegions>;

  uint32_t add(Region::Kind kind, uint64_t size);
  void add_pointers(llvm::Type* type, uint64_t offset);
  void add_global(const llvm::GlobalVariable& variable);
  Set origins(const llvm::Value* value) const;
  Set loaded_origins(const llvm::LoadInst& load) const;
  bool propagate(const llvm::Instruction& instruction);

  const llvm::DataLayout& layout_;
  const llvm::GlobalVariable& parameters_;
  std::vector<Region> regions_;
  std::map<const llvm::Value*, Place> places_;
  std::vector<uint32_t> pointers_, tables_;
  uint32_t tables_number_ = 0;
  // The regions whose addresses a value may hold, whatever its type. A function stands for its result.
  llvm::DenseMap<const llvm::Value*, Set> origins_;
  llvm::DenseMap<const llvm::Instruction*, Set> touched_;
  std::array<Set, kMostRegions> contents_;  // the same for what is stored in each region
};

}  // namespace lux::wgsl
