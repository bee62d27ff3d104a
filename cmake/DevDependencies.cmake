# The libraries of the tests and the peers' benchmarks.

# Links a copy in lib/dev: the environment's own lib/ on an rpath would bring in another libstdc++.
function(lux_dev_library target soname)
  set(copy ${PROJECT_BINARY_DIR}/lib/dev/${soname})
  file(REAL_PATH ${lux_dev}/lib/${soname} original)
  configure_file(${original} ${copy} COPYONLY)
  add_library(${target} SHARED IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${copy} IMPORTED_SONAME ${soname}
                                             INTERFACE_INCLUDE_DIRECTORIES ${lux_dev}/include)
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  lux_environment(dev)
  set(lux_dev ${LUX_DEPS_DIR}/dev)
  lux_dev_library(dev::gtest libgtest.so.1.14.0)
  lux_dev_library(dev::secp256k1 libsecp256k1.so.6)
  lux_dev_library(dev::blst libblst.so)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  lux_environment(aarch64 linux-aarch64)
  set(lux_dev ${LUX_DEPS_DIR}/aarch64)
  if(NOT EXISTS ${lux_dev}/lib/libblst.a)
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/aarch64_libraries.sh ${lux_dev} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  foreach(name gtest secp256k1 blst)
    add_library(dev::${name} STATIC IMPORTED)
    set_target_properties(dev::${name} PROPERTIES IMPORTED_LOCATION ${lux_dev}/lib/lib${name}.a
                                                  INTERFACE_INCLUDE_DIRECTORIES ${lux_dev}/include)
  endforeach()
else()
  message(FATAL_ERROR "The tests cross-compile only for aarch64 Linux. Set LUX_BUILD_TESTS=OFF.")
endif()
lux_dev_library(dev::crypto libcrypto.so.3)
lux_dev_library(dev::sodium libsodium.so.26)

# The library has no call that gives its version.
file(STRINGS ${lux_dev}/lib/pkgconfig/libsecp256k1.pc version REGEX "^Version: ")
string(REPLACE "Version: " "" version ${version})
target_compile_definitions(dev::secp256k1 INTERFACE LUX_SECP256K1_VERSION="${version}")
