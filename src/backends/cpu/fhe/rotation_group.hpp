// One thread's blind rotations. The ciphertexts take each step in turn, so one read of the key serves them
// all.
#pragma once

#include "backends/cpu/fhe/rotation_fft.hpp"
#include "backends/cpu/fhe/rotation_key.hpp"
#include "backends/cpu/fhe/rotation_words.hpp"
#include "common/float_mode.hpp"
#include "common/host.hpp"

namespace lux::cpu::LUX_LEVEL {

// The transforms of one external product. Block by block, its products take the place of its rows of digits.
class ExternalProduct {
 public:
  ExternalProduct(const KeyLayout& key, const FoldedFft& fft)
      : key_(key),
        fft_(fft),
        slots_(std::max(key.rows, key.products) * key.N),
        spectra_(key.rows * kBlockDoubles) {}

  // The next `count` products fetch the key of step `i` between them.
  void look_ahead(size_t i, size_t count) {
    constexpr size_t kCacheLine = 64;
    const size_t strides = count * (key_.rows + key_.products) * fft_.strides();
    ahead_ = {reinterpret_cast<uintptr_t>(key_.step(i)),
              std::min(kCacheLine, divide_up(key_.step_doubles * sizeof(double), strides))};
  }

  LUX_OUTLINE void set_digits(size_t row, const int32_t* digits) {
    const auto coefficients = [digits](size_t j) LUX_INLINE_LAMBDA {
      return Reals(hn::PromoteTo(Reals::Tag{}, Lanes<int32_t, kWidth>::load(digits + j).v));
    };
    fft_.forward(coefficients, &slots_[row * key_.N], ahead_);
  }

  // By the key of step `i`.
  LUX_OUTLINE void multiply(size_t i) {
    Lookahead ahead = ahead_;
    const double* factors = key_.step(i);
    const size_t N = key_.N, rows = key_.rows, products = key_.products;
    double *spectra = spectra_.data(), *slots = slots_.data();
    for (size_t block = 0; block < key_.blocks; ++block, slots += kBlockDoubles) {
      const Leaves leaves = fft_.leaves(block);
      for (size_t r = 0; r < rows; ++r) leaves.forward(slots + r * N, spectra + r * kBlockDoubles, ahead);
      for (size_t p = 0; p < products; ++p, factors += rows * kBlockDoubles) {
        leaves.inverse(spectra, factors, rows, slots + p * N, ahead);
      }
    }
    ahead_ = ahead;
  }

  // Finishes a product, once, and gives its folded coefficients.
  const double* take(size_t product) {
    double* slot = &slots_[product * key_.N];
    fft_.inverse(slot, ahead_);
    return slot;
  }

 private:
  const KeyLayout& key_;
  const FoldedFft& fft_;
  Scratch<double> slots_, spectra_;
  Lookahead ahead_;
};

template <class Word>
class RotatingGroup {
 public:
  RotatingGroup(const KeyLayout& key, const FoldedFft& fft, size_t count)
      : key_(key),
        count_(count),
        pitch_(key.N + RotatingPolynomial<Word>::kSpare),
        gadget_(key.levels, key.base_log),
        words_(count * key.components * pitch_),
        digits_(key.N),
        product_(key, fft) {}

  // As LuxRotationOps::rotate.
  void rotate(const uint32_t* rotations, uint64_t* accumulators) {
    const DefaultFloatMode mode;
    const size_t polynomials = count_ * key_.components;
    for (size_t p = 0; p < polynomials; ++p) polynomial(p).read(accumulators + p * key_.N);
    for (size_t i = 0; i < key_.n; ++i) {
      product_.look_ahead(i + 1, count_);
      for (size_t item = 0; item < count_; ++item)
        step(i, item * key_.components, rotations[item * key_.n + i]);
    }
    for (size_t p = 0; p < polynomials; ++p) polynomial(p).write(accumulators + p * key_.N);
  }

 private:
  RotatingPolynomial<Word> polynomial(size_t index) const { return {&words_[index * pitch_], key_.N}; }

  // On the accumulator whose polynomials start at `first`.
  void step(size_t i, size_t first, size_t rotation) {
    for (size_t c = 0; c < key_.components; ++c) {
      for (uint32_t level = 0; level < key_.levels; ++level) {
        polynomial(first + c).digits(rotation, gadget_, level, key_.base_log, digits_.data());
        product_.set_digits(c * key_.levels + level, digits_.data());
      }
    }
    product_.multiply(i);
    for (size_t c = 0; c < key_.components; ++c) {
      for (uint32_t limb = 0; limb < key_.limbs.count; ++limb) {
        const double* values = product_.take(c * key_.limbs.count + limb);
        if (sizeof(Word) == sizeof(uint64_t) && key_.exact) {
          polynomial(first + c).add_integers(values, static_cast<int>(limb * key_.limbs.bits));
        } else {
          polynomial(first + c).add_fractions(values);
        }
      }
    }
  }

  const KeyLayout& key_;
  size_t count_, pitch_;
  math::fhe::WordGadget<Word> gadget_;
  Scratch<Word> words_;
  Scratch<int32_t> digits_;
  ExternalProduct product_;
};

}  // namespace lux::cpu::LUX_LEVEL
