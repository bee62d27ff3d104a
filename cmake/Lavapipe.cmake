# Tests of the WebGPU backend on lavapipe, a Vulkan driver for the CPU.

# Adds the test `name`, whose command is the other arguments. It fails if WebGPU is absent.
#   DEFAULT_LIMITS   keeps it to the limits that every adapter has
#   SLOW             leaves it to `make test-webgpu`, which runs every test of this function but the SUBSET ones
function(lux_lavapipe_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "DEFAULT_LIMITS;SLOW;SUBSET" "" "")
  set(only)
  if(test_SLOW)
    set(only CONFIGURATIONS Slow)
  endif()
  add_test(NAME ${name} ${only} COMMAND ${test_UNPARSED_ARGUMENTS} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

  # lavapipe needs the environment's own loader, LLVM and libstdc++.
  set(environment LD_LIBRARY_PATH=${lux_dev}/lib XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR}
                  VK_DRIVER_FILES=${lux_dev}/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
                  MESA_SHADER_CACHE_DIR=${PROJECT_BINARY_DIR}/shader_cache PYTHONPATH=${PROJECT_BINARY_DIR}/python
                  LUX_GPU_WEBGPU_LIMITS=$<IF:$<BOOL:${test_DEFAULT_LIMITS}>,default,adapter>)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}"
                                          ENVIRONMENT_MODIFICATION LUX_REQUIRE=string_append:,webgpu,lavapipe)
  if(NOT test_SUBSET)
    set_tests_properties(${name} PROPERTIES LABELS webgpu)
  endif()
endfunction()
