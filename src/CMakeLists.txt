include(CpuLevels)

# A call must fit a stack of 128 KiB, also on the paths that only a first use or a GPU takes.
if(LUX_WERROR AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(frame_limit -Werror=frame-larger-than=65536)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:${frame_limit}> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${frame_limit}>)
endif()

# In a build with tests, src/common/declassify.hpp speaks to valgrind. Outside valgrind that does nothing.
if(LUX_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  find_program(LUX_VALGRIND valgrind)
  if(LUX_VALGRIND)
    add_compile_definitions($<$<COMPILE_LANGUAGE:CXX>:LUX_VALGRIND>)
  endif()
endif()

lux_family_sources(level_sources backends/cpu level)
set(limb_sources ${level_sources})
list(FILTER limb_sources EXCLUDE REGEX "/backends/cpu/(level.cpp|tensor/|hash/)")
set_source_files_properties(${limb_sources} PROPERTIES COMPILE_OPTIONS "${lux_limb_flags}")
set(objects)
foreach(level IN LISTS lux_levels)
  lux_level_objects(level_objects lux_cpu_${level} ${level} "_ZN3lux3cpu?${level}5tableE" ${level_sources})
  target_compile_definitions(lux_cpu_${level} PRIVATE ${lux_family_tables})
  list(APPEND objects ${level_objects})
endforeach()

lux_family_sources(api_sources api runtime)
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp backends/cpu/runtime/*.cpp)
if(WIN32)
  list(APPEND core_sources os/windows.cpp)
elseif(APPLE)
  list(APPEND core_sources os/posix.cpp os/macos.cpp)
else()
  list(APPEND core_sources os/posix.cpp os/linux.cpp)
endif()
add_library(lux_core_objects OBJECT ${core_sources} ${api_sources})
target_link_libraries(lux_core_objects PRIVATE lux_internal)
target_compile_definitions(
  lux_core_objects
  PRIVATE LUX_VERSION="${PROJECT_VERSION}" LUX_INSTALL_LIBDIR="${CMAKE_INSTALL_LIBDIR}"
          LUX_INSTALL_FULL_LIBDIR="${CMAKE_INSTALL_FULL_LIBDIR}" $<$<IN_LIST:avx2,${lux_levels}>:LUX_X86_LEVELS>)
list(APPEND objects $<TARGET_OBJECTS:lux_core_objects>)

add_library(luxgpu_core SHARED ${objects})
add_library(luxgpu_core_static STATIC ${objects})
add_dependencies(luxgpu_core_static luxgpu_core) # Both use the sealed objects, which only one may make.
foreach(target luxgpu_core luxgpu_core_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME luxgpu LINKER_LANGUAGE CXX)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:bcrypt>)
  add_library(lux::${target} ALIAS ${target})
endforeach()
add_library(lux::gpu ALIAS luxgpu_core)
set_target_properties(luxgpu_core PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# A C program's link has neither.
target_link_libraries(luxgpu_core_static INTERFACE $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++> m)
lux_shared_library(luxgpu_core)

if(lux_webgpu)
  add_subdirectory(backends/webgpu)
endif()

if(lux_cuda)
  lux_family_sources(cuda_sources backends/cuda plugin runtime)
  set_source_files_properties(backends/cuda/msm/combine.cpp PROPERTIES COMPILE_OPTIONS "${lux_limb_flags}")
  set_source_files_properties(backends/cuda/fhe/key_switch.cu PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include/hpc)
  set_source_files_properties(backends/cuda/lattice/mlkem.cu PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-local-memory-usage)
  set_source_files_properties(backends/cuda/runtime/nvrtc.cpp PROPERTIES
                              COMPILE_DEFINITIONS LUX_TOOLKIT_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  add_library(luxgpu_backend_cuda MODULE ${cuda_sources})
  target_link_libraries(luxgpu_backend_cuda PRIVATE lux_internal CUDA::cudart_static)
  target_compile_definitions(luxgpu_backend_cuda PRIVATE ${lux_family_tables})
  lux_shared_library(luxgpu_backend_cuda)
  if(tensor IN_LIST lux_families)
    add_subdirectory(kernels)
    target_link_libraries(luxgpu_backend_cuda PRIVATE hpc::kernels)
  endif()
endif()
