# What `luxgpu bench` shares with the peers' benchmarks.
add_library(lux_bench_harness STATIC bench/rows.cpp bench/timing.cpp)
target_include_directories(lux_bench_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lux_bench_harness PUBLIC luxgpu_core PRIVATE nlohmann_json::nlohmann_json)
if(msm IN_LIST lux_families)
  target_sources(lux_bench_harness PRIVATE bench/msm_terms.cpp)
  target_link_libraries(lux_bench_harness PRIVATE lux_internal)
  set_source_files_properties(bench/msm_terms.cpp PROPERTIES COMPILE_OPTIONS -O1) # It halves the compile time.
endif()

# Makers of valid post-quantum inputs, which the tests use too.
if(lattice IN_LIST lux_families OR slhdsa IN_LIST lux_families)
  add_library(lux_samples STATIC samples/bytes.cpp samples/mldsa.cpp samples/mlkem.cpp samples/slhdsa.cpp)
  target_include_directories(lux_samples PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(lux_samples PUBLIC luxgpu_core PRIVATE lux_internal)
  target_link_libraries(lux_bench_harness PUBLIC lux_samples)
endif()
if(ed25519 IN_LIST lux_families)
  target_sources(lux_bench_harness PRIVATE bench/ed25519_signer.cpp)
  target_link_libraries(lux_bench_harness PRIVATE lux_internal)
  set_source_files_properties(bench/ed25519_signer.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

lux_family_sources(cases bench)
lux_family_sources(checks selftest)
add_executable(luxgpu_cli main.cpp backends.cpp bench.cpp info.cpp selftest.cpp ${cases} ${checks})
set_target_properties(luxgpu_cli PROPERTIES OUTPUT_NAME luxgpu)
target_link_libraries(luxgpu_cli PRIVATE lux_bench_harness CLI11::CLI11 Threads::Threads)
if(TARGET luxgpu_backend_cuda)
  add_dependencies(luxgpu_cli luxgpu_backend_cuda)
endif()

# Optimising these libraries would triple their compile time, and they run once.
set_source_files_properties(main.cpp bench/rows.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(hash IN_LIST lux_families AND signature IN_LIST lux_families)
  file(GLOB recover_sources CONFIGURE_DEPENDS recover.cpp recover/*.cpp)
  target_sources(luxgpu_cli PRIVATE ${recover_sources})
  target_compile_definitions(luxgpu_cli PRIVATE LUX_CLI_RECOVER $<$<PLATFORM_ID:Windows>:_FILE_OFFSET_BITS=64>)
endif()
