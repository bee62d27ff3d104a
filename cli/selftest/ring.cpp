#include <cstring>

#include "selftest/check.hpp"
#include "selftest/sample.hpp"

namespace lux::cli {
namespace {

constexpr size_t kSize = 512, kBytes = 8 * kSize;
constexpr uint64_t kPrime60 = 0xFFFFFFFFFFC0001, kGoldilocks = 0xFFFFFFFF00000001;

// The fingerprint of the first of two polynomials, once call(first, second) has run.
template <class Call>
uint64_t answer(LuxGPU* gpu, const Call& call) {
  std::vector<uint8_t> bytes = sample_bytes(2 * kBytes);
  std::vector<uint64_t> words(2 * kSize);
  std::memcpy(words.data(), bytes.data(), 2 * kBytes);
  check(gpu, call(words.data(), words.data() + kSize));
  std::memcpy(bytes.data(), words.data(), kBytes);
  return fingerprint({bytes.data(), kBytes});
}

uint64_t transform(LuxGPU* gpu, uint64_t q) {
  return answer(gpu, [&](uint64_t* a, const uint64_t*) { return lux_ntt_forward(gpu, a, kSize, q); });
}

uint64_t product(LuxGPU* gpu, uint64_t q) {
  return answer(gpu, [&](uint64_t* a, const uint64_t* b) { return lux_poly_mul(gpu, a, b, a, kSize, q); });
}

// The answers come from the definitions, with Python's integers.
const Registered<Check> registered{[](std::vector<Check>& checks) {
  checks.push_back({"word ntt", [](LuxGPU* gpu) {
                      return transform(gpu, 12289) == 0xF1713B7A05F785D6 &&
                             transform(gpu, kPrime60) == 0x2CCAB67A4FB5F978 &&
                             transform(gpu, kGoldilocks) == 0xBE945C51E81ACADF;
                    }});
  checks.push_back({"ring product", [](LuxGPU* gpu) {
                      return product(gpu, kPrime60) == 0x2EAEB196F1610881 &&
                             product(gpu, 0) == 0x224E8DD6D4A6B824;
                    }});
}};

}  // namespace
}  // namespace lux::cli
