// Blind rotation on a resident key.
#include <cmath>

#include "backends/cpu/fhe/rotation_group.hpp"
#include "backends/entry.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

void plan(LuxQueue*, LuxRotationKey* key) {
  constexpr size_t kMostRows = 1024;
  const uint64_t rows = (uint64_t{key->k} + 1) * key->levels;
  key->data.size = 0;
  if (key->N < FoldedFft::kLeastDegree || key->N > FoldedFft::kMostDegree || rows > kMostRows) return;
  // A sum of digits times halves of the modulus must stay below 2^51 moduli.
  if (key->base_log > kDigitBits || (rows * key->N << key->base_log) > uint64_t{1} << 52) return;
  const KeyLayout layout{*key};
  size_t doubles = 0;
  if (layout.limbs.count == 0 || __builtin_mul_overflow(layout.step_doubles, key->n, &doubles)) return;
  if (doubles < SIZE_MAX / 16) key->data.size = (4 * size_t{key->N} + doubles) * sizeof(double);
}

// All but the first eighth of the circle follow by symmetry.
void write_roots(size_t N, Root* roots) {
  for (size_t j = 0; j <= N / 4; ++j) roots[j] = math::fhe::unit_root(j, 2 * N);
  for (size_t j = N / 4 + 1; j < N / 2; ++j) roots[j] = roots[N / 2 - j].conjugate().times_i();
  for (size_t j = N / 2; j < 2 * N; ++j) roots[j] = roots[j - N / 2].times_i();
}

void fill(LuxQueue*, const LuxRotationKey* given, LuxBuffer words) {
  const DefaultFloatMode caller_mode;
  const KeyLayout key{*given};
  const size_t N = key.N, polynomials = key.rows * key.components;
  write_roots(N, key.roots());
  const FoldedFft fft(N, key.roots());
  // Digits and limbs are both converted from the top of a word. The scale undoes that, and the inverse's
  // gain. FFT mode counts in moduli.
  const int spare_bits = static_cast<int>(64 - key.limbs.bits);
  const int exponent = -static_cast<int>(kDigitBits - key.base_log) - (key.exact ? spare_bits : 64);
  const Reals scale(std::ldexp(2.0 / key.N, exponent));
  parallel_ranges(key.n * polynomials, 16, [&](size_t begin, size_t end) {
    const DefaultFloatMode mode;
    const Scratch<double> data(N);
    Lookahead idle{reinterpret_cast<uintptr_t>(data.data())};
    for (size_t index = begin; index < end; ++index) {
      const uint64_t* polynomial = static_cast<const uint64_t*>(words.data) + index * N;
      const size_t component = index % key.components, row = index / key.components % key.rows;
      for (uint32_t l = 0; l < key.limbs.count; ++l) {
        const Lanes<uint64_t> offset(key.limbs.offset(l));
        const auto limbs = [=, below = static_cast<int>(l * key.limbs.bits)](size_t j) LUX_INLINE_LAMBDA {
          const auto limb = hn::ShiftRightSame((Lanes<uint64_t>::load(polynomial + j) + offset).v, below);
          const auto on_top = hn::BitCast(Lanes<int64_t>::Tag{}, hn::ShiftLeftSame(limb, spare_bits));
          return Reals(hn::ConvertTo(Reals::Tag{}, on_top)) * scale;
        };
        fft.forward(limbs, data.data(), idle);
        for (size_t block = 0; block < key.blocks; ++block) {
          const size_t place = (block * key.products + component * key.limbs.count + l) * key.rows + row;
          fft.leaves(block).forward(&data[block * kBlockDoubles],
                                    key.step(index / polynomials) + place * kBlockDoubles, idle);
        }
      }
    }
  });
}

void rotate(LuxQueue*, const LuxRotationKey* given, LuxBuffer rotations, LuxBuffer accumulators,
            size_t count) {
  constexpr size_t kMostGroup = 16, kLeastGroup = 4, kGroupBytes = size_t{256} << 10;
  const KeyLayout key{*given};
  const FoldedFft fft(key.N, key.roots());
  // Rounding to such digits adds far more noise than dropping the low half of each word does.
  const bool narrow = !key.exact && key.levels * key.base_log <= 24;
  const size_t words = key.components * key.N;
  const size_t group = std::clamp(kGroupBytes / (words * (narrow ? 4 : 8)), kLeastGroup, kMostGroup);
  const size_t groups = std::min(count, round_up(divide_up(count, group), thread_count()));
  parallel_for(groups, [&](size_t g) {
    const size_t first = g * (count / groups) + std::min(g, count % groups);
    const size_t size = count / groups + (g < count % groups ? 1 : 0);
    const uint32_t* masks = static_cast<const uint32_t*>(rotations.data) + first * key.n;
    uint64_t* polynomials = static_cast<uint64_t*>(accumulators.data) + first * words;
    if (narrow) return RotatingGroup<uint32_t>(key, fft, size).rotate(masks, polynomials);
    RotatingGroup<uint64_t>(key, fft, size).rotate(masks, polynomials);
  });
}

}  // namespace

extern constinit const LuxRotationOps rotation_ops{
    .plan = entry<plan>,
    .fill = entry<fill>,
    .rotate = entry<rotate>,
};

}  // namespace lux::cpu::LUX_LEVEL
