// A driver inlines every WGSL function, and takes minutes or hours over a pairing. So the functions that
// remain are merged into the kernel, once each, as a state machine: a loop that jumps to one stretch of code
// after another.
//
// What outlives a stretch lies in a frame in the thread's memory. In registers, a driver would copy every
// frame on every jump. Threads that are ahead of their subgroup wait for it, as they would at the end of a
// branch.
#pragma once

#include <llvm/IR/Module.h>

namespace lux::wgsl {

bool makes_calls(const llvm::Function& function);

// Repeats cheap values at their uses, so that they need no room in a frame.
void shorten_lifetimes(llvm::Module& module);

// Gives the variables that it adds. The module's loops are in simplified form. It has no switches before, and
// one after.
std::vector<llvm::GlobalVariable*> merge_calls(llvm::Function& kernel);

}  // namespace lux::wgsl
