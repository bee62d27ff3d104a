#include "calls.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <map>
#include <memory>

#include "error.hpp"
#include "lower.hpp"
#include "regions.hpp"
#include "stretches.hpp"

namespace lux::wgsl {
namespace {

using namespace llvm;

// A function's frame starts with the stretch to return to. Its result then replaces the rest.
constexpr uint32_t kReturnWord = 0, kResultWord = 1;

struct Frame {
  GlobalVariable* start = nullptr;  // stands for the address until that is known
  std::vector<Function*> callees;
  std::unique_ptr<Stretches> stretches;
  uint32_t first_word = 0;
};

class Machine : IRBuilder<> {
 public:
  explicit Machine(Function& kernel) : IRBuilder<>(kernel.getContext()), kernel_(kernel), next_(variable(1)) {
    divide(kernel);
  }

  std::vector<GlobalVariable*> merge() {
    for (Function* function : callees_first_) rewrite(*function);
    GlobalVariable *leaves = lay_out_frames(true), *callers = lay_out_frames(false);
    gather_blocks(callers);
    return {next_, leaves, callers};
  }

 private:
  GlobalVariable* variable(uint32_t words) {
    return new GlobalVariable(*kernel_.getParent(), ArrayType::get(getInt32Ty(), words), false,
                              GlobalValue::ExternalLinkage, nullptr);
  }

  Constant* word(Constant* start, uint32_t index) {
    return ConstantExpr::getGetElementPtr(getInt32Ty(), start, getInt32(index));
  }
  Value* read(Type* type, const Frame& frame, uint32_t index) {
    return CreateAlignedLoad(type, word(frame.start, index), Align(4));
  }
  void write(Value* value, const Frame& frame, uint32_t index) {
    CreateAlignedStore(value, word(frame.start, index), Align(4));
  }

  ConstantInt* number_of(BasicBlock* head) { return getInt32(numbers_.lookup(head)); }
  void jump(Value* number) {
    CreateStore(number, next_);
    CreateBr(latch_);
  }

  void divide(Function& function) {
    const auto [known, fresh] = frames_.try_emplace(&function);
    Frame& frame = known->second;
    if (!fresh && !frame.stretches) refuse(demangle(function.getName()), " is recursive");
    if (!fresh) return;
    frame.start = variable(1);
    std::vector<CallInst*> calls;
    for (Instruction& instruction : instructions(function)) {
      if (CallInst* call = real_call(instruction)) calls.push_back(call);
    }
    for (CallInst* call : calls) {
      divide(*frame.callees.emplace_back(call->getCalledFunction()));
      SetInsertPoint(&call->getParent()->splitBasicBlock(call->getNextNode())->front());
      if (!call->use_empty())
        call->replaceAllUsesWith(read(call->getType(), frames_.at(call->getCalledFunction()), kResultWord));
    }
    frame.stretches = std::make_unique<Stretches>(function, kResultWord);
    Stretches& stretches = *frame.stretches;
    const uint32_t result = words_in(function.getReturnType(), function.getDataLayout());
    stretches.words = std::max(stretches.words, kResultWord + result);
    callees_first_.push_back(&function);
    for (BasicBlock* head : stretches.heads_in_order()) {
      if (!calls.empty() || !head->isEntryBlock()) numbers_.try_emplace(head, numbers_.size());
    }
  }

  // Every stretch reads what it needs at its head, so it may overwrite any word when it leaves.
  Value* fetch(const Frame& frame, Value* value, BasicBlock* block) {
    if (frame.stretches->is_at_hand(value, block)) return value;
    BasicBlock* head = frame.stretches->head_of.lookup(block);
    Value*& copy = copies_[{value, head}];
    if (copy == nullptr) {
      Constant* address = word(frame.start, frame.stretches->word_of.lookup(value));
      copy = new LoadInst(value->getType(), address, "", false, Align(4), head->getFirstInsertionPt());
    }
    return copy;
  }

  void leave(const Frame& frame, BasicBlock* from, BasicBlock* head) {
    for (Value* value : frame.stretches->live.lookup(head)) {
      const auto* phi = dyn_cast<PHINode>(value);
      const uint32_t index = frame.stretches->word_of.lookup(value);
      if (phi != nullptr && phi->getParent() == head) {
        write(fetch(frame, phi->getIncomingValueForBlock(from), from), frame, index);
      } else if (frame.stretches->is_at_hand(value, from)) {
        write(value, frame, index);
      }
    }
  }

  void enter(CallInst& call, BasicBlock* resume) {
    Function& function = *call.getCalledFunction();
    const Frame& callee = frames_.at(&function);
    for (Argument& argument : function.args()) {
      const auto* place = callee.stretches->word_of.find(&argument);
      if (place != callee.stretches->word_of.end())
        write(call.getArgOperand(argument.getArgNo()), callee, place->second);
    }
    write(number_of(resume), callee, kReturnWord);
    call.eraseFromParent();
    if (callee.callees.empty()) {
      CreateBr(&function.getEntryBlock());  // It runs in the same trip of the loop.
    } else {
      jump(number_of(&function.getEntryBlock()));
    }
  }

  void rewrite(Function& function) {
    const Frame& frame = frames_.at(&function);
    const Stretches& stretches = *frame.stretches;
    for (const auto& [value, index] : stretches.word_of) {
      for (Use& use : make_early_inc_range(value->uses())) {
        auto* phi = dyn_cast<PHINode>(use.getUser());
        if (phi == nullptr || !stretches.heads.contains(phi->getParent()))
          use.set(fetch(frame, value, block_of(use)));
      }
    }
    for (BasicBlock* block : to_vector(make_pointer_range(function))) {
      Instruction* end = block->getTerminator();
      for (unsigned i = 0; i < end->getNumSuccessors(); ++i) {
        BasicBlock* head = end->getSuccessor(i);
        if (!stretches.heads.contains(head)) continue;
        SetInsertPoint(BasicBlock::Create(getContext(), "", &function));
        end->setSuccessor(i, GetInsertBlock());
        leave(frame, block, head);
        CallInst* call = end->getPrevNode() != nullptr ? real_call(*end->getPrevNode()) : nullptr;
        call != nullptr ? enter(*call, head) : jump(number_of(head));
      }
      if (!isa<ReturnInst>(end) || &function == &kernel_) continue;
      SetInsertPoint(end);
      if (end->getNumOperands() != 0) write(end->getOperand(0), frame, kResultWord);
      jump(read(getInt32Ty(), frame, kReturnWord));
      end->eraseFromParent();
    }
    for (BasicBlock* head : stretches.heads) {
      for (PHINode& phi : make_early_inc_range(head->phis())) {
        phi.replaceAllUsesWith(PoisonValue::get(phi.getType()));
        phi.eraseFromParent();
      }
    }
  }

  void gather_blocks(GlobalVariable* frames) {
    BasicBlock* first = &kernel_.getEntryBlock();
    BasicBlock* entry = BasicBlock::Create(getContext(), "", &kernel_, first);
    BasicBlock* dispatch = BasicBlock::Create(getContext(), "", &kernel_);
    latch_->insertInto(&kernel_);
    for (Function* function : callees_first_) {
      if (function != &kernel_) kernel_.splice(kernel_.end(), function);
    }
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(kernel_)))) {
      if (isa<AllocaInst>(instruction)) instruction->moveBefore(*entry, entry->end());
    }
    SetInsertPoint(entry);
    CreateStore(number_of(first), next_);
    CreateBr(dispatch);
    SetInsertPoint(latch_);
    CreateBr(dispatch);
    BasicBlock* run = BasicBlock::Create(getContext(), "", &kernel_);
    BasicBlock* never = BasicBlock::Create(getContext(), "", &kernel_);
    SetInsertPoint(dispatch);
    Value* own = CreateLoad(getInt32Ty(), next_);
    Value* earliest = CreateCall(kernel_.getParent()->getOrInsertFunction(text(kPrefix, "least_in_subgroup"),
                                                                          getInt32Ty(), getInt32Ty()),
                                 own);
    CreateCondBr(CreateICmpEQ(own, earliest), run, latch_);
    SetInsertPoint(never);  // A store at a variable index keeps the frames in memory.
    CreateAlignedStore(own, CreateGEP(getInt32Ty(), frames, own), Align(4));
    jump(CreateAlignedLoad(getInt32Ty(), CreateGEP(getInt32Ty(), frames, CreateLShr(own, 1)), Align(4)));
    SetInsertPoint(run);
    SwitchInst* choice = CreateSwitch(earliest, never);
    for (const auto& [head, number] : numbers_) choice->addCase(getInt32(number), head);
  }

  // Of the functions that call none, whose few words stay in registers, or of the others.
  GlobalVariable* lay_out_frames(bool of_leaves) {
    const auto is_chosen = [&](Function* function) {
      return frames_.at(function).callees.empty() == of_leaves;
    };
    uint32_t words = 0;
    for (Function* function : make_filter_range(reverse(callees_first_), is_chosen)) {
      const Frame& frame = frames_.at(function);
      const uint32_t end = frame.first_word + frame.stretches->words;
      words = std::max(words, end);
      for (Function* callee : make_filter_range(frame.callees, is_chosen))
        frames_.at(callee).first_word = std::max(frames_.at(callee).first_word, end);
    }
    GlobalVariable* all = variable(words);
    for (Function* function : make_filter_range(callees_first_, is_chosen))
      frames_.at(function).start->replaceAllUsesWith(word(all, frames_.at(function).first_word));
    return all;
  }

  Function& kernel_;
  GlobalVariable* next_;
  BasicBlock* latch_ = BasicBlock::Create(kernel_.getContext());
  std::map<Function*, Frame> frames_;
  std::vector<Function*> callees_first_;
  MapVector<BasicBlock*, uint32_t> numbers_;  // the lowest runs first
  std::map<std::pair<Value*, BasicBlock*>, Value*> copies_;
};

// An address plus a constant, or a parameter.
bool is_cheap(const Instruction& instruction) {
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction))
    return address->hasAllConstantIndices();
  const auto* load = dyn_cast<LoadInst>(&instruction);
  if (load == nullptr) return false;
  const auto* from =
      dyn_cast<GlobalVariable>(Displaced(load->getPointerOperand(), load->getDataLayout()).base);
  return from != nullptr && from->isConstant();
}

}  // namespace

bool makes_calls(const Function& function) {
  return any_of(*function.getParent(),
                [&](const Function& other) { return &other != &function && !other.isDeclaration(); });
}

void shorten_lifetimes(Module& module) {
  std::vector<Instruction*> users;
  for (Function& function : module) append_range(users, make_pointer_range(instructions(function)));
  for (size_t i = 0; i < users.size(); ++i) {
    Instruction* user = users[i];
    for (Use& use : user->operands()) {
      const auto* used = dyn_cast<Instruction>(use.get());
      if (used == nullptr || !is_cheap(*used)) continue;
      Instruction* copy = used->clone();
      copy->insertBefore((isa<PHINode>(user) ? block_of(use)->getTerminator() : user)->getIterator());
      use.set(copy);
      users.push_back(copy);
    }
  }
}

std::vector<GlobalVariable*> merge_calls(Function& kernel) { return Machine(kernel).merge(); }

}  // namespace lux::wgsl
