// The lux_fhe_ helpers of lux/gpu.h.
#include <lux/gpu.h>

#include <algorithm>

#include "math/fhe/torus.hpp"

using namespace lux::math::fhe;

namespace {

// floor(log2 q)
uint32_t modulus_bits(uint64_t q) { return q == 0 ? 64 : 63 - std::countl_zero(q); }

bool gadget_fits(uint32_t l, uint32_t base_log, uint64_t q) {
  return lux_fhe_is_valid_gadget(l, base_log) && l * base_log <= modulus_bits(q);
}

bool is_ring(uint32_t N, uint32_t k) { return lux_fhe_is_valid_N(N) && k != 0; }

// 0 on overflow.
size_t product(std::initializer_list<size_t> factors) {
  size_t result = 1;
  for (const size_t factor : factors) {
    if (__builtin_mul_overflow(result, factor, &result)) return 0;
  }
  return result;
}

__uint128_t whole(uint64_t q) { return q == 0 ? __uint128_t{1} << 64 : q; }

bool fill_first(uint32_t N, uint32_t count, uint64_t word, uint64_t* out) {
  if (!lux_fhe_is_valid_N(N) || out == nullptr) return false;
  std::fill_n(std::fill_n(out, count, word), N - count, 0);
  return true;
}

}  // namespace

bool lux_fhe_is_valid_N(uint32_t N) { return std::has_single_bit(N) && N <= 1U << 17; }

bool lux_fhe_is_valid_gadget(uint32_t l, uint32_t base_log) {
  return l >= 1 && base_log >= 1 && base_log <= 63 && uint64_t{l} * base_log <= 64;
}

bool lux_fhe_is_valid_pbs(uint32_t n_lwe, uint32_t N, uint32_t k, uint32_t l, uint32_t base_log, uint64_t q) {
  return n_lwe != 0 && is_ring(N, k) && gadget_fits(l, base_log, q);
}

bool lux_fhe_is_valid_keyswitch(uint32_t n_in, uint32_t n_out, uint32_t l, uint32_t base_log, uint64_t q) {
  return n_in != 0 && n_out != 0 && gadget_fits(l, base_log, q);
}

size_t lux_fhe_bsk_words(uint32_t n_lwe, uint32_t N, uint32_t k, uint32_t l) {
  return product({n_lwe, k + size_t{1}, lux_fhe_decomp_words(N, k, l)});
}

size_t lux_fhe_ksk_words(uint32_t n_in, uint32_t n_out, uint32_t l, uint32_t base_log) {
  return lux_fhe_is_valid_gadget(l, base_log) ? product({n_in, l, lux_fhe_keyswitch_out_words(n_out)}) : 0;
}

size_t lux_fhe_lwe_out_words(uint32_t N, uint32_t k) { return is_ring(N, k) ? size_t{k} * N + 1 : 0; }
size_t lux_fhe_acc_words(uint32_t N, uint32_t k) { return is_ring(N, k) ? (k + size_t{1}) * N : 0; }

size_t lux_fhe_decomp_words(uint32_t N, uint32_t k, uint32_t l) {
  return lux_fhe_is_valid_gadget(l, 1) ? lux_fhe_acc_words(N, k) * l : 0;
}

size_t lux_fhe_keyswitch_in_words(uint32_t n_in) { return n_in != 0 ? n_in + size_t{1} : 0; }
size_t lux_fhe_keyswitch_out_words(uint32_t n_out) { return lux_fhe_keyswitch_in_words(n_out); }

uint32_t lux_fhe_suggest_base_log(uint32_t l, uint64_t q) {
  return l != 0 ? modulus_bits(q) / (l + uint64_t{1}) : 0;
}

int64_t lux_fhe_signed_decomp_digit(uint64_t value, uint32_t level, uint32_t base_log) {
  if (!lux_fhe_is_valid_gadget(level + 1, base_log)) return 0;
  return static_cast<int64_t>(value << (level * base_log)) >> (64 - base_log);
}

bool lux_fhe_signed_decomp_all(uint64_t value, uint32_t l, uint32_t base_log, int64_t* out) {
  if (!lux_fhe_is_valid_gadget(l, base_log) || out == nullptr) return false;
  Gadget(Modulus(0), l, base_log).for_digits(value, [&](uint32_t level, int64_t digit) {
    out[level] = digit;
  });
  return true;
}

uint32_t lux_fhe_compute_a_tilde(uint64_t a, uint32_t N, uint64_t q) {
  return lux_fhe_is_valid_N(N) && q != 1 ? ModulusSwitch(Modulus(q), N).plain(a) : 0;
}

uint64_t lux_fhe_encode_message(uint64_t m, uint64_t modulus, uint64_t q) {
  return modulus != 0 ? m % modulus * static_cast<uint64_t>(whole(q) / modulus) : 0;
}

uint64_t lux_fhe_decode_phase(uint64_t phase, uint64_t modulus, uint64_t q) {
  if (modulus == 0 || q == 1) return 0;
  const Modulus words(q);
  return words.divide(__uint128_t{words.reduce(phase)} * modulus + words.half()).quotient % modulus;
}

bool lux_fhe_test_poly_plateau(uint32_t N, uint64_t Delta, uint64_t* out) {
  return fill_first(N, N, Delta, out);
}
bool lux_fhe_test_poly_half(uint32_t N, uint64_t Delta, uint64_t* out) {
  return fill_first(N, N / 2, Delta, out);
}

uint64_t lux_fhe_gadget_value(uint32_t level, uint32_t base_log, uint64_t q) {
  if (!lux_fhe_is_valid_gadget(level + 1, base_log)) return 0;
  return static_cast<uint64_t>(whole(q) >> ((level + 1) * base_log));
}

uint64_t lux_fhe_gadget_reconstruct(const int64_t* digits, uint32_t l, uint32_t base_log, uint64_t q) {
  if (digits == nullptr || !gadget_fits(l, base_log, q)) return 0;
  const Modulus words(q);
  ProductSum sum;
  for (uint32_t level = 0; level < l; ++level) {
    sum.add(words.reduce_signed(digits[level]), lux_fhe_gadget_value(level, base_log, q));
  }
  return sum.residue(words);
}

uint32_t lux_fhe_abi_revision() { return 1; }
