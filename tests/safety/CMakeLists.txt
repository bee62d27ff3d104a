# Every exported call under bad arguments, corrupted data, failures and load.
file(GLOB drivers CONFIGURE_DEPENDS *.cpp)
list(FILTER drivers EXCLUDE REGEX faulty_cuda.cpp)
lux_family_sources(examples examples runtime)
lux_test(safety ${drivers} ${examples})
target_link_libraries(test_safety PRIVATE lux_bench_harness ${CMAKE_DL_LIBS})
target_compile_options(test_safety PRIVATE -O0) # The library does the work.
set_target_properties(test_safety PROPERTIES ENABLE_EXPORTS ON) # The libraries get its allocators.

set(record ${PROJECT_SOURCE_DIR}/tools/abi/released.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${record})
file(STRINGS ${record} calls REGEX "^lux_")
list(TRANSFORM calls REPLACE ":.*" "")
list(JOIN calls " " calls)
set_source_files_properties(sweep.cpp PROPERTIES COMPILE_DEFINITIONS LUX_RELEASED_CALLS="${calls}")

if(lux_cuda)
  add_library(faulty_cuda MODULE faulty_cuda.cpp $<TARGET_OBJECTS:luxgpu_backend_cuda>)
  target_include_directories(faulty_cuda PRIVATE ..)
  target_link_libraries(faulty_cuda PRIVATE CUDA::cudart_static $<TARGET_NAME_IF_EXISTS:hpc::kernels>)
  foreach(name Malloc HostAlloc MallocFromPoolAsync GetLastError StreamSynchronize MemcpyAsync)
    target_link_options(faulty_cuda PRIVATE LINKER:--wrap=cuda${name})
  endforeach()
  set_target_properties(faulty_cuda PROPERTIES OUTPUT_NAME luxgpu_backend_cuda
                                               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/faulty)
  lux_shared_library(faulty_cuda)
  add_dependencies(test_safety faulty_cuda)
endif()
