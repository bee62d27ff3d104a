# The product's libraries, all used as headers: the system's if it has them all, else the pinned ones.
include(Environment)

set(lux_packages "hwy 1.4")
if(LUX_BUILD_CLI OR LUX_BUILD_TESTS)
  list(APPEND lux_packages "CLI11 2.4" "nlohmann_json 3.11")
endif()

macro(lux_find_packages)
  set(lux_missing)
  foreach(package IN LISTS lux_packages)
    separate_arguments(package)
    list(GET package 0 name)
    find_package(${package} CONFIG QUIET ${ARGN})
    if(NOT ${name}_FOUND)
      list(APPEND lux_missing ${name})
    endif()
  endforeach()
endmacro()

if(NOT EXISTS ${LUX_DEPS_DIR}/build)
  lux_find_packages()
endif()
if(EXISTS ${LUX_DEPS_DIR}/build OR lux_missing)
  lux_environment(build)
  lux_find_packages(REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH PATHS ${LUX_DEPS_DIR}/build)
endif()

# The include paths of the core and the backends. It links nothing, so the core needs only the C++ runtime.
add_library(lux_internal INTERFACE)
target_include_directories(lux_internal INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(lux_internal SYSTEM INTERFACE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
