#include "arithmetic.hpp"

#include <llvm/IR/Instructions.h>

#include <map>

namespace lux::wgsl {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

// The prelude's function `name` for the width of `a`.
std::string call(const char* name, const Scalar& a, const std::string& b) {
  return text(name, a.room(), '(', a.text, ',', b, ')');
}

// `a` in all the bits of its WGSL type, which is at least a u32.
Scalar filled(const Scalar& a, bool is_signed, Code& code) {
  Scalar full = a;
  full.bits = std::max(a.room(), 32U);
  if (a.bits == 1) full.text = code.let(words_of(a)[0]);
  if (is_signed && a.bits != full.bits) {
    full.text = call("shl", full, literal(full.bits - a.bits));
    full.text = code.let(call("sar", full, literal(full.bits - a.bits)));
  }
  return full;
}

std::string float_comparison(CmpInst::Predicate predicate, const std::string& a, const std::string& b) {
  static const std::map<CmpInst::Predicate, const char*> signs{
      {CmpInst::FCMP_OEQ, "=="}, {CmpInst::FCMP_ONE, "!="}, {CmpInst::FCMP_OLT, "<"},
      {CmpInst::FCMP_OLE, "<="}, {CmpInst::FCMP_OGT, ">"},  {CmpInst::FCMP_OGE, ">="}};
  // A driver may assume that no float is a NaN, so those are found by their bits.
  std::string unordered = text("(is_nan(", a, ")|is_nan(", b, "))");
  if (predicate == CmpInst::FCMP_UNO) return unordered;
  if (predicate == CmpInst::FCMP_ORD) return '!' + unordered;
  const std::string plain = text('(', a, ' ', signs.at(CmpInst::getOrderedPredicate(predicate)), ' ', b, ')');
  return plain + (CmpInst::isUnordered(predicate) ? "|" : "&!") + unordered;
}

}  // namespace

std::string binary(Instruction::BinaryOps operation, const Scalar& a, const Scalar& b, Code& code) {
  struct Form {
    const char *sign, *function;  // for a u32 or f32, and for the rest
    bool is_signed = false;
  };
  static const std::map<Instruction::BinaryOps, Form> forms{{Instruction::Add, {"+", "add"}},
                                                            {Instruction::Sub, {"-", "sub"}},
                                                            {Instruction::Mul, {"*", "mul"}},
                                                            {Instruction::UDiv, {"/", "udiv"}},
                                                            {Instruction::URem, {"%", "urem"}},
                                                            {Instruction::Shl, {"<<", "shl"}},
                                                            {Instruction::LShr, {">>", "shr"}},
                                                            {Instruction::And, {"&", nullptr}},
                                                            {Instruction::Or, {"|", nullptr}},
                                                            {Instruction::Xor, {"^", nullptr}},
                                                            {Instruction::FAdd, {"+", nullptr}},
                                                            {Instruction::FSub, {"-", nullptr}},
                                                            {Instruction::FMul, {"*", nullptr}},
                                                            {Instruction::FDiv, {"/", nullptr}},
                                                            {Instruction::AShr, {nullptr, "sar", true}},
                                                            {Instruction::SDiv, {nullptr, "sdiv", true}},
                                                            {Instruction::SRem, {nullptr, "srem", true}}};
  if (!forms.contains(operation) || (a.room() == 128 && Instruction::isIntDivRem(operation))) {
    refuse("WGSL has no ", Instruction::getOpcodeName(operation), " of ", a.bits, " bits");
  }
  const Form& form = forms.at(operation);
  if (form.function == nullptr) {
    return text(a.text, a.bits == 1 && operation == Instruction::Xor ? "!=" : form.sign, b.text);
  }
  Scalar left = filled(a, form.is_signed, code);
  const std::string right =
      Instruction::isShift(operation) ? words_of(b)[0] : filled(b, form.is_signed, code).text;
  std::string result = left.bits == 32 && form.sign != nullptr ? text(left.text, form.sign, right)
                                                               : call(form.function, left, right);
  if (left.bits == a.bits) return result;
  left.text = code.let(result);
  return from_words(a, words_of(left));
}

std::string comparison(CmpInst::Predicate predicate, const Scalar& a, const Scalar& b, Code& code) {
  if (a.is_float) return float_comparison(predicate, a.text, b.text);
  const bool is_signed = CmpInst::isSigned(predicate);
  Scalar left = filled(a, is_signed, code), right = filled(b, is_signed, code);
  const bool equality = CmpInst::isEquality(predicate);
  const CmpInst::Predicate plain = llvm::ICmpInst::getUnsignedPredicate(predicate);
  if (plain == CmpInst::ICMP_UGT || plain == CmpInst::ICMP_ULE) std::swap(left, right);
  const bool negated = plain == CmpInst::ICMP_NE || plain == CmpInst::ICMP_UGE || plain == CmpInst::ICMP_ULE;
  const std::string test = left.bits == 32 && !is_signed
                               ? text('(', left.text, equality ? " == " : " < ", right.text, ')')
                               : call(equality    ? "eq"
                                      : is_signed ? "slt"
                                                  : "ult",
                                      left, right.text);
  return negated ? '!' + test : test;
}

std::string conversion(Instruction::CastOps operation, const Scalar& from, const Scalar& to, Code& code) {
  if (operation == Instruction::Trunc || operation == Instruction::ZExt)
    return from_words(to, words_of(from));
  if (operation == Instruction::SExt) {
    const Scalar full = filled(from, true, code);
    if (full.bits == 32 && to.bits == 64) return text("sext(", full.text, ')');
    Words words = words_of(full);
    words.resize(4, text("sar32(", words.back(), ",31u)"));
    return from_words(to, words);
  }
  if (from.room() == 128 || to.room() == 128) refuse("WGSL has no conversion between a float and 128 bits");
  if (to.is_float) {
    const Scalar full = filled(from, operation == Instruction::SIToFP, code);
    return text(Instruction::getOpcodeName(operation), full.bits, '(', full.text, ')');
  }
  Scalar full{std::max(to.room(), 32U), false, 0, {}};
  full.text = code.let(text(Instruction::getOpcodeName(operation), full.bits, '(', from.text, ')'));
  return from_words(to, words_of(full));
}

}  // namespace lux::wgsl
