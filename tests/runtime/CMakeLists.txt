# What only a new process shows: the environment, plugin loading, fork, exit and other processors.
lux_test(runtime plugins.cpp processes.cpp)

add_executable(runtime_probe probe.c)
set_target_properties(runtime_probe PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(runtime_probe PRIVATE -Wpedantic)
target_link_libraries(runtime_probe PRIVATE luxgpu_core)

add_library(mock_plugin MODULE mock_plugin.c)
target_include_directories(mock_plugin PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(mock_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mock
                                             OUTPUT_NAME luxgpu_backend_cuda)
add_dependencies(test_runtime runtime_probe mock_plugin luxgpu_cli)
