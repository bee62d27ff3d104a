#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include "lower.hpp"

namespace lux::wgsl {
namespace {

using namespace llvm;

constexpr uint64_t kMostUnrolledBytes = 1200;  // two Fp12 elements

// Moves `size` bytes from `start`, a multiple of 16, in words. It reads all before it writes any.
void move_bytes(IRBuilder<>& builder, MemIntrinsic& operation, Value* start, uint64_t size) {
  const DataLayout& layout = operation.getDataLayout();
  const auto place = [&](Value* pointer, MaybeAlign stated, uint64_t offset) {
    const Align known = std::max(stated.valueOrOne(), getKnownAlignment(pointer, layout));
    Value* at = builder.CreatePtrAdd(builder.CreatePtrAdd(pointer, start), builder.getInt32(offset));
    return std::pair(at, commonAlignment(std::min(known, Align(16)), offset));
  };
  std::vector<Value*> words;
  for (uint64_t offset = 0; offset < size; offset += 4) {
    Type* type = builder.getIntNTy(8 * std::min<uint64_t>(4, size - offset));
    if (auto* copy = dyn_cast<MemTransferInst>(&operation)) {
      const auto [at, align] = place(copy->getRawSource(), copy->getSourceAlign(), offset);
      words.push_back(builder.CreateAlignedLoad(type, at, align));
    } else {
      Value* byte = builder.CreateZExt(cast<MemSetInst>(operation).getValue(), builder.getInt32Ty());
      words.push_back(builder.CreateTrunc(builder.CreateMul(byte, builder.getInt32(0x01010101)), type));
    }
  }
  for (size_t i = 0; i < words.size(); ++i) {
    const auto [at, align] = place(operation.getRawDest(), operation.getDestAlign(), 4 * i);
    builder.CreateAlignedStore(words[i], at, align);
  }
}

void expand(MemIntrinsic& operation) {
  const auto* length = dyn_cast<ConstantInt>(operation.getLength());
  IRBuilder<> builder(&operation);
  const TargetTransformInfo bytewise(operation.getDataLayout());
  if (length != nullptr && length->getZExtValue() <= kMostUnrolledBytes) {
    move_bytes(builder, operation, builder.getInt32(0), length->getZExtValue());
  } else if (auto* move = dyn_cast<MemMoveInst>(&operation)) {
    expandMemMoveAsLoop(move, bytewise);
  } else if (length != nullptr) {
    const uint64_t quads = length->getZExtValue() / 16;
    move_bytes(builder, operation, builder.getInt32(16 * quads), length->getZExtValue() % 16);
    const auto [body, trip] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt32(quads), operation.getIterator());
    builder.SetInsertPoint(body);
    move_bytes(builder, operation, builder.CreateShl(trip, 4), 16);
  } else if (auto* copy = dyn_cast<MemCpyInst>(&operation)) {
    expandMemCpyAsLoop(copy, bytewise);
  } else {
    expandMemSetAsLoop(cast<MemSetInst>(&operation));
  }
  operation.eraseFromParent();
}

// The callee of an argument that is passed `byval` may write to it.
void copy_by_value_arguments(Function& function) {
  for (Argument& argument : function.args()) {
    if (!argument.hasByValAttr() || argument.onlyReadsMemory()) continue;
    IRBuilder<> builder(&*function.getEntryBlock().begin());
    AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType());
    copy->setAlignment(argument.getParamAlign().value_or(copy->getAlign()));
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                         function.getDataLayout().getTypeAllocSize(copy->getAllocatedType()));
  }
}

// Whether `load` is the only use of a phi of its block, and reads what it would at the block's start.
bool is_merged(const LoadInst& load) {
  const auto* address = dyn_cast<PHINode>(load.getPointerOperand());
  return address != nullptr && address->getParent() == load.getParent() && address->hasOneUse() &&
         load.isSimple() &&
         std::none_of(load.getParent()->begin(), load.getIterator(),
                      [](const Instruction& earlier) { return earlier.mayWriteToMemory(); });
}

}  // namespace

void separate_loads(Module& module) {
  std::vector<LoadInst*> loads;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (auto* load = dyn_cast<LoadInst>(&instruction)) loads.push_back(load);
    }
  }
  for (size_t i = 0; i < loads.size(); ++i) {
    LoadInst* load = loads[i];
    if (!is_merged(*load)) continue;
    auto* address = cast<PHINode>(load->getPointerOperand());
    PHINode* value =
        PHINode::Create(load->getType(), address->getNumIncomingValues(), "", address->getIterator());
    for (BasicBlock* from : address->blocks()) {
      if (value->getBasicBlockIndex(from) >= 0) {
        value->addIncoming(value->getIncomingValueForBlock(from), from);
        continue;
      }
      Value* own = address->getIncomingValueForBlock(from);
      const Align alignment = std::max(load->getAlign(), getKnownAlignment(own, module.getDataLayout()));
      loads.push_back(IRBuilder<>(from->getTerminator()).CreateAlignedLoad(load->getType(), own, alignment));
      value->addIncoming(loads.back(), from);
    }
    load->replaceAllUsesWith(value);
    load->eraseFromParent();
    address->eraseFromParent();
  }
}

void lower_block_operations(Module& module) {
  std::vector<MemIntrinsic*> operations;
  for (Function& function : module) {
    if (!function.isDeclaration()) copy_by_value_arguments(function);
    for (Instruction& instruction : instructions(function)) {
      if (auto* local = dyn_cast<AllocaInst>(&instruction))
        local->setAlignment(std::max(local->getAlign(), Align(4)));
      if (auto* operation = dyn_cast<MemIntrinsic>(&instruction)) operations.push_back(operation);
    }
  }
  for (MemIntrinsic* operation : operations) expand(*operation);
}

}  // namespace lux::wgsl
