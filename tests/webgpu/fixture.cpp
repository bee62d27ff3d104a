#include "fixture.hpp"

#include "support/vectors.hpp"

namespace lux {

const LuxHostServices& host() {
  static const LuxHostServices services{sizeof services, LUX_BACKEND_ABI, [](const char*) {},
                                        [] { return size_t{1}; }, nullptr};
  return services;
}

namespace webgpu {
extern const LuxBackend this_backend = LUX_BACKEND_DAWN;
}

namespace test {

void Shaders::SetUp() {
  try {
    device = &Device::get(0);
  } catch (const Error& error) {
    LUX_SKIP_WITHOUT("lavapipe", error.what());
  }
}

std::vector<uint64_t> Shaders::awkward_words(size_t count) {
  Random random(1);
  std::vector<uint64_t> words(count);
  for (uint64_t& word : words) {
    const uint64_t kind = random() % 3, near_power = (uint64_t{1} << random() % 64) + random() % 3 - 1;
    const uint64_t any = random(), size = kind == 0 ? any : kind == 1 ? near_power : any >> random() % 64;
    word = random() % 2 == 0 ? size : 0 - size;
  }
  return words;
}

}  // namespace test
}  // namespace lux
