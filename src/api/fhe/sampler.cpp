#include "api/fhe/sampler.hpp"

#include "math/fhe/keystream.hpp"
#include "math/fhe/noise.hpp"
#include "os/os.hpp"

namespace lux::core {

Sampler::Sampler() : seed_(math::fhe::kKeystreamKeyWords) {
  os::fill_random(seed_.data(), seed_.size() * sizeof seed_[0]);
}

void Sampler::uniform(std::span<uint64_t> words) { math::fhe::keystream(seed_.data(), counter_, words); }

void Sampler::add_noise(const LuxFheNoise& noise, std::span<uint64_t> words) {
  const bool normal = noise.distribution == LUX_FHE_GAUSSIAN;
  draws_.resize(words.size() * (normal ? 2 : 1));
  uniform(draws_);
  if (normal) {
    const math::fhe::Gaussian gaussian(noise.bits);
    for (size_t i = 0; i < words.size(); ++i) words[i] += gaussian(draws_[2 * i], draws_[2 * i + 1]);
  } else {
    const auto bits = static_cast<uint32_t>(noise.bits);
    for (size_t i = 0; i < words.size(); ++i) words[i] += math::fhe::t_uniform(draws_[i], bits);
  }
}

}  // namespace lux::core
