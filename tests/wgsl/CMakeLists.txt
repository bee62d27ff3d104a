lux_test(wgsl printed.cpp runner.cpp)
target_link_libraries(test_wgsl PRIVATE lux_internal ${lux_dev}/lib/libwgpu_native.so)
target_include_directories(test_wgsl PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_compile_options(test_wgsl PRIVATE -O0) # The printer runs once, and inlines a great deal.

# lavapipe needs the environment's own loader, LLVM and libstdc++.
set(driver ${lux_dev}/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json)
set_property(TEST wgsl PROPERTY ENVIRONMENT LD_LIBRARY_PATH=${lux_dev}/lib VK_DRIVER_FILES=${driver}
                                            MESA_SHADER_CACHE_DISABLE=true XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR})
