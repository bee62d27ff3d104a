# Part of the library's own build, or alone against an installed package:
#   cmake -S examples/custom_kernel -B build-kernel -DCMAKE_PREFIX_PATH=/opt/luxgpu && cmake --build build-kernel
cmake_minimum_required(VERSION 3.25)
project(custom_kernel C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(luxgpu REQUIRED)
endif()

foreach(backend cuda webgpu)
  add_executable(custom_kernel_${backend} ${backend}.c)
  target_link_libraries(custom_kernel_${backend} PRIVATE lux::gpu)
endforeach()
