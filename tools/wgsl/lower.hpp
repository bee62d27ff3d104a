// Replaces LLVM's intrinsics by plain instructions and by calls of WGSL's functions.
#pragma once

#include <llvm/IR/Module.h>

namespace lux::wgsl {

// A declaration with this prefix stands for the built-in or prelude function of the remaining name.
inline constexpr llvm::StringLiteral kPrefix = "wgsl_";

// memcpy, memmove and memset.
void lower_block_operations(llvm::Module& module);
// Undoes LLVM's merging of the loads on several paths into one through a phi of their addresses. The
// variables that those lie in would have to be arrays.
void separate_loads(llvm::Module& module);
// All other intrinsics. LLVM's passes would bring them back, so this comes after those.
void lower_arithmetic(llvm::Module& module);

}  // namespace lux::wgsl
