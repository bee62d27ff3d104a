# Part of the library's own build, or alone against an installed package:
#   cmake -S examples/groth16 -B build-groth16 -DCMAKE_PREFIX_PATH=/opt/luxgpu && cmake --build build-groth16
cmake_minimum_required(VERSION 3.25)
project(groth16 CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(luxgpu REQUIRED)
  find_package(Threads REQUIRED)
  add_compile_options("$<$<CONFIG:>:-O3>")
endif()

add_executable(groth16 circuit.cpp json.cpp main.cpp prove.cpp setup.cpp verify.cpp)
target_compile_features(groth16 PRIVATE cxx_std_20)
target_link_libraries(groth16 PRIVATE lux::gpu Threads::Threads)
if(TARGET luxgpu_backend_cuda)
  add_dependencies(groth16 luxgpu_backend_cuda)
endif()
