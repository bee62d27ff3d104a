# It runs only during the build, on the environment's LLVM and C++ runtime. LLVM does the heavy work, so this is
# compiled as one source and without optimisation.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lux_wgsl ${sources})
set_target_properties(lux_wgsl PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 BUILD_RPATH_USE_ORIGIN OFF
                                          RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(lux_wgsl PRIVATE -O0 -fno-sanitize=all)
target_include_directories(lux_wgsl SYSTEM PRIVATE ${lux_webgpu_env}/include)
target_link_libraries(lux_wgsl PRIVATE ${lux_webgpu_env}/lib/libLLVM${CMAKE_SHARED_LIBRARY_SUFFIX})
if(NOT APPLE)
  target_link_options(lux_wgsl PRIVATE LINKER:--allow-shlib-undefined) # LLVM needs that runtime, which may be newer.
endif()
