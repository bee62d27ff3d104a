file(GLOB sources CONFIGURE_DEPENDS */*.cu */*.cpp)
add_library(hpc_kernels STATIC ${sources})
add_library(hpc::kernels ALIAS hpc_kernels)
target_include_directories(hpc_kernels PUBLIC ${PROJECT_SOURCE_DIR}/include/hpc PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(hpc_kernels PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE gemm/cublas_library.cpp PROPERTY COMPILE_DEFINITIONS
                                                     HPC_TOOLKIT_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
