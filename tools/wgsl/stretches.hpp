// One function's part in the state machine of calls.hpp.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include <vector>

namespace lux::wgsl {

// The call of a function that has a body, or NULL.
llvm::CallInst* real_call(llvm::Instruction& instruction);

// A stretch is the blocks that are reached from one head and from nowhere else. The heads are the entry, the
// block after each call, and the blocks where stretches meet.
struct Stretches {
  // Each real call ends its block. The frame's first `reserved` words are left alone.
  Stretches(llvm::Function& function, uint32_t reserved);

  // Whether code in `block` has `value` without reading the frame.
  bool is_at_hand(const llvm::Value* value, const llvm::BasicBlock* block) const;

  // In the order in which they can run, with each loop's before any that follow it.
  std::vector<llvm::BasicBlock*> heads_in_order() const;

  llvm::SetVector<llvm::BasicBlock*> heads;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> head_of;
  // What each head needs from the frame, for itself or a later stretch. Its own phis are among that.
  llvm::DenseMap<const llvm::BasicBlock*, std::vector<llvm::Value*>> live;
  // Where those values lie. Two share a word if no head needs both.
  llvm::MapVector<llvm::Value*, uint32_t> word_of;
  uint32_t words;

 private:
  void find_heads(llvm::Function& function);
  void place(llvm::Value& value, uint32_t size, uint32_t reserved);

  llvm::DenseMap<const llvm::BasicBlock*, std::vector<bool>> taken_;
};

// A phi uses its operand at the end of the block that it comes from.
llvm::BasicBlock* block_of(const llvm::Use& use);

uint32_t words_in(llvm::Type* type, const llvm::DataLayout& layout);

}  // namespace lux::wgsl
