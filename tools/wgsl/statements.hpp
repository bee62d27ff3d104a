// LLVM's instructions as WGSL statements, apart from the branches.
#pragma once

#include "memory.hpp"

namespace lux::wgsl {

class Statements {
 public:
  Statements(const llvm::DataLayout& layout, const Regions& regions, Memory& memory, Code& code)
      : layout_(layout), regions_(regions), memory_(memory), code_(code) {}

  // A phi is a variable that each edge to its block assigns.
  void declare_phis(const llvm::BasicBlock& block);
  void assign_phis(const llvm::BasicBlock& from, const llvm::BasicBlock& to);
  void write_body(const llvm::BasicBlock& block);

  // A name or a literal, for a value of one scalar.
  std::string name_of(const llvm::Value* value) { return scalars_of(value)[0].text; }

 private:
  Scalars scalars_of(const llvm::Value* value);
  Scalars constant(const llvm::Constant& value);
  Scalars result_of(const llvm::Instruction& instruction);
  Scalars rearranged(const llvm::Instruction& instruction);
  Scalars element_address(const llvm::GEPOperator& address);
  Scalars converted(const llvm::CastInst& cast);
  std::string compared(const llvm::CmpInst& test);
  std::string called(const llvm::CallInst& call);
  Address address(const llvm::Instruction& access);

  const llvm::DataLayout& layout_;
  const Regions& regions_;
  Memory& memory_;
  Code& code_;
  llvm::DenseMap<const llvm::Value*, Scalars> values_, phis_;
};

}  // namespace lux::wgsl
