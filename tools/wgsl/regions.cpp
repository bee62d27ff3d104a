#include "regions.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

#include "error.hpp"

namespace lux::wgsl {

using namespace llvm;

Displaced::Displaced(const Value* pointer, const DataLayout& layout) {
  APInt total(32, 0);
  base = pointer->stripAndAccumulateConstantOffsets(layout, total, true);
  offset = total.getSExtValue();
}

const Value* address_of(const Instruction& access) {
  const auto* atomic = dyn_cast<AtomicRMWInst>(&access);
  return atomic != nullptr ? atomic->getPointerOperand() : getLoadStorePointerOperand(&access);
}

Regions::Regions(const Module& module, const GlobalVariable& parameters)
    : layout_(module.getDataLayout()), parameters_(parameters) {
  add_pointers(parameters.getValueType(), 0);
  for (const GlobalVariable& variable : module.globals()) {
    variable.removeDeadConstantUsers();
    if (!variable.use_empty()) add_global(variable);
  }
  std::vector<const Instruction*> all;
  for (const Function& function : module) {
    for (const Instruction& instruction : instructions(function)) all.push_back(&instruction);
  }
  for (const Instruction* instruction : all) {
    const auto* local = dyn_cast<AllocaInst>(instruction);
    if (local == nullptr) continue;
    const auto size = local->getAllocationSize(layout_);
    if (!local->isStaticAlloca() || !size) refuse("it has an array of variable length");
    places_[local] = {add(Region::kPrivate, *size), 0};
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const Instruction* instruction : all) changed |= propagate(*instruction);
  }
  for (const Instruction* instruction : all) {
    if (const Value* address = address_of(*instruction)) touched_[instruction] = origins(address);
  }
}

uint32_t Regions::add(Region::Kind kind, uint64_t size) {
  if (regions_.size() + 1 == kMostRegions) refuse("it has too many arrays");
  regions_.push_back({kind, static_cast<uint32_t>(regions_.size() + 1), size});
  return regions_.back().number;
}

void Regions::add_private(const GlobalVariable& variable) {
  places_[&variable] = {add(Region::kPrivate, layout_.getTypeAllocSize(variable.getValueType())), 0};
}

void Regions::add_pointers(Type* type, uint64_t offset) {
  if (type->isPointerTy()) {
    pointers_.push_back(offset);
    add(Region::kBuffer, 0);
  } else if (auto* record = dyn_cast<StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      add_pointers(record->getElementType(i), offset + layout_.getStructLayout(record)->getElementOffset(i));
  } else if (auto* array = dyn_cast<ArrayType>(type)) {
    for (uint64_t i = 0; i < array->getNumElements(); ++i)
      add_pointers(array->getElementType(), offset + i * layout_.getTypeAllocSize(array->getElementType()));
  }
}

void Regions::add_global(const GlobalVariable& variable) {
  const uint64_t size = layout_.getTypeAllocSize(variable.getValueType());
  if (&variable == &parameters_) {
    places_[&variable] = {add(Region::kParameters, size), 0};
  } else if (variable.getName() == "wgsl_arguments") {
    add_private(variable);
  } else if (variable.getName().contains("wgsl_workgroup")) {
    places_[&variable] = {add(Region::kWorkgroup, size), 0};
  } else if (variable.isConstant() && variable.hasInitializer()) {
    if (tables_number_ == 0) tables_number_ = add(Region::kTables, 0);
    const uint32_t start = 4 * tables_.size();
    places_[&variable] = {tables_number_, start};
    tables_.resize(alignTo(start + size, 16) / 4);
    regions_[tables_number_ - 1].size = 4 * tables_.size();
    for (uint64_t at = 0; at < size; ++at) {
      const Constant* byte =
          ConstantFoldLoadFromConst(const_cast<Constant*>(variable.getInitializer()),
                                    Type::getInt8Ty(variable.getContext()), APInt(32, at), layout_);
      if (isa_and_present<UndefValue>(byte)) continue;
      if (!isa_and_present<ConstantInt>(byte)) refuse(demangle(variable.getName()), " holds addresses");
      tables_[(start + at) / 4] |= cast<ConstantInt>(byte)->getZExtValue() << 8 * (at % 4);
    }
  } else {
    refuse("it uses ", demangle(variable.getName()), ", which is not a constant");
  }
}

const Regions::Place* Regions::place_of(const Value* variable) const {
  const auto known = places_.find(variable);
  return known != places_.end() ? &known->second : nullptr;
}

Regions::Set Regions::origins(const Value* value) const {
  Set set;
  if (const Place* place = place_of(value)) return set.set(place->number);
  if (!isa<ConstantExpr, ConstantAggregate>(value)) return origins_.lookup(value);
  for (const Value* operand : cast<User>(value)->operands()) set |= origins(operand);
  return set;
}

Regions::Set Regions::loaded_origins(const LoadInst& load) const {
  const Set from = origins(load.getPointerOperand());
  Set set;
  for (const Region& region : regions_) {
    if (!from[region.number]) continue;
    set |= contents_[region.number];
    if (region.kind != Region::kParameters) continue;
    const Displaced at(load.getPointerOperand(), layout_);
    const auto end = at.offset + static_cast<int64_t>(layout_.getTypeStoreSize(load.getType()));
    for (size_t i = 0; i < pointers_.size(); ++i) {
      if (at.base != &parameters_ || (pointers_[i] < end && at.offset < pointers_[i] + 8)) set.set(i + 1);
    }
  }
  return set;
}

bool Regions::propagate(const Instruction& instruction) {
  bool changed = false;
  const auto merge = [&](Set& into, const Set& more) {
    changed |= (more & ~into).any();
    into |= more;
  };
  const auto flow = [&](const Value* to, const Set& more) {
    if (more.any()) merge(origins_[to], more);
  };
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    flow(load, loaded_origins(*load));
  } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    const Set to = origins(store->getPointerOperand()), stored = origins(store->getValueOperand());
    for (const Region& region : regions_) {
      const bool holds_pointers = region.kind == Region::kPrivate || region.kind == Region::kWorkgroup;
      if (to[region.number] && holds_pointers) merge(contents_[region.number], stored);
    }
  } else if (callee != nullptr && !callee->isDeclaration()) {
    for (const Argument& argument : callee->args())
      flow(&argument, origins(call->getArgOperand(argument.getArgNo())));
    flow(call, origins(callee));
  } else if (isa<GetElementPtrInst>(instruction)) {
    flow(&instruction, origins(instruction.getOperand(0)));
  } else if (!isa<CmpInst>(instruction)) {
    const Value* result =
        isa<ReturnInst>(instruction) ? cast<Value>(instruction.getFunction()) : &instruction;
    for (const Value* operand : instruction.operands()) flow(result, origins(operand));
  }
  return changed;
}

std::vector<const Region*> Regions::touched_by(const Instruction& access) const {
  const Place* place = place_of(getUnderlyingObject(address_of(access), 0));
  if (place != nullptr) return {&regions_[place->number - 1]};
  const Set set = touched_.lookup(&access);
  std::vector<const Region*> touched;
  for (const Region& region : regions_) {
    const bool read_only = region.kind == Region::kParameters || region.kind == Region::kTables;
    if (set[region.number] && (isa<LoadInst>(access) || !read_only)) touched.push_back(&region);
  }
  if (touched.empty()) refuse("a pointer comes from neither the parameters nor a variable:", access);
  return touched;
}

}  // namespace lux::wgsl
