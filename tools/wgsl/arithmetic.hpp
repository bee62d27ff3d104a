// LLVM's operations on scalars, as WGSL expressions over the prelude's functions.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include "scalars.hpp"

namespace lux::wgsl {

std::string binary(llvm::Instruction::BinaryOps operation, const Scalar& a, const Scalar& b, Code& code);
std::string comparison(llvm::CmpInst::Predicate predicate, const Scalar& a, const Scalar& b, Code& code);
// Between numbers, to the shape `to`.
std::string conversion(llvm::Instruction::CastOps operation, const Scalar& from, const Scalar& to,
                       Code& code);

}  // namespace lux::wgsl
