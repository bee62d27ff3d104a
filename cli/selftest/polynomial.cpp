#include <lux/gpu/zk/polynomial.h>

#include "selftest/check.hpp"
#include "selftest/sample.hpp"

namespace lux::cli {
namespace {

constexpr size_t kCount = 2048, kBytes = LUX_SCALAR_BYTES;
constexpr uint64_t kSeven[4] = {7};

Buffer sample(LuxGPU* gpu) { return upload(gpu, sample_bytes(kCount * kBytes).data(), kCount * kBytes); }

uint64_t fingerprint_of(LuxGPU* gpu, LuxBuffer buffer) {
  std::vector<uint8_t> bytes(buffer.size);
  check(gpu, lux_buffer_copy(gpu, lux_host_buffer(bytes.data(), bytes.size()), buffer, nullptr));
  return fingerprint(bytes);
}

uint64_t coset_transform(LuxGPU* gpu, LuxField field) {
  const LuxNttOptions options{field, kCount, false, {}, {}, nullptr, kSeven, LUX_SCALARS_PLAIN};
  LuxNttPlan* made = nullptr;
  check(gpu, lux_ntt_plan_create(gpu, &options, &made));
  const std::shared_ptr<LuxNttPlan> plan(made, lux_ntt_plan_destroy);
  const Buffer data = sample(gpu);
  check(gpu, lux_ntt(gpu, made, *data, 1, *data, nullptr));
  return fingerprint_of(gpu, *data);
}

// Divides the polynomial with coefficients b / a + a by X - 7. The remainder follows the quotient.
uint64_t vector_calls(LuxGPU* gpu, LuxField field) {
  constexpr size_t kHalf = kCount / 2, kSize = kHalf * kBytes;
  const Buffer data = sample(gpu), p = allocate(gpu, LUX_MEMORY_DEVICE, kSize);
  const LuxBuffer a = lux_buffer_slice(*data, 0, kSize), b = lux_buffer_slice(*data, kSize, kSize);
  check(gpu, lux_field_invert(gpu, field, {a, LUX_SCALARS_PLAIN}, kHalf, *p, nullptr));
  check(gpu, lux_field_mul(gpu, field, *p, {b, LUX_SCALARS_PLAIN}, kHalf, *p, nullptr));
  check(gpu, lux_field_add(gpu, field, *p, a, kHalf, *p, nullptr));
  check(gpu,
        lux_polynomial_divide(gpu, field, *p, kHalf, {lux_host_buffer(kSeven, kBytes), LUX_SCALARS_PLAIN}, a,
                              lux_buffer_slice(a, kSize - kBytes, kBytes), nullptr));
  return fingerprint_of(gpu, a);
}

// The answers come from direct evaluation with Python's integers.
const Registered<Check> registered{[](std::vector<Check>& checks) {
  const auto add = [&](const char* name, uint64_t (*run)(LuxGPU*, LuxField), uint64_t bls12_381,
                       uint64_t bn254) {
    checks.push_back({name, [=](LuxGPU* gpu) {
                        return run(gpu, LUX_FIELD_BLS12_381_FR) == bls12_381 &&
                               run(gpu, LUX_FIELD_BN254_FR) == bn254;
                      }});
  };
  add("field ntt", coset_transform, 0xE38C053469B2D5D8, 0xA5EF93EC1E17D9FA);
  add("field vectors", vector_calls, 0x3E2C00399CE0B767, 0x67386BFEEC4C146E);
}};

}  // namespace
}  // namespace lux::cli
