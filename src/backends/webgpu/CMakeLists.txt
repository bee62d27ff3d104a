# The WebGPU plugin, and from the same objects the Metal plugin.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
list(FILTER runtime_sources EXCLUDE REGEX "/(memory|driver_check).cpp$")
add_library(lux_webgpu_runtime OBJECT ${runtime_sources})
lux_webgpu_sources(lux_webgpu_runtime runtime/memory.cpp runtime/driver_check.cpp)
target_link_libraries(lux_webgpu_runtime PUBLIC lux_internal lux_wgpu ${CMAKE_DL_LIBS})

# The families that this backend has so far.
set(tables ${lux_family_tables})
set(objects lux_webgpu_runtime)
foreach(family IN LISTS lux_families)
  file(GLOB sources CONFIGURE_DEPENDS ${family}.cpp ${family}/*.cpp)
  if(sources)
    add_library(lux_webgpu_${family} OBJECT)
    lux_webgpu_sources(lux_webgpu_${family} ${sources})
    target_link_libraries(lux_webgpu_${family} PRIVATE lux_internal)
    list(APPEND objects lux_webgpu_${family})
  else()
    list(TRANSFORM tables REPLACE "&${family}_ops" nullptr)
  endif()
endforeach()

function(lux_webgpu_plugin name backend)
  add_library(luxgpu_backend_${name} MODULE ${ARGN} plugin.cpp)
  target_link_libraries(luxgpu_backend_${name} PRIVATE ${objects})
  target_compile_definitions(luxgpu_backend_${name} PRIVATE LUX_THIS_BACKEND=${backend} ${tables})
  set_target_properties(luxgpu_backend_${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                        INSTALL_RPATH $<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>/luxgpu)
  lux_shared_library(luxgpu_backend_${name})
endfunction()

lux_webgpu_plugin(webgpu LUX_BACKEND_DAWN)
if(APPLE)
  lux_webgpu_plugin(metal LUX_BACKEND_METAL)
else()
  lux_webgpu_plugin(metal LUX_BACKEND_METAL EXCLUDE_FROM_ALL) # It would find no adapter.
endif()
