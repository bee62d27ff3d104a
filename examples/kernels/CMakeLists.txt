# Part of the library's own build, or alone against an installed package:
#   cmake -S examples/kernels -B build-tour -DCMAKE_PREFIX_PATH=/opt/luxgpu && cmake --build build-tour
cmake_minimum_required(VERSION 3.25)
project(kernel_tour CXX CUDA)

if(PROJECT_IS_TOP_LEVEL)
  find_package(hpc REQUIRED)
endif()

add_executable(kernel_tour tour.cu)
target_link_libraries(kernel_tour PRIVATE hpc::kernels)
