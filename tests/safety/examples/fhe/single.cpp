#include "safety/example.hpp"

namespace lux::test {
namespace {

constexpr uint32_t kSteps = 3, kLevels = 2, kRank = 1;

uint32_t degree(Call& c) { return c.pick({16U, 1024U, 64U, 2048U, 2U}); }
uint32_t dimension(Call& c, uint32_t value) { return c.among(value, {0}, Expect::kRefusal); }
uint32_t power_of_two(Call& c) { return c.among(degree(c), {0, 3, 1U << 18, 1U << 31}, Expect::kRefusal); }
uint32_t levels(Call& c) { return c.among(kLevels, {0, 65, 1U << 29, UINT32_MAX}, Expect::kRefusal); }
uint64_t modulus(Call& c) { return c.number(c.pick<uint64_t>({0xFFFFFFFF00000001, 0, 1U << 27, 134215681})); }
Pointer words(Call& c, size_t count) { return c.read_words(c.random(8 * count)); }
Pointer bootstrap_key(Call& c) { return words(c, lux_fhe_bsk_words(kSteps, degree(c), kRank, kLevels)); }

// A helper of numbers alone.
template <class Result, class... Numbers>
void helper(Call& c, Result (*function)(Numbers...)) {
  c(function, c.number<Numbers>(4)...);
}

void test_polynomial(Call& c, decltype(&lux_fhe_test_poly_half) function) {
  c(function, power_of_two(c), c.number<uint64_t>(5), c.write_words(size_t{8} * degree(c)));
}

LUX_EXAMPLE(lux_tfhe_bootstrap, 1) {
  c(lux_tfhe_bootstrap, c.gpu(), words(c, kSteps + 1),
    c.write_words(8 * lux_fhe_lwe_out_words(degree(c), kRank)), bootstrap_key(c), words(c, degree(c)),
    dimension(c, kSteps), power_of_two(c), dimension(c, kRank), levels(c), c.number(8U), modulus(c));
}
LUX_EXAMPLE(lux_blind_rotate, 1) {
  c(lux_blind_rotate, c.gpu(),
    c.array(Role::kInPlace, c.random(8 * lux_fhe_acc_words(degree(c), kRank)), true), bootstrap_key(c),
    words(c, kSteps), dimension(c, kSteps), power_of_two(c), dimension(c, kRank), levels(c), c.number(8U),
    modulus(c));
}
LUX_EXAMPLE(lux_tfhe_keyswitch, 2048) {
  const auto inputs = static_cast<uint32_t>(c.n);
  c(lux_tfhe_keyswitch, c.gpu(), words(c, inputs + 1), c.write_words(size_t{8} * 21),
    words(c, lux_fhe_ksk_words(inputs, 20, kLevels, 8)), dimension(c, inputs), dimension(c, 20), levels(c),
    c.number(8U), modulus(c));
}

LUX_EXAMPLE_LIKE(helper, lux_fhe_is_valid_N, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_is_valid_gadget, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_is_valid_pbs, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_is_valid_keyswitch, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_bsk_words, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_ksk_words, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_lwe_out_words, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_acc_words, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_decomp_words, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_keyswitch_in_words, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_keyswitch_out_words, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_suggest_base_log, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_signed_decomp_digit, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_compute_a_tilde, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_encode_message, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_decode_phase, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_gadget_value, 0)
LUX_EXAMPLE_LIKE(helper, lux_fhe_abi_revision, 0)
LUX_EXAMPLE_LIKE(test_polynomial, lux_fhe_test_poly_plateau, 0)
LUX_EXAMPLE_LIKE(test_polynomial, lux_fhe_test_poly_half, 0)

LUX_EXAMPLE(lux_fhe_signed_decomp_all, 0) {
  c(lux_fhe_signed_decomp_all, c.number<uint64_t>(77), levels(c), c.number(8U),
    c.write_words(size_t{8} * kLevels));
}
LUX_EXAMPLE(lux_fhe_gadget_reconstruct, 0) {
  c(lux_fhe_gadget_reconstruct, c.layout(std::vector{c.number<int64_t>(3), c.number<int64_t>(-3)}), levels(c),
    c.number(8U), modulus(c));
}

}  // namespace
}  // namespace lux::test
