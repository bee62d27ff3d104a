file(GLOB sources CONFIGURE_DEPENDS */*.cu */*.cpp)
add_library(hpc_kernels STATIC ${sources})
add_library(hpc::kernels ALIAS hpc_kernels)
set_target_properties(hpc_kernels PROPERTIES EXPORT_NAME kernels)
target_include_directories(
  hpc_kernels PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/hpc>
                     $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/hpc> PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_features(hpc_kernels INTERFACE cxx_std_20)
target_link_libraries(hpc_kernels PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE gemm/cublas_library.cpp PROPERTY COMPILE_DEFINITIONS
                                                     HPC_TOOLKIT_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
