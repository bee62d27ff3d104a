# A user's project, built by installed.sh and subdirectory.sh.
cmake_minimum_required(VERSION 3.25)
project(consumer C)

if(LUXGPU_SOURCE)
  enable_language(CXX)
  add_subdirectory(${LUXGPU_SOURCE} luxgpu)
  set(extra luxgpu_core_static)
else()
  find_package(luxgpu 0.2 REQUIRED)
endif()

foreach(library lux::gpu lux::luxgpu_core lux::luxgpu_core_static ${extra})
  string(MAKE_C_IDENTIFIER with_${library} program)
  add_executable(${program} ../../examples/quick_start.c)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
  target_link_libraries(${program} PRIVATE ${library})
endforeach()
