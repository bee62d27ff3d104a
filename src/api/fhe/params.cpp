#include "api/fhe/params.hpp"

#include <cmath>
#include <cstring>
#include <vector>

namespace lux::core {
namespace {

constexpr LuxFheSet kSets[] = {
    {"default",
     {918, 2048, 1, 1, 23, 4, 4, 4, {LUX_FHE_TUNIFORM, 45}, {LUX_FHE_TUNIFORM, 17}},
     5,
     "At least 128 bits, by the Lattice Estimator with the MATZOV cost model, as TFHE-rs 1.7 documents for "
     "its "
     "default sets. This is its V1_4_PARAM_MESSAGE_2_CARRY_2_KS_PBS_TUNIFORM_2M128.",
     "2^-129.581, as TFHE-rs 1.7 states for that set, with the centred modulus switch and an FP64 FFT."},
    {"legacy_630",
     {630, 1024, 1, 3, 7, 8, 2, 1, {LUX_FHE_GAUSSIAN, 49}, {LUX_FHE_GAUSSIAN, 39}},
     3,
     "Weak: about 120 bits, as TFHE-rs 1.7 says of TFHE_LIB_PARAMETERS. The TFHE library estimated 129 in "
     "2020, "
     "for q = 2^32 and the same relative noise.",
     "No source states it. The variance formulas of docs/tfhe.md give 2^-202."},
    {"legacy_742",
     {742, 2048, 1, 2, 15, 5, 3, 4, {LUX_FHE_GAUSSIAN, 46.890111}, {LUX_FHE_GAUSSIAN, 12.405143}},
     5,
     "Dated: TFHE-rs 0.3 claimed 128 bits for these dimensions and this noise, in "
     "PARAM_MESSAGE_2_CARRY_2_KS_PBS. Version 1.7 asks for more noise at both dimensions.",
     "High: TFHE-rs 0.3 states 2^-40, for a bootstrap gadget of one level of 23 bits. For this gadget, the "
     "variance formulas of docs/tfhe.md give 2^-49."},
};

void check_noise(const LuxFheNoise& noise, const char* name) {
  require(noise.distribution == LUX_FHE_TUNIFORM || noise.distribution == LUX_FHE_GAUSSIAN, name,
          ".distribution ", noise.distribution, " is not a LuxFheDistribution");
  require(noise.bits >= 1 && noise.bits <= 58, name, ".bits ", noise.bits, " is not from 1 to 58");
  require(noise.distribution != LUX_FHE_TUNIFORM || noise.bits == std::floor(noise.bits), name, ".bits ",
          noise.bits, " is not a whole number");
}

}  // namespace

void check_degree(uint32_t N, const char* name) {
  require(lux_fhe_is_valid_N(N), name, " ", N, " is not a power of two up to 2^17");
}

void check_gadget(uint32_t levels, uint32_t base_log, uint64_t q, const char* levels_name,
                  const char* base_name) {
  require(q != 1, "q is 1");
  require(lux_fhe_is_valid_keyswitch(1, 1, levels, base_log, q), levels_name, " ", levels, " and ", base_name,
          " ", base_log, " are no gadget: it has at least one level of 1 to 63 bits, and 2^(", levels_name,
          " ", base_name, ") is at most the modulus");
}

FheParams::FheParams(const LuxFheParams* params) : LuxFheParams(not_null(params, "params")) {
  constexpr uint32_t kMostKeyBits = 1U << 24;
  require(n != 0, "params->n is 0");
  require(n <= kMostKeyBits, "params->n ", n, " is more than 2^24");
  require(k != 0, "params->k is 0");
  check_degree(N, "params->N");
  require(uint64_t{k} * N <= kMostKeyBits, "params->k ", k, " is too large: k N is more than 2^24");
  check_gadget(levels, base_log, 0, "params->levels", "params->base_log");
  check_gadget(switch_levels, switch_base_log, 0, "params->switch_levels", "params->switch_base_log");
  require(message_bits >= 1 && message_bits < 32 && messages() <= N / 2, "params->message_bits ",
          message_bits, " is not from 1 to log2(N) - 1");
  check_noise(lwe_noise, "params->lwe_noise");
  check_noise(glwe_noise, "params->glwe_noise");
  const auto key_bytes = [](size_t count) {
    require(count != 0 && count <= PTRDIFF_MAX / kWordBytes, "params: a key's size in bytes overflows");
    return count * kWordBytes;
  };
  sizes = {words(LUX_FHE_LARGE) * kWordBytes, words(LUX_FHE_SMALL) * kWordBytes, N * kWordBytes,
           key_bytes(lux_fhe_bsk_words(n, N, k, levels)),
           key_bytes(lux_fhe_ksk_words(k * N, n, switch_levels, switch_base_log))};
}

size_t FheParams::words(LuxFheForm form) const {
  require(form == LUX_FHE_LARGE || form == LUX_FHE_SMALL, "form ", form, " is not a LuxFheForm");
  return (form == LUX_FHE_LARGE ? size_t{k} * N : n) + 1;
}

}  // namespace lux::core

using namespace lux;
using namespace lux::core;

const LuxFheSet* lux_fhe_set(LuxFheSetName name) {
  return static_cast<size_t>(name) < std::size(kSets) ? &kSets[name] : nullptr;
}

LuxError lux_fhe_sizes(const LuxFheParams* params, LuxFheSizes* sizes) {
  return guard_contextless(__func__, [&] { not_null(sizes, "sizes") = FheParams(params).sizes; });
}

LuxError lux_fhe_table(const LuxFheParams* params, uint64_t (*function)(uint64_t, void*), void* user,
                       LuxBuffer table) {
  return guard_contextless(__func__, [&] {
    const FheParams set(params);
    require(function != nullptr, "function is NULL");
    table = checked_host_buffer(table, set.sizes.table, "table");
    // A message's run of words is centred on it, so half of the first run wraps round, negated.
    const size_t run = set.N / set.messages();
    std::vector<uint64_t> words(set.N + run / 2);
    for (uint64_t message = 0; message < set.messages(); ++message) {
      std::fill_n(&words[message * run], run, function(message, user) * set.delta());
    }
    std::fill_n(&words[set.N], run / 2, 0 - words[0]);
    std::memcpy(table.data, &words[run / 2], table.size);
  });
}
