// A peer library's way of doing one row of `luxgpu bench`, on one thread. Each family offers its peers as
// Registered<Peer>, in the file of its name.
#pragma once

#include "bench/case.hpp"

namespace lux::cli {

struct Peer {
  std::string op;
  uint64_t size;
  std::string name;  // with its version
  std::function<Workload()> prepare;
};

}  // namespace lux::cli
