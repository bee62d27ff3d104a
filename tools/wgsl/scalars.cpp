#include "scalars.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DerivedTypes.h>

namespace lux::wgsl {
namespace {

void add_scalars(Scalars& scalars, llvm::Type* type, unsigned offset, const llvm::DataLayout& layout) {
  if (type->isPointerTy()) {
    scalars.insert(scalars.end(), {{32, false, offset, {}}, {32, false, offset + 32, {}}});
  } else if (type->isFloatTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 128)) {
    scalars.push_back({type->getScalarSizeInBits(), type->isFloatTy(), offset, {}});
  } else if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i) {
      add_scalars(scalars, record->getElementType(i),
                  offset + layout.getStructLayout(record)->getElementOffsetInBits(i), layout);
    }
  } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    for (unsigned i = 0; i < array->getNumElements(); ++i) {
      add_scalars(scalars, array->getElementType(),
                  offset + i * layout.getTypeAllocSizeInBits(array->getElementType()), layout);
    }
  } else if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
      add_scalars(scalars, vector->getElementType(),
                  offset + i * layout.getTypeSizeInBits(vector->getElementType()), layout);
    }
  } else if (!type->isVoidTy()) {
    refuse("WGSL has no ", *type);
  }
}

}  // namespace

std::string Code::let(const std::string& expression) {
  if (llvm::all_of(expression, llvm::isAlnum)) return expression;
  std::string name = fresh_name();
  line("let ", name, '=', expression, ';');
  return name;
}

std::string Code::remembered(const std::string& expression) {
  std::string& name = remembered_[expression];
  if (name.empty()) name = let(expression);
  return name;
}

const char* Scalar::type() const {
  if (is_float) return "f32";
  return room() == 1 ? "bool" : room() == 32 ? "u32" : room() == 64 ? "w64" : "vec4<u32>";
}

Scalars shape_of(llvm::Type* type, const llvm::DataLayout& layout) {
  Scalars scalars;
  add_scalars(scalars, type, 0, layout);
  return scalars;
}

std::string literal(uint32_t value) { return text(value, 'u'); }

Words words_of(const Scalar& scalar) {
  const std::string& value = scalar.text;
  if (!scalar.literal_words.empty()) return scalar.literal_words;
  if (scalar.is_float) return {text("bitcast<u32>(", value, ')')};
  if (scalar.room() == 1) return {text("u32(", value, ')')};
  if (scalar.room() == 32) return {value};
  if (scalar.room() == 64) return {text("lo(", value, ')'), text("hi(", value, ')')};
  Words words{value + ".x", value + ".y", value + ".z", value + ".w"};
  words.resize(llvm::divideCeil(scalar.bits, 32));
  return words;
}

std::string from_words(const Scalar& shape, Words words) {
  words.resize(llvm::divideCeil(shape.bits, 32), literal(0));
  if (shape.is_float) return text("as_float(", words[0], ')');
  if (shape.bits % 32 != 0)
    words.back() = text('(', words.back(), '&', literal((1U << shape.bits % 32) - 1), ')');
  if (shape.room() == 1) return text('(', words[0], "!=0u)");
  if (shape.room() == 32) return words[0];
  if (shape.room() == 64) {
    return words[1] == literal(0) ? text("ext(", words[0], ')') : text("pair(", words[0], ',', words[1], ')');
  }
  words.resize(4, literal(0));
  return text("vec4(", llvm::join(words, ","), ')');
}

Words to_memory(const Scalars& value) {
  Words all;
  const auto merge = [&](size_t index, const std::string& bits) {
    all.resize(std::max(all.size(), index + 1), literal(0));
    all[index] = all[index] == literal(0) ? bits : text('(', all[index], '|', bits, ')');
  };
  for (const Scalar& scalar : value) {
    const unsigned shift = scalar.offset % 32;
    size_t index = scalar.offset / 32;
    for (const std::string& word : words_of(scalar)) {
      merge(index++, shift == 0 ? word : text('(', word, "<<", literal(shift), ')'));
      if (shift != 0 && 32 * index < scalar.offset + scalar.bits)
        merge(index, text('(', word, ">>", literal(32 - shift), ')'));
    }
  }
  return all;
}

Scalars from_memory(Scalars shape, const Words& words, Code& code) {
  const auto word = [&](size_t index) { return index < words.size() ? words[index] : literal(0); };
  for (Scalar& scalar : shape) {
    const unsigned shift = scalar.offset % 32;
    Words own;
    for (size_t index = scalar.offset / 32; 32 * own.size() < scalar.bits; ++index) {
      own.push_back(shift == 0 ? word(index)
                    : shift + scalar.bits <= 32
                        ? text('(', word(index), ">>", literal(shift), ')')
                        : text("funnel(", word(index), ',', word(index + 1), ',', literal(shift), ')'));
    }
    scalar.text = code.let(from_words(scalar, own));
  }
  return shape;
}

}  // namespace lux::wgsl
