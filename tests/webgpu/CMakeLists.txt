# tools/wgsl and the plugin's runtime, on kernels that the host runs too.
lux_test(webgpu fixture.cpp)
lux_webgpu_sources(test_webgpu arithmetic.cpp control.cpp memory.cpp)
target_link_libraries(test_webgpu PRIVATE lux_webgpu_runtime)

# lavapipe needs the environment's own loader, LLVM and libstdc++.
set(lavapipe LD_LIBRARY_PATH=${lux_dev}/lib XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR}
             VK_DRIVER_FILES=${lux_dev}/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
             MESA_SHADER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/shader_cache)
add_test(NAME webgpu_default_limits COMMAND test_webgpu)
set_tests_properties(webgpu PROPERTIES ENVIRONMENT "${lavapipe}")
set_tests_properties(webgpu_default_limits PROPERTIES ENVIRONMENT "${lavapipe};LUX_GPU_WEBGPU_LIMITS=default")
