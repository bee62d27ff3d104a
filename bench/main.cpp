// Times the peer libraries as `luxgpu bench` times ours, and prints the rows as JSON.
#include <cstdio>
#include <string_view>

#include "bench/rows.hpp"
#include "bench/timing.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "peer.hpp"

using namespace lux::cli;

int main(int argc, char** argv) {
  if (argc != 1 && (argc != 3 || std::string_view(argv[1]) != "--filter")) {
    std::fputs("usage: bench_peers [--filter PART_OF_OP]\n", stderr);
    return kTrouble;
  }
  try {
    std::vector<Row> rows;
    for (const Peer& peer : Registered<Peer>::all()) {
      if (argc == 3 && peer.op.find(argv[2]) == std::string::npos) continue;
      const double seconds = median_seconds(peer.prepare());
      rows.push_back({{"op", peer.op}, {"size", peer.size}, {"peer", peer.name}, {"seconds", seconds}});
    }
    print_json(rows);
    flush_output();
    return kSuccess;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench_peers: %s\n", error.what());
    return kTrouble;
  }
}
