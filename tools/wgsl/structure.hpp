// A graph of blocks as nested `if` and `loop` statements, since WGSL has no goto and no labelled break.
#pragma once

#include "statements.hpp"

namespace lux::wgsl {

// The function has no switch, and its loops are reducible, simplified and closed (LCSSA).
std::string structured_body(llvm::Function& function, Statements& statements, Code& code);

}  // namespace lux::wgsl
