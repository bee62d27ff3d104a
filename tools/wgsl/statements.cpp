#include "statements.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Operator.h>

#include "arithmetic.hpp"
#include "lower.hpp"

namespace lux::wgsl {

using namespace llvm;

void Statements::declare_phis(const BasicBlock& block) {
  for (const PHINode& phi : block.phis()) {
    for (Scalar& scalar : phis_[&phi] = shape_of(phi.getType(), layout_))
      code_.line("var ", scalar.text = code_.fresh_name() + '_', ':', scalar.type(), ';');
  }
}

void Statements::assign_phis(const BasicBlock& from, const BasicBlock& to) {
  for (const PHINode& phi : to.phis()) {
    const Value* incoming = phi.getIncomingValueForBlock(&from);
    if (isa<UndefValue>(incoming)) continue;
    const Scalars scalars = scalars_of(incoming);
    for (size_t i = 0; i < scalars.size(); ++i) code_.line(phis_[&phi][i].text, '=', scalars[i].text, ';');
  }
}

void Statements::write_body(const BasicBlock& block) {
  code_.forget();
  for (const Instruction& instruction : block) {
    if (instruction.isTerminator() || isa<AllocaInst>(instruction)) continue;
    Scalars result = result_of(instruction);
    // Most addresses with constant offsets are never needed: address() looks through them.
    const auto* element = dyn_cast<GetElementPtrInst>(&instruction);
    const bool displaced = element != nullptr && element->hasAllConstantIndices();
    for (Scalar& scalar : result) scalar.text = displaced ? '(' + scalar.text + ')' : code_.let(scalar.text);
    values_[&instruction] = std::move(result);
  }
}

Scalars Statements::scalars_of(const Value* value) {
  if (const Regions::Place* place = regions_.place_of(value)) {
    return {{32, false, 0, literal(place->offset)}, {32, false, 32, literal(place->number)}};
  }
  const auto* known = dyn_cast<Constant>(value);
  return known != nullptr ? constant(*known) : values_.at(value);
}

Scalars Statements::constant(const Constant& value) {
  Scalars result = shape_of(value.getType(), layout_);
  if (const auto* expression = dyn_cast<ConstantExpr>(&value)) {
    const unique_value instruction(expression->getAsInstruction());
    result = result_of(cast<Instruction>(*instruction));
  } else if (isa<GlobalValue>(value)) {
    refuse("it takes the address of ", demangle(value.getName()));
  } else if (value.getType()->isAggregateType() || value.getType()->isVectorTy()) {
    for (unsigned element = 0, i = 0; i < result.size(); ++element) {
      for (const Scalar& scalar : scalars_of(value.getAggregateElement(element)))
        result[i++].text = scalar.text;
    }
  } else {
    APInt bits(128, 0);
    if (const auto* integer = dyn_cast<ConstantInt>(&value)) bits = integer->getValue().zext(128);
    if (const auto* number = dyn_cast<ConstantFP>(&value))
      bits = number->getValue().bitcastToAPInt().zext(128);
    Words words;
    for (unsigned at = 0; at < 128; at += 32) words.push_back(literal(bits.extractBitsAsZExtValue(32, at)));
    for (Scalar& scalar : result) {
      const Scalar whole{scalar.room(), scalar.is_float, 0, {}};
      scalar.text = scalar.bits != 1 ? from_words(whole, words) : bits.isZero() ? "false" : "true";
      if (scalar.room() == 64) scalar.literal_words = {words[0], words[1]};
    }
    return result;  // These are whole expressions of the highest precedence.
  }
  for (Scalar& scalar : result) scalar.text = code_.let(scalar.text);
  return result;
}

Address Statements::address(const Instruction& access) {
  const Displaced at(address_of(access), layout_);
  if (const Regions::Place* place = regions_.place_of(at.base)) return {{}, place->offset + at.offset, {}};
  const Scalars base = scalars_of(at.base);
  return {base[0].text, at.offset, base[1].text};
}

Scalars Statements::element_address(const GEPOperator& address) {
  Scalars pointer = scalars_of(address.getPointerOperand());
  SmallMapVector<Value*, APInt, 4> scales;
  APInt offset(32, 0);
  if (!address.collectOffset(layout_, 32, scales, offset)) refuse("WGSL has no", address);
  for (const auto& [index, scale] : scales) {
    const Scalar given = scalars_of(index)[0], word{32, false, 0, {}};
    const auto operation = given.bits < 32 ? Instruction::SExt : Instruction::Trunc;
    pointer[0].text +=
        text('+', conversion(operation, given, word, code_), '*', literal(scale.getZExtValue()));
  }
  if (!offset.isZero()) pointer[0].text += '+' + literal(offset.getZExtValue());
  return pointer;
}

Scalars Statements::converted(const CastInst& cast) {
  const Scalars from = scalars_of(cast.getOperand(0));
  Scalars to = shape_of(cast.getType(), layout_);
  if (isa<BitCastInst, PtrToIntInst, PtrToAddrInst, IntToPtrInst>(cast))
    return from_memory(to, to_memory(from), code_);
  for (size_t i = 0; i < to.size(); ++i) to[i].text = conversion(cast.getOpcode(), from[i], to[i], code_);
  return to;
}

std::string Statements::compared(const CmpInst& test) {
  const Scalars a = scalars_of(test.getOperand(0)), b = scalars_of(test.getOperand(1));
  std::string first = comparison(test.getPredicate(), a[0], b[0], code_);
  if (!test.getOperand(0)->getType()->isPointerTy() || !test.isEquality()) return first;
  return text(first, test.getPredicate() == CmpInst::ICMP_EQ ? '&' : '|',
              comparison(test.getPredicate(), a[1], b[1], code_));
}

std::string Statements::called(const CallInst& call) {
  if (call.getCalledFunction() == nullptr) refuse("it calls assembly or a function pointer:", call);
  StringRef name = call.getCalledFunction()->getName();
  if (!name.consume_front(kPrefix)) refuse("it calls ", demangle(name), ", which has no definition");
  if (name == "group" || name == "thread") return text("this_", name);
  Words arguments;
  for (const Value* argument : call.args()) arguments.push_back(name_of(argument));
  return text(name, '(', join(arguments, ","), ')');
}

// For the instructions that only take scalars out of aggregates and vectors, or put them in.
Scalars Statements::rearranged(const Instruction& instruction) {
  Scalars whole = scalars_of(instruction.getOperand(0)), result = shape_of(instruction.getType(), layout_);
  const auto copy = [&](const Scalars& from, size_t first, size_t to, size_t count) {
    for (size_t i = 0; i < count; ++i) result[to + i].text = from[first + i].text;
  };
  Type* type = instruction.getOperand(0)->getType();
  if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    const size_t each = shape_of(type->getScalarType(), layout_).size();
    append_range(whole, scalars_of(instruction.getOperand(1)));
    for (size_t i = 0; i < result.size() / each; ++i)
      copy(whole, each * std::max(shuffle->getMaskValue(i), 0), each * i, each);
    return result;
  }
  size_t first = 0;
  if (type->isVectorTy()) {
    const auto* index = dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
    if (index == nullptr) refuse("it indexes a vector by a variable:", instruction);
    first = index->getZExtValue() * shape_of(type->getScalarType(), layout_).size();
  } else {
    const auto* extract = dyn_cast<ExtractValueInst>(&instruction);
    for (const unsigned index :
         extract != nullptr ? extract->getIndices() : cast<InsertValueInst>(instruction).getIndices()) {
      for (unsigned i = 0; i < index; ++i)
        first += shape_of(ExtractValueInst::getIndexedType(type, i), layout_).size();
      type = ExtractValueInst::getIndexedType(type, index);
    }
  }
  if (isa<ExtractValueInst, ExtractElementInst>(instruction)) {
    copy(whole, first, 0, result.size());
  } else {
    const Scalars part = scalars_of(instruction.getOperand(1));
    copy(whole, 0, 0, whole.size());
    copy(part, 0, first, part.size());
  }
  return result;
}

Scalars Statements::result_of(const Instruction& instruction) {
  if (isa<PHINode>(instruction)) return phis_[&instruction];
  if (isa<FreezeInst>(instruction)) return scalars_of(instruction.getOperand(0));
  if (const auto* element = dyn_cast<GEPOperator>(&instruction)) return element_address(*element);
  if (const auto* cast = dyn_cast<CastInst>(&instruction)) return converted(*cast);
  if (isa<ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(
          instruction))
    return rearranged(instruction);

  Scalars result = shape_of(instruction.getType(), layout_);
  const auto operand = [&](unsigned index) { return scalars_of(instruction.getOperand(index)); };
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    return from_memory(result, memory_.load(*load, address(*load)), code_);
  }
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    memory_.store(*store, address(*store), to_memory(operand(0)));
  } else if (isa<SelectInst>(instruction) && !instruction.getOperand(0)->getType()->isVectorTy()) {
    const Scalars if_set = operand(1), if_clear = operand(2);
    for (size_t i = 0; i < result.size(); ++i)
      result[i].text = text("select(", if_clear[i].text, ',', if_set[i].text, ',', operand(0)[0].text, ')');
  } else if (const auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && result.empty()) {
    code_.line(called(*call), ';');
  } else if (result.size() != 1) {  // NOLINT(bugprone-branch-clone): the branches below need one result.
    refuse("WGSL has no", instruction);
  } else if (call != nullptr) {
    result[0].text = called(*call);
  } else if (const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction)) {
    result[0].text = memory_.update(*atomic, address(*atomic), operand(1)[0].text);
  } else if (const auto* operation = dyn_cast<BinaryOperator>(&instruction)) {
    result[0].text = binary(operation->getOpcode(), operand(0)[0], operand(1)[0], code_);
  } else if (const auto* test = dyn_cast<CmpInst>(&instruction)) {
    result[0].text = compared(*test);
  } else if (instruction.getOpcode() == Instruction::FNeg) {
    result[0].text = text("negate(", operand(0)[0].text, ')');
  } else {
    refuse("WGSL has no", instruction);
  }
  return result;
}

}  // namespace lux::wgsl
