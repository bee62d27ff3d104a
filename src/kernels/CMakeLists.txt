file(GLOB sources CONFIGURE_DEPENDS */*.cu */*.cpp)
set(sm90a_sources ${sources})
list(FILTER sm90a_sources INCLUDE REGEX "_sm90a\\.cu$")
list(REMOVE_ITEM sources ${sm90a_sources})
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
get_target_property(cutlass_include nvidia::cutlass::cutlass INTERFACE_INCLUDE_DIRECTORIES)
set_property(SOURCE gemm/cutlass.cu PROPERTY COMPILE_OPTIONS -isystem=${cutlass_include})

# wgmma exists only on sm_90a, whose code runs on no other GPU. HPC_SM90A tells whether its files are built.
set(sm90a 0)
if(CMAKE_CUDA_ARCHITECTURES MATCHES "(^|;)(90a?(-real)?|all|all-major)(;|$)"
   OR (CMAKE_CUDA_ARCHITECTURES STREQUAL native AND CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "(^|;)90"))
  set(sm90a 1)
  add_library(hpc_kernels_sm90a OBJECT ${sm90a_sources})
  set_target_properties(hpc_kernels_sm90a PROPERTIES CUDA_ARCHITECTURES 90a-real)
  target_include_directories(hpc_kernels_sm90a PRIVATE $<TARGET_PROPERTY:hpc_kernels,INCLUDE_DIRECTORIES>)
  target_compile_definitions(hpc_kernels_sm90a PRIVATE HPC_SM90A=1)
  target_sources(hpc_kernels PRIVATE $<TARGET_OBJECTS:hpc_kernels_sm90a>)
endif()
target_compile_definitions(hpc_kernels PUBLIC $<BUILD_INTERFACE:HPC_SM90A=${sm90a}>)
