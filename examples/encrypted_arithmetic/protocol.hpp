// What the client and the server agree on. Only arrays of words pass between them.
#pragma once

#include <lux/gpu/fhe/params.h>

#include <cstdint>
#include <stdexcept>
#include <vector>

using Words = std::vector<uint64_t>;

// An integer is 16 ciphertexts of 2 bits each, the lowest first. The set's other 2 bits hold carries.
inline constexpr unsigned kBlocks = 16, kBlockBits = 2, kBase = 1 << kBlockBits;
inline const LuxFheSet& parameter_set() { return *lux_fhe_set(LUX_FHE_DEFAULT); }

// A sum and a product are integers, mod 2^32. A comparison gives one ciphertext, of an Order.
enum class Operation : uint8_t { kAdd, kMultiply, kCompare };
enum Order : uint8_t { kGreater, kLess, kEqual };

inline void check(LuxError status, LuxGPU* gpu = nullptr) {
  if (status != LUX_OK) throw std::runtime_error(lux_gpu_error(gpu));
}

inline LuxFheSizes sizes() {
  LuxFheSizes all{};
  check(lux_fhe_sizes(&parameter_set().params, &all));
  return all;
}

template <class Item>
LuxBuffer host(const std::vector<Item>& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof(Item));
}
