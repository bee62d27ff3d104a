#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

#include "error.hpp"
#include "lower.hpp"

namespace lux::wgsl {
namespace {

using namespace llvm;

class Expansion : public IRBuilder<> {
 public:
  explicit Expansion(IntrinsicInst& call) : IRBuilder<>(&call), call_(call) {}

  Value* value() {
    static const std::map<Intrinsic::ID, const char*> functions{
        {Intrinsic::fabs, "absolute"},     {Intrinsic::sqrt, "sqrt"},
        {Intrinsic::fma, "fma"},           {Intrinsic::fmuladd, "fma"},
        {Intrinsic::floor, "floor"},       {Intrinsic::ceil, "ceil"},
        {Intrinsic::trunc, "trunc"},       {Intrinsic::rint, "round"},
        {Intrinsic::nearbyint, "round"},   {Intrinsic::exp, "exp"},
        {Intrinsic::roundeven, "round"},   {Intrinsic::exp2, "exp2"},
        {Intrinsic::log, "log"},           {Intrinsic::log2, "log2"},
        {Intrinsic::sin, "sin"},           {Intrinsic::cos, "cos"},
        {Intrinsic::copysign, "copysign"}, {Intrinsic::minnum, "min_number"},
        {Intrinsic::maxnum, "max_number"}};
    const Intrinsic::ID id = call_.getIntrinsicID();
    if (functions.contains(id)) return builtin(functions.at(id), SmallVector<Value*>(call_.args()));
    Value *a = call_.getArgOperand(0), *b = call_.arg_size() > 1 ? call_.getArgOperand(1) : nullptr;
    if (auto* extreme = dyn_cast<MinMaxIntrinsic>(&call_)) {
      return CreateSelect(CreateICmp(extreme->getPredicate(), a, b), a, b);
    }
    if (auto* order = dyn_cast<CmpIntrinsic>(&call_)) {
      return CreateSub(CreateZExt(CreateICmp(order->getGTPredicate(), a, b), call_.getType()),
                       CreateZExt(CreateICmp(order->getLTPredicate(), a, b), call_.getType()));
    }
    if (auto* checked = dyn_cast<BinaryOpIntrinsic>(&call_)) return with_overflow(*checked);
    switch (id) {
      case Intrinsic::abs: return CreateSelect(CreateIsNeg(a), CreateNeg(a), a);
      case Intrinsic::fshl:
      case Intrinsic::fshr: return funnel(a, b, call_.getArgOperand(2), id == Intrinsic::fshl);
      case Intrinsic::bswap: return reversed(a, "swap_bytes");
      case Intrinsic::bitreverse: return reversed(a, "reverseBits");
      case Intrinsic::ctpop:
      case Intrinsic::ctlz:
      case Intrinsic::cttz: return count_bits(a, id);
      case Intrinsic::is_fpclass: return CreateIsNotNull(CreateAnd(float_class(a), b));
      case Intrinsic::ptrmask: {
        Value* offset = CreatePtrToInt(a, getInt32Ty());
        return CreatePtrAdd(a, CreateSub(CreateAnd(offset, b), offset));
      }
      // The vectoriser reads across gaps this way, and a shader's reads cannot fault.
      case Intrinsic::masked_load: return CreateAlignedLoad(call_.getType(), a, call_.getParamAlign(0));
      default: refuse("it needs", call_);
    }
  }

 private:
  static unsigned width(const Value* value) { return value->getType()->getIntegerBitWidth(); }

  Value* builtin(const char* name, ArrayRef<Value*> arguments, Type* result = nullptr) {
    const SmallVector<Type*> types(arguments.size(), arguments[0]->getType());
    auto* type = FunctionType::get(result != nullptr ? result : types[0], types, false);
    return CreateCall(call_.getModule()->getOrInsertFunction(text(kPrefix, name), type), arguments);
  }

  Value* float_class(Value* a) { return builtin("float_class", a, getInt32Ty()); }

  // The lowest first.
  std::vector<Value*> split(Value* a) {
    std::vector<Value*> words;
    for (unsigned at = 0; at < width(a); at += 32)
      words.push_back(CreateZExtOrTrunc(at == 0 ? a : CreateLShr(a, at), getInt32Ty()));
    return words;
  }

  Value* join(const std::vector<Value*>& words) {
    Value* vector = PoisonValue::get(FixedVectorType::get(getInt32Ty(), words.size()));
    for (size_t i = 0; i < words.size(); ++i) vector = CreateInsertElement(vector, words[i], i);
    return CreateBitCast(vector, getIntNTy(32 * words.size()));
  }

  Value* with_overflow(BinaryOpIntrinsic& operation) {
    Type *type = operation.getLHS()->getType(), *wide = getIntNTy(2 * type->getIntegerBitWidth());
    const bool is_signed = operation.isSigned();
    Value* exact = CreateBinOp(operation.getBinaryOp(), CreateIntCast(operation.getLHS(), wide, is_signed),
                               CreateIntCast(operation.getRHS(), wide, is_signed));
    Value* result = CreateTrunc(exact, type);
    Value* overflow = CreateICmpNE(CreateIntCast(result, wide, is_signed), exact);
    if (isa<WithOverflowInst>(operation)) {
      return CreateInsertValue(CreateInsertValue(PoisonValue::get(call_.getType()), result, 0), overflow, 1);
    }
    const APInt most =
        is_signed ? APInt::getSignedMaxValue(width(result)) : APInt::getMaxValue(width(result));
    return CreateSelect(overflow, CreateSelect(CreateIsNeg(exact), getInt(~most), getInt(most)), result);
  }

  Value* funnel(Value* high, Value* low, Value* amount, bool left) {
    const unsigned bits = width(high);
    const auto* known = dyn_cast<ConstantInt>(amount);
    if (known != nullptr && bits % 32 == 0) {  // Word by word, where a GPU has one instruction for each.
      const unsigned shift = known->getValue().urem(bits), right = left ? bits - shift : shift;
      std::vector<Value*> words = split(low), result;
      append_range(words, split(high));
      for (unsigned i = right / 32; result.size() < bits / 32; ++i) {
        if (right % 32 == 0) {
          result.push_back(words[i]);
          continue;
        }
        // Drivers know the rotation of one word. The parts of two cost less as a sum, which can shift a term.
        Value *down = CreateLShr(words[i], right % 32), *up = CreateShl(words[i + 1], 32 - right % 32);
        result.push_back(bits == 32 && high == low ? CreateOr(down, up) : CreateAdd(down, up));
      }
      return join(result);
    }
    Value* shift = CreateURem(amount, getIntN(bits, bits));
    Value* rest = CreateSub(getIntN(bits, bits - 1), shift);
    return left ? CreateOr(CreateShl(high, shift), CreateLShr(CreateLShr(low, 1), rest))
                : CreateOr(CreateLShr(low, shift), CreateShl(CreateShl(high, 1), rest));
  }

  Value* reversed(Value* a, const char* of_word) {
    std::vector<Value*> words;
    for (Value* word : split(a)) words.insert(words.begin(), builtin(of_word, word));
    return CreateTrunc(CreateLShr(join(words), 32 * words.size() - width(a)), a->getType());
  }

  Value* count_bits(Value* a, Intrinsic::ID id) {
    std::vector<Value*> words = split(a);
    if (id == Intrinsic::cttz) std::ranges::reverse(words);
    const char* of_word = id == Intrinsic::ctpop  ? "countOneBits"
                          : id == Intrinsic::ctlz ? "countLeadingZeros"
                                                  : "countTrailingZeros";
    Value* total = getInt32(0);
    for (Value* word : words) {
      if (id != Intrinsic::ctpop) total = CreateSelect(CreateIsNull(word), total, getInt32(0));
      total = CreateAdd(total, builtin(of_word, word));
    }
    Value* padding = getInt32(32 * words.size() - width(a));
    if (id == Intrinsic::ctlz) total = CreateSub(total, padding);
    if (id == Intrinsic::cttz) total = CreateSelect(CreateIsNull(a), getInt32(width(a)), total);
    return CreateZExtOrTrunc(total, a->getType());
  }

  IntrinsicInst& call_;
};

}  // namespace

void lower_arithmetic(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* call = dyn_cast<IntrinsicInst>(&instruction);
      if (call == nullptr) continue;
      if (!call->isAssumeLikeIntrinsic()) call->replaceAllUsesWith(Expansion(*call).value());
      call->eraseFromParent();
    }
  }
}

}  // namespace lux::wgsl
