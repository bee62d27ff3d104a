lux_family_sources(peers ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(bench_peers main.cpp ${peers})
target_link_libraries(bench_peers PRIVATE lux_bench_harness dev::secp256k1 dev::blst dev::crypto)
