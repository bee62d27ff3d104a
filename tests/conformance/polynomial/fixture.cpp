#include "conformance/polynomial/fixture.hpp"

#include <algorithm>

namespace lux::test {
namespace {

constexpr size_t kGuard = 256;
constexpr uint8_t kMark = 0xA5;

void succeed(LuxGPU* gpu, LuxError status) {
  if (status != LUX_OK) throw std::runtime_error(lux_gpu_error(gpu));
}

}  // namespace

LUX_ON_EVERY_TARGET(Polynomials);

testing::AssertionResult same(const Array& got, const Array& expected) {
  if (got.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  const auto [wrong, right] = std::ranges::mismatch(got, expected);
  if (wrong == got.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "element " << wrong - got.begin() << " of " << got.size() << " is "
                                     << number(*wrong) << ", not " << number(*right);
}

std::ostream& operator<<(std::ostream& out, const Place& place) {
  return out << " memory " << place.memory << '+' << place.offset;
}

Placed::Placed(LuxGPU* gpu, Place place, const Array& array) : gpu_(gpu) {
  const Bytes marks(kGuard + place.offset, kMark);
  const size_t size = host(array).size, total = size + 2 * marks.size();
  if (place.memory == LUX_MEMORY_HOST) {
    host_.resize(total);
    whole_ = lux_host_buffer(host_.data(), total);
  } else {
    succeed(gpu, lux_buffer_alloc(gpu, place.memory, total, &whole_));
  }
  buffer = lux_buffer_slice(whole_, marks.size(), size);
  succeed(gpu, lux_buffer_copy(gpu, buffer, host(array), nullptr));
  for (const size_t at : {size_t{0}, marks.size() + size}) {
    succeed(gpu, lux_buffer_copy(gpu, lux_buffer_slice(whole_, at, marks.size()),
                                 lux_host_buffer(marks.data(), marks.size()), nullptr));
  }
}

Array Placed::read(LuxStream* stream) const {
  Array array(buffer.size / sizeof(Scalar));
  succeed(gpu_, lux_buffer_copy(gpu_, host(array), buffer, stream));
  Bytes marks((whole_.size - buffer.size) / 2);
  for (const size_t at : {size_t{0}, marks.size() + buffer.size}) {
    succeed(gpu_, lux_buffer_copy(gpu_, lux_host_buffer(marks.data(), marks.size()),
                                  lux_buffer_slice(whole_, at, marks.size()), stream));
    EXPECT_EQ(marks, Bytes(marks.size(), kMark)) << "a guard was overwritten";
  }
  return array;
}

Plan Polynomials::plan(const LuxNttOptions& options) {
  LuxNttPlan* made = nullptr;
  succeed(gpu, lux_ntt_plan_create(gpu, &options, &made));
  return {made, lux_ntt_plan_destroy};
}

Array Polynomials::transformed(const LuxNttOptions& options, const Array& input, bool in_place) {
  const Placed from(gpu, kDevice, input), other(gpu, kDevice, Array(in_place ? 0 : input.size()));
  const Placed& to = in_place ? from : other;
  succeed(gpu,
          lux_ntt(gpu, plan(options).get(), from.buffer, input.size() / options.size, to.buffer, nullptr));
  if (!in_place) {
    EXPECT_TRUE(same(from.read(), input)) << "the input changed";
  }
  return to.read();
}

}  // namespace lux::test
