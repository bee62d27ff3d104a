// A block with one way in is written inside the branch that leads to it. Any other follows its immediate
// dominator, or the loops that it leaves, under a flag that the edges to it set. So every value is in scope
// where it is used, and threads come together again as early as they can.
#include "structure.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace lux::wgsl {
namespace {

using namespace llvm;

// The blocks that control may be bound for when it runs off the end of some statements.
using Pending = SmallSetVector<BasicBlock*, 4>;

class Structure {
 public:
  Structure(Function& function, Statements& statements, Code& code)
      : dominators_(function), loops_(dominators_), statements_(statements), code_(code) {
    const ReversePostOrderTraversal<Function*> order(&function);
    for (BasicBlock* block : drop_begin(order)) {
      BasicBlock* dominator = dominators_.getNode(block)->getIDom()->getBlock();
      const Loop* left = nullptr;
      for (const Loop* loop = loops_.getLoopFor(dominator); loop != nullptr && !loop->contains(block);
           loop = loop->getParentLoop()) {
        left = loop;
      }
      if (left == nullptr && (block->hasNPredecessors(1) || loops_.isLoopHeader(block))) continue;
      (left != nullptr ? after_loop_[left] : after_block_[dominator]).push_back(block);
      flags_[block] = code_.fresh_name();
    }
  }

  Pending write(BasicBlock* block) {
    if (!loops_.isLoopHeader(block)) return write_block(block);
    const Loop* loop = loops_.getLoopFor(block);
    declare(after_loop_[loop]);
    code_.line("loop{");
    write_block(block);
    code_.line('}');
    SmallVector<BasicBlock*> exits;
    loop->getUniqueExitBlocks(exits);
    Pending pending;
    for (BasicBlock* exit : exits) {
      if (stays_in(loop->getParentLoop(), exit)) {
        pending.insert(exit);
      } else {
        code_.line("if ", flags_[exit], "{break;}");
      }
    }
    return follow(after_loop_[loop], pending);
  }

 private:
  static bool stays_in(const Loop* loop, const BasicBlock* block) {
    return loop == nullptr || loop->contains(block);
  }

  void declare(const std::vector<BasicBlock*>& blocks) {
    for (const BasicBlock* block : blocks) {
      statements_.declare_phis(*block);
      code_.line("var ", flags_[block], "=false;");
    }
  }

  Pending follow(const std::vector<BasicBlock*>& blocks, Pending pending) {
    for (BasicBlock* block : blocks) {
      pending.remove(block);
      const bool guarded = !pending.empty();
      if (guarded) code_.line("if ", flags_[block], '{');
      pending.insert_range(write(block));
      if (guarded) code_.line('}');
    }
    return pending;
  }

  Pending write_edge(BasicBlock* from, BasicBlock* to) {
    const Loop* loop = loops_.getLoopFor(from);
    const bool repeats = loop != nullptr && loop->getHeader() == to,
               nested = !repeats && !flags_.contains(to);
    if (nested) statements_.declare_phis(*to);
    statements_.assign_phis(*from, *to);
    if (nested) return write(to);
    if (!repeats) code_.line(flags_[to], "=true;");
    Pending pending;
    if (stays_in(loop, to)) {
      pending.insert(to);
    } else {
      code_.line("break;");
    }
    return pending;
  }

  Pending write_branch(BasicBlock* block) {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch == nullptr) {
      if (!isa<ReturnInst, UnreachableInst>(block->getTerminator()))
        refuse("WGSL has no", *block->getTerminator());
      code_.line("return;");
      return {};
    }
    if (branch->isUnconditional()) return write_edge(block, branch->getSuccessor(0));
    const std::string condition = statements_.name_of(branch->getCondition());
    Pending pending[2];
    std::string arms[2];
    for (const int i : {0, 1})
      arms[i] = code_.capture([&] { pending[i] = write_edge(block, branch->getSuccessor(i)); });
    // After an arm that leaves, the other needs no braces. WGSL limits their depth.
    if (pending[0].empty() && (!pending[1].empty() || arms[0].size() < arms[1].size())) {
      code_.line("if ", condition, "{\n", arms[0], "}\n", arms[1]);
    } else if (pending[1].empty()) {
      code_.line("if !", condition, "{\n", arms[1], "}\n", arms[0]);
    } else {
      code_.line("if ", condition, "{\n", arms[0], "}else{\n", arms[1], '}');
    }
    pending[0].insert_range(pending[1]);
    return pending[0];
  }

  Pending write_block(BasicBlock* block) {
    statements_.write_body(*block);
    declare(after_block_[block]);
    return follow(after_block_[block], write_branch(block));
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  Statements& statements_;
  Code& code_;
  std::map<const BasicBlock*, std::vector<BasicBlock*>> after_block_;  // in the order in which they can run
  std::map<const Loop*, std::vector<BasicBlock*>> after_loop_;
  std::map<const BasicBlock*, std::string> flags_;
};

}  // namespace

std::string structured_body(Function& function, Statements& statements, Code& code) {
  return code.capture([&] { Structure(function, statements, code).write(&function.getEntryBlock()); });
}

}  // namespace lux::wgsl
