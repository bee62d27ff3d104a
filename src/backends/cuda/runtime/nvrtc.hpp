// CUDA source to machine code, by NVRTC, which is loaded on first use.
#pragma once

#include <lux/gpu/plugin/loader.h>

#include <string>
#include <vector>

namespace lux::cuda {

struct Image {
  std::vector<char> bytes;  // a cubin, or PTX and a zero byte if the options name a virtual architecture
  std::string symbol;       // of the entry point
};

// `architecture` is as in 90 for sm_90, and yields to one in the options. Needs no device.
Image compile_source(const LuxCode& code, int architecture);

}  // namespace lux::cuda
