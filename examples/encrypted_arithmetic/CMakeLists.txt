# Part of the library's own build, or alone against an installed package:
#   cmake -S examples/encrypted_arithmetic -B build-fhe -DCMAKE_PREFIX_PATH=/opt/luxgpu && cmake --build build-fhe
cmake_minimum_required(VERSION 3.25)
project(encrypted_arithmetic CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(luxgpu REQUIRED)
endif()

add_executable(encrypted_arithmetic circuit.cpp integers.cpp main.cpp server.cpp)
target_compile_features(encrypted_arithmetic PRIVATE cxx_std_20)
target_compile_options(encrypted_arithmetic PRIVATE -O1) # The library does the work.
target_link_libraries(encrypted_arithmetic PRIVATE lux::gpu)
if(TARGET luxgpu_backend_cuda)
  add_dependencies(encrypted_arithmetic luxgpu_backend_cuda)
endif()
