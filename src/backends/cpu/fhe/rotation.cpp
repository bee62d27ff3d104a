// Blind rotation on a resident key. The key holds the 2N-th roots of unity, and then, for each of the n
// steps, its spectra as [block][component][limb][row]: the order in which a step reads them.
#include <lux/gpu/plugin/fhe_keys.h>

#include <cmath>

#include "backends/cpu/fhe/rotation_fft.hpp"
#include "backends/cpu/fhe/rotation_words.hpp"
#include "backends/entry.hpp"
#include "common/float_mode.hpp"
#include "math/fhe/limbs.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

using math::fhe::KeyLimbs;

struct KeyLayout : LuxRotationKey {
  size_t components = size_t{k} + 1, rows = components * levels, blocks = N / kBlockDoubles;
  KeyLimbs limbs = exact ? math::fhe::exact_limbs(N, rows, base_log) : math::fhe::kWholeWords;
  size_t products = components * limbs.count, step_doubles = products * rows * N;

  Root* roots() const { return static_cast<Root*>(data.data); }
  double* step(size_t i) const { return static_cast<double*>(data.data) + 4 * size_t{N} + i * step_doubles; }
};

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

void fill(LuxQueue*, const LuxRotationKey* given, LuxBuffer words) {
  const DefaultFloatMode caller_mode;
  const KeyLayout key{*given};
  const size_t N = key.N, polynomials = key.rows * key.components;
  for (size_t j = 0; j < 2 * N; ++j) {
    key.roots()[j] = j < N / 2 ? math::fhe::unit_root(j, 2 * N) : key.roots()[j - N / 2].times_i();
  }
  const FoldedFft fft(N, key.roots());
  // It undoes the digits' place and the inverse's gain. FFT mode counts in moduli.
  const int exponent = static_cast<int>(key.base_log) - int{kDigitBits} - (key.exact ? 0 : 64);
  const Reals scale(std::ldexp(2.0 / key.N, exponent));
  parallel_ranges(key.n * polynomials, 16, [&](size_t begin, size_t end) {
    const DefaultFloatMode mode;
    const Scratch<double> limb(N), data(N);
    Lookahead idle{reinterpret_cast<uintptr_t>(data.data())};
    for (size_t index = begin; index < end; ++index) {
      const uint64_t* polynomial = static_cast<const uint64_t*>(words.data) + index * N;
      const size_t component = index % key.components, row = index / key.components % key.rows;
      for (uint32_t l = 0; l < key.limbs.count; ++l) {
        for (size_t j = 0; j < N; ++j) limb[j] = static_cast<double>(key.limbs.limb(polynomial[j], l));
        fft.forward([&](size_t j) { return Reals::load(&limb[j]) * scale; }, data.data(), idle);
        for (size_t block = 0; block < key.blocks; ++block) {
          const size_t place = (block * key.products + component * key.limbs.count + l) * key.rows + row;
          fft.leaves(block).forward(&data[block * kBlockDoubles],
                                    key.step(index / polynomials) + place * kBlockDoubles, idle);
        }
      }
    }
  });
}

// One thread's external products.
class Multiplier {
 public:
  Multiplier(const KeyLayout& key, const FoldedFft& fft)
      : key_(key),
        fft_(fft),
        digits_(key.N),
        polynomials_(std::max(key.rows, key.products) * key.N),
        spectra_(key.rows * kBlockDoubles) {}

  // The next `steps` steps fetch the key of step `i` between them.
  void look_ahead(size_t i, size_t steps) {
    constexpr size_t kCacheLine = 64;
    const size_t fetches = steps * (key_.rows + key_.products) * fft_.strides();
    ahead_ = {reinterpret_cast<uintptr_t>(key_.step(i)),
              std::min(kCacheLine, divide_up(key_.step_doubles * sizeof(double), fetches))};
  }

  // Step i, on the polynomials accumulator(0 .. k).
  template <class Word, class Accumulator>
  void step(size_t i, size_t rotation, const math::fhe::WordGadget<Word>& gadget,
            const Accumulator& accumulator) {
    for (size_t c = 0, row = 0; c < key_.components; ++c) {
      for (uint32_t level = 0; level < key_.levels; ++level) {
        accumulator(c).digits(rotation, gadget, level, key_.base_log, digits_.data());
        transform_digits(row++);
      }
    }
    multiply(key_.step(i));
    for (size_t c = 0, product = 0; c < key_.components; ++c) {
      for (uint32_t limb = 0; limb < key_.limbs.count; ++limb) {
        double* values = polynomial(product++);
        fft_.inverse(values, ahead_);
        if (sizeof(Word) == 8 && key_.exact) {
          accumulator(c).add_integers(values, static_cast<int>(limb * key_.limbs.bits));
        } else {
          accumulator(c).add_fractions(values);
        }
      }
    }
  }

 private:
  double* polynomial(size_t index) const { return &polynomials_[index * key_.N]; }

  LUX_OUTLINE void transform_digits(size_t row) {
    const auto digits = [from = digits_.data()](size_t j) LUX_INLINE_LAMBDA {
      return Reals(hn::PromoteTo(Reals::Tag{}, Lanes<int32_t, kWidth>::load(from + j).v));
    };
    fft_.forward(digits, polynomial(row), ahead_);
  }

  // Block by block, the products take the place of the rows.
  LUX_OUTLINE void multiply(const double* factors) {
    Lookahead ahead = ahead_;
    const size_t N = key_.N, rows = key_.rows, products = key_.products;
    double *spectra = spectra_.data(), *residues = polynomials_.data();
    for (size_t block = 0; block < key_.blocks; ++block, residues += kBlockDoubles) {
      const Leaves leaves = fft_.leaves(block);
      for (size_t row = 0; row < rows; ++row)
        leaves.forward(residues + row * N, spectra + row * kBlockDoubles, ahead);
      for (size_t product = 0; product < products; ++product, factors += rows * kBlockDoubles) {
        leaves.inverse(spectra, factors, rows, residues + product * N, ahead);
      }
    }
    ahead_ = ahead;
  }

  const KeyLayout& key_;
  const FoldedFft& fft_;
  Scratch<int32_t> digits_;
  Scratch<double> polynomials_, spectra_;
  Lookahead ahead_;
};

// The ciphertexts take each step in turn, so that one read of the key serves them all.
template <class Word>
void rotate_group(const KeyLayout& key, const FoldedFft& fft, const uint32_t* rotations,
                  uint64_t* accumulators, size_t count) {
  const DefaultFloatMode mode;
  const size_t pitch = key.N + RotatingPolynomial<Word>::kSpare, polynomials = count * key.components;
  const Scratch<Word> words(polynomials * pitch);
  const auto polynomial = [&](size_t index) {
    return RotatingPolynomial<Word>(&words[index * pitch], key.N);
  };
  const math::fhe::WordGadget<Word> gadget(key.levels, key.base_log);
  Multiplier multiplier(key, fft);
  for (size_t p = 0; p < polynomials; ++p) polynomial(p).read(accumulators + p * key.N);
  for (size_t i = 0; i < key.n; ++i) {
    multiplier.look_ahead(i + 1, count);
    for (size_t item = 0; item < count; ++item) {
      multiplier.step(i, rotations[item * key.n + i], gadget,
                      [&](size_t c) { return polynomial(item * key.components + c); });
    }
  }
  for (size_t p = 0; p < polynomials; ++p) polynomial(p).write(accumulators + p * key.N);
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
    (narrow ? rotate_group<uint32_t>
            : rotate_group<uint64_t>)(key, fft, static_cast<const uint32_t*>(rotations.data) + first * key.n,
                                      static_cast<uint64_t*>(accumulators.data) + first * words,
                                      count / groups + (g < count % groups ? 1 : 0));
  });
}

}  // namespace

extern constinit const LuxRotationOps rotation_ops{
    .plan = entry<plan>,
    .fill = entry<fill>,
    .rotate = entry<rotate>,
};

}  // namespace lux::cpu::LUX_LEVEL
