#include "stretches.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace lux::wgsl {

using namespace llvm;

CallInst* real_call(Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration() ? call : nullptr;
}

BasicBlock* block_of(const Use& use) {
  auto* phi = dyn_cast<PHINode>(use.getUser());
  return phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
}

uint32_t words_in(Type* type, const DataLayout& layout) {
  return type->isVoidTy() ? 0 : divideCeil(layout.getTypeStoreSize(type).getFixedValue(), 4);
}

Stretches::Stretches(Function& function, uint32_t reserved) : words(reserved) {
  find_heads(function);
  const DataLayout& layout = function.getDataLayout();
  for (Argument& argument : function.args()) place(argument, words_in(argument.getType(), layout), reserved);
  for (Instruction& instruction : instructions(function)) {
    if (!isa<AllocaInst>(instruction)) place(instruction, words_in(instruction.getType(), layout), reserved);
  }
}

void Stretches::find_heads(Function& function) {
  heads.insert(&function.getEntryBlock());
  for (Instruction& instruction : instructions(function)) {
    if (real_call(instruction) != nullptr) heads.insert(instruction.getParent()->getSingleSuccessor());
  }
  const ReversePostOrderTraversal<Function*> order(&function);
  const auto meets = [&](BasicBlock* block) {
    return any_of(predecessors(block), [&](BasicBlock* from) {
      return head_of.contains(from) && head_of[from] != head_of.lookup(block);
    });
  };
  for (size_t known = 0; known != heads.size();) {
    known = heads.size();
    head_of.clear();
    for (BasicBlock* block : order) {
      for (BasicBlock* from : predecessors(block)) {
        if (BasicBlock* head = head_of.lookup(from)) head_of[block] = head;
      }
      if (meets(block)) heads.insert(block);
      if (heads.contains(block)) head_of[block] = block;
    }
    for (BasicBlock* block : order) {
      if (meets(block)) heads.insert(block);  // by a loop's back edge
    }
  }
}

std::vector<BasicBlock*> Stretches::heads_in_order() const {
  Function* function = heads.front()->getParent();
  const DominatorTree dominators(*function);
  const LoopInfo loops(dominators);
  DenseMap<const BasicBlock*, size_t> rank;
  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>(function))
    rank.try_emplace(block, rank.size());
  std::vector<BasicBlock*> sorted(heads.begin(), heads.end());
  std::ranges::sort(sorted, {}, [&](const BasicBlock* head) {
    std::vector<size_t> path{rank.lookup(head)};
    for (const Loop* loop = loops.getLoopFor(head); loop != nullptr; loop = loop->getParentLoop())
      path.insert(path.begin(), rank.lookup(loop->getHeader()));
    return path;
  });
  return sorted;
}

bool Stretches::is_at_hand(const Value* value, const BasicBlock* block) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || isa<AllocaInst>(value)) return !isa<Argument>(value);
  const BasicBlock *home = instruction->getParent(), *head = head_of.lookup(home);
  return head == head_of.lookup(block) && !(isa<PHINode>(value) && home == head);
}

void Stretches::place(Value& value, uint32_t size, uint32_t reserved) {
  std::vector<const BasicBlock*> open, needing;
  for (const Use& use : value.uses()) {
    if (!is_at_hand(&value, block_of(use))) open.push_back(block_of(use));
  }
  const auto* instruction = dyn_cast<Instruction>(&value);
  const BasicBlock* home = instruction != nullptr ? instruction->getParent() : nullptr;
  for (SmallPtrSet<const BasicBlock*, 32> seen; !open.empty();) {
    const BasicBlock* block = open.back();
    open.pop_back();
    if (!seen.insert(block).second || (block == home && !isa<PHINode>(value))) continue;
    if (head_of.lookup(block) == block) needing.push_back(block);
    if (block != home) append_range(open, predecessors(block));
  }
  if (needing.empty()) return;

  uint32_t first = reserved;
  for (uint32_t word = first; word < first + size; ++word) {
    const auto is_taken = [&](const BasicBlock* head) {
      return word < taken_[head].size() && taken_[head][word];
    };
    if (any_of(needing, is_taken)) first = word + 1;
  }
  word_of[&value] = first;
  words = std::max(words, first + size);
  for (const BasicBlock* head : needing) {
    live[head].push_back(&value);
    taken_[head].resize(words);
    std::fill_n(taken_[head].begin() + first, size, true);
  }
}

}  // namespace lux::wgsl
