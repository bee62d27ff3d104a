# What the WebGPU and Metal plugins are built with. clang and LLVM only run tools/wgsl; wgpu-native is shipped.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-22=22.1.0
  - llvmdev=22.1.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - wgpu-native=27.0.4.0
