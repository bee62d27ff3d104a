# They run bin/luxgpu, and read examples/ from the working directory.
set(sources commands.cpp)
if(hash IN_LIST lux_families AND signature IN_LIST lux_families)
  list(APPEND sources malformed.cpp recover.cpp streaming.cpp transactions.cpp)
endif()
lux_test(cli ${sources})
add_dependencies(test_cli luxgpu_cli)
