// LLVM's own passes, as they run for a GPU.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <span>

namespace lux::wgsl {

// Drops all that `kernels` do not need, inlines every function that is not `noinline`, and optimises.
void optimize(llvm::Module& module, std::span<llvm::Function* const> kernels);

// A copy of the module with this kernel alone, in which a function remains only if several places call it.
std::unique_ptr<llvm::Module> isolate(const llvm::Function& kernel);

// `passes` is a pipeline in the syntax of `opt`.
void run_passes(llvm::Module& module, const char* passes);

}  // namespace lux::wgsl
