# Part of the library's own build, or alone against an installed package:
#   cmake -S examples/transformer_block -B build-block -DCMAKE_PREFIX_PATH=/opt/luxgpu && cmake --build build-block
cmake_minimum_required(VERSION 3.25)
project(transformer_block CXX CUDA)

if(PROJECT_IS_TOP_LEVEL)
  find_package(hpc REQUIRED)
  find_package(luxgpu REQUIRED)
  add_compile_options("$<$<CONFIG:>:-O2>")
endif()

add_executable(transformer_block main.cu model.cpp reference.cpp)
target_link_libraries(transformer_block PRIVATE hpc::kernels lux::gpu)
