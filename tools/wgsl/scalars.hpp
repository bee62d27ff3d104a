// LLVM's values as WGSL expressions.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Type.h>

#include <map>
#include <string>
#include <vector>

#include "error.hpp"

namespace lux::wgsl {

// The statements that are being written.
class Code {
 public:
  template <class... Parts>
  void line(const Parts&... parts) {
    body_ += text(parts..., '\n');
  }

  std::string fresh_name() { return text('v', names_++); }
  // A name or a literal with the expression's value.
  std::string let(const std::string& expression);
  // The same for an expression that reads no variable. Its name serves again until the next forget().
  std::string remembered(const std::string& expression);
  void forget() { remembered_.clear(); }

  // The statements that write() adds, which are taken out again.
  template <class Write>
  std::string capture(const Write& write) {
    std::string outer = std::exchange(body_, {});
    write();
    return std::exchange(body_, std::move(outer));
  }

 private:
  std::string body_;
  size_t names_ = 0;
  std::map<std::string, std::string> remembered_;
};

// An integer lies in the narrowest of bool, u32, the prelude's w64 and vec4<u32> that holds it, with zeros
// above.
struct Scalar {
  unsigned bits;
  bool is_float;
  unsigned offset;  // in bits, of its place in the whole value's memory
  std::string text;
  std::vector<std::string> literal_words = {};  // of an integer constant

  // The bits of the WGSL type.
  unsigned room() const { return bits == 1 ? 1 : bits <= 32 ? 32 : bits <= 64 ? 64 : 128; }
  const char* type() const;
};

// A value of any type. A pointer is two scalars: its offset and its region's number.
using Scalars = std::vector<Scalar>;
// Expressions of type u32, the lowest first.
using Words = std::vector<std::string>;

// With no text yet.
Scalars shape_of(llvm::Type* type, const llvm::DataLayout& layout);

std::string literal(uint32_t value);

Words words_of(const Scalar& scalar);
// The scalar of this shape in the low bits of `words`, which go on with zeros.
std::string from_words(const Scalar& shape, Words words);

// Between a value and its bytes in memory.
Words to_memory(const Scalars& value);
Scalars from_memory(Scalars shape, const Words& words, Code& code);

}  // namespace lux::wgsl
