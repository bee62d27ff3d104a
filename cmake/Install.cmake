include(CMakePackageConfigHelpers)
include(Notices)

install(TARGETS luxgpu_core luxgpu_core_static EXPORT luxgpu)
install(DIRECTORY include/lux TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${lux_notices} DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
if(TARGET luxgpu_backend_cuda)
  install(TARGETS luxgpu_backend_cuda LIBRARY DESTINATION ${lux_plugin_destination})
endif()
if(TARGET luxgpu_cli)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  # One rpath for both trees: CMake would pad a shorter build rpath with an empty entry, the working directory.
  set_target_properties(luxgpu_cli PROPERTIES INSTALL_RPATH "${lux_origin}/${bin_to_lib};${lux_origin}/../lib"
                                              BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS luxgpu_cli)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/luxgpu)
install(EXPORT luxgpu NAMESPACE lux:: FILE luxgpuTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/luxgpuConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/luxgpuConfig.cmake ${PROJECT_BINARY_DIR}/luxgpuConfigVersion.cmake DESTINATION ${package_dir})

# A package of its own, so that only the kernels' users need the CUDA toolkit.
if(TARGET hpc_kernels)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hpc)
  install(TARGETS hpc_kernels EXPORT hpc)
  install(DIRECTORY include/hpc TYPE INCLUDE)
  install(EXPORT hpc NAMESPACE hpc:: FILE hpcTargets.cmake DESTINATION ${package_dir})
  install(FILES cmake/hpcConfig.cmake DESTINATION ${package_dir})
  install(FILES ${PROJECT_BINARY_DIR}/luxgpuConfigVersion.cmake RENAME hpcConfigVersion.cmake DESTINATION ${package_dir})
endif()

# The paths are relative to the .pc file, so an installation can be moved.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(WIN32)
  set(pc_private "-lstdc++ -lbcrypt -pthread")
elseif(APPLE)
  set(pc_private -lc++)
else()
  set(pc_private "-lstdc++ -lm -ldl -pthread")
endif()
foreach(name luxgpu lux-gpu)
  configure_file(cmake/luxgpu.pc.in ${PROJECT_BINARY_DIR}/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

# The archive of `make dist`.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  string(TOLOWER luxgpu-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
  include(CPack)
endif()
