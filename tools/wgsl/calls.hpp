// A driver inlines every WGSL function, and takes minutes or hours over a pairing. So the functions that
// remain are merged into the kernel, once each, as a state machine: a loop that jumps to one stretch of code
// after another. What outlives a stretch lies in a frame that is only indexed by constants, and so stays in
// registers.
#pragma once

#include <llvm/IR/Module.h>

namespace lux::wgsl {

bool makes_calls(const llvm::Function& function);

// Repeats cheap values at their uses, so that they need no room in a frame.
void shorten_lifetimes(llvm::Module& module);

// Gives the frames. The module has no switches before, and one after.
llvm::GlobalVariable& merge_calls(llvm::Function& kernel);

}  // namespace lux::wgsl
