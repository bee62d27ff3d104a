#include "bench/msm_terms.hpp"

#include <algorithm>

#include "backends/groups.hpp"
#include "backends/point_layout.hpp"
#include "math/curve/xyzz.hpp"

namespace lux::cli {
namespace {

using Scalar = std::array<uint64_t, 4>;
using Logarithm = std::array<uint64_t, 6>;  // of a whole sum, and not reduced

constexpr size_t kDistinctPoints = size_t{1} << 16;
constexpr size_t kSteps = 40;  // the points are a walk in steps of 2^i G, so a logarithm is below 2^56

// SplitMix64, which is several times faster than std::mt19937_64.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t operator()() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

 private:
  uint64_t state_;
};

std::vector<Scalar> make_scalars(const Scalar& order, size_t count, Witness witness) {
  Random random(count);
  const auto uniform = [&] {
    uint64_t top = order[3];
    while (top >= order[3]) top = random() >> std::countl_zero(order[3]);
    return Scalar{random(), random(), random(), top};
  };
  std::vector<Scalar> scalars(count, uniform());
  if (witness == Witness::kEqual) return scalars;
  for (Scalar& k : scalars) {
    const uint64_t tenth = witness == Witness::kSkewed ? random() % 10 : 9;
    k = tenth == 9 ? uniform() : Scalar{tenth == 8 ? random() % 256 : tenth % 2};
  }
  return scalars;
}

Logarithm logarithm_of_sum(const Scalar* scalars, size_t count, const std::vector<uint64_t>& logarithms) {
  Logarithm sum{};
  for (size_t i = 0; i < count; ++i) {
    unsigned __int128 carry = 0;
    for (size_t j = 0; j < sum.size(); ++j, carry >>= 64) {
      if (j < scalars[i].size())
        carry += static_cast<unsigned __int128>(scalars[i][j]) * logarithms[i % kDistinctPoints];
      sum[j] = static_cast<uint64_t>(carry += sum[j]);
    }
  }
  return sum;
}

template <class Curve>
class Walk {
 public:
  static constexpr size_t kPointBytes = kIsEdwards<Curve> ? 32 : sizeof(StoredPoint<Curve, uint64_t>) + 8;

  // Gives the points' logarithms.
  std::vector<uint64_t> write_points(uint8_t* bytes, size_t count) const {
    std::vector<Affine> steps{generator_};
    while (steps.size() < kSteps) steps.push_back(to_affine_var(math::twice<Curve>(to_xyzz(steps.back()))));
    Random random(0);
    std::vector<uint64_t> logarithms;
    math::Xyzz<F> position{};
    for (uint64_t logarithm = 0; logarithms.size() < count; bytes += kPointBytes) {
      const size_t step = random() % kSteps;
      math::add_var<Curve>(position, steps[step]);
      logarithms.push_back(logarithm += uint64_t{1} << step);
      if constexpr (kIsEdwards<Curve>) {
        write_result<Curve>(bytes, to_affine_var(position));
      } else {
        store(bytes, to_affine_var(position));
      }
    }
    return logarithms;
  }

  void write_multiple(uint8_t* bytes, const Logarithm& k) const { write_result<Curve>(bytes, multiple(k)); }

 private:
  using F = math::StoredField<Curve, uint64_t>;
  using Affine = math::Affine<F>;

  static Affine generator() {
    if constexpr (kIsEdwards<Curve>) {
      constexpr uint64_t kSixes = 0x6666666666666666;
      uint64_t valid = 0;
      return math::edwards::decode_var<F>({kSixes - 14, kSixes, kSixes, kSixes}, valid);  // y = 4 / 5
    } else {
      return {F::template constant<Curve::kGeneratorX>(), F::template constant<Curve::kGeneratorY>()};
    }
  }

  Affine multiple(const Logarithm& k) const {
    math::Xyzz<F> sum{};
    for (size_t bit = 64 * k.size(); bit-- > 0;) {
      sum = math::twice<Curve>(sum);
      if ((k[bit / 64] >> bit % 64 & 1) != 0) math::add_var<Curve>(sum, generator_);
    }
    return to_affine_var(sum);
  }

  Affine generator_ = generator();
};

}  // namespace

MsmTerms::MsmTerms(LuxGroup group, size_t count, size_t batch, Witness witness) {
  with_curve(group, [&]<class Curve>(Curve) {
    const Walk<Curve> walk;
    const size_t distinct = std::min(count, kDistinctPoints), size = count * walk.kPointBytes;
    std::vector<uint8_t> period(distinct * walk.kPointBytes);
    const std::vector<uint64_t> logarithms = walk.write_points(period.data(), distinct);
    points.reserve(size);
    while (points.size() < size) {
      points.insert(points.end(), period.data(),
                    period.data() + std::min(period.size(), size - points.size()));
    }

    scalars = make_scalars(math::limbs_of<uint64_t, 4, Curve::Scalar::kModulus>(), count * batch, witness);
    expected.resize(batch * kResultBytes<Curve>);
    for (size_t b = 0; b < batch; ++b) {
      walk.write_multiple(&expected[b * kResultBytes<Curve>],
                          logarithm_of_sum(&scalars[b * count], count, logarithms));
    }
  });
}

}  // namespace lux::cli
