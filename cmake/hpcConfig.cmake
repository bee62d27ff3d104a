include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 13)
include(${CMAKE_CURRENT_LIST_DIR}/hpcTargets.cmake)

# The headers need C++20 in CUDA files too, and older versions do not know nvcc's flag for it.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set_property(TARGET hpc::kernels APPEND PROPERTY INTERFACE_COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
elseif(CMAKE_CUDA_COMPILER_LOADED)
  set_property(TARGET hpc::kernels APPEND PROPERTY INTERFACE_COMPILE_FEATURES cuda_std_20)
endif()
