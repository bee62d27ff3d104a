// Blobs, and a setup to go with them.
#pragma once

#include <lux/gpu/eth.h>

#include <mutex>

#include "bench/known_setup.hpp"
#include "safety/example.hpp"

namespace lux::test {

// One for each backend.
inline const LuxEthSetup* setup_on(LuxGPU* gpu) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return cli::eth::setup_on(gpu);
}

inline const LuxEthSetup* setup(Call& c) { return c.object(setup_on(c.context())); }

inline Bytes field_elements(size_t count) {
  Random random(count);
  Bytes all = random_bytes(random, count * LUX_ETH_ELEMENT_BYTES);
  for (size_t i = 0; i < count; ++i) all[i * LUX_ETH_ELEMENT_BYTES] %= 0x70;
  return all;
}

struct Blob {
  Blob() {
    must(lux_eth_blob_to_kzg_commitment(cpu_context(), setup_on(cpu_context()), view(elements), 1,
                                        view(commitment), nullptr));
  }

  Bytes elements = field_elements(LUX_ETH_BLOB_ELEMENTS), commitment = Bytes(LUX_ETH_G1_BYTES);
};

// `item`, for each of the call's items.
inline LuxBuffer copies(Call& c, const Bytes& item) { return c.in(Call::tiled(item, item.size(), c.n)); }

}  // namespace lux::test
