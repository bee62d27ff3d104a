// Softmax, the norms and quantisation.
#include "backends/webgpu/tensor/normalize.hpp"

#include "backends/webgpu/tensor/functions.hpp"
#include "math/tensor/int8.hpp"

namespace lux::webgpu::tensor {

// The greatest value, and the sum of e^(value - top). A NaN reaches the sum.
struct Peak {
  float top, sum;

  static Peak none() { return {std::numeric_limits<float>::lowest(), 0}; }
  static Peak merge(const Peak& a, const Peak& b) {
    const float top = wgsl_max(a.top, b.top);
    return {top, a.sum * rough_exponential(a.top - top) + b.sum * rough_exponential(b.top - top)};
  }
};

template <class View>
struct Softmax {
  static constexpr uint32_t kWidth = View::kWidth;
  using Summary = Peak;
  using Held = typename Share<kWidth>::template Held<float>;

  View in, out;
  Scoring scoring;
  bool logarithmic;

  Held read(const Share<kWidth>& share) const {
    const Held held = share.read(in);
    if (kWidth > 4 || scoring.queries == 0) return held;  // Attention's products are float32.
    const int32_t seen =
        static_cast<int32_t>((share.line + scoring.first_row) % scoring.queries) + scoring.visible;
    return tabulate<Share<kWidth>::kSlots>([&](uint32_t slot) {
      return tabulate<kWidth>([&](uint32_t i) {
        const bool is_seen = static_cast<int32_t>(share.column(slot) + i) < seen;
        return is_seen ? held[slot][i] * scoring.scale : float_of(exact::kSign | exact::kInfinity);
      });
    });
  }

  static Peak summarize(const Share<kWidth>& share, const Held& held) {
    const float top = share.fold(held, Peak::none().top, std::identity{}, wgsl_max);
    return {top, share.fold(held, 0.0F, [&](float x) { return rough_exponential(x - top); }, std::plus{})};
  }

  void finish(const Share<kWidth>& share, const Held& held, const Peak& peak) const {
    const float shift = logarithmic ? logarithm(peak.sum) : 0, factor = 1 / peak.sum;
    share.each([&](uint32_t slot) {
      store(out, share.index(slot), mapped(held[slot], [&](float x) {
              const float gap = x - peak.top;
              return logarithmic ? gap - shift : rough_exponential(gap) * factor;
            }));
    });
  }
};

// The mean is base + offset, which keeps the digits that a float loses beside a large one. `squares` sums the
// squares of the distances from it.
struct alignas(16) Moments {
  float count, base, offset, squares;

  static Moments none() { return {}; }
  static Moments merge(const Moments& a, const Moments& b) {
    if (b.count == 0) return a;
    if (a.count == 0) return b;
    const float count = a.count + b.count, gap = (b.base - a.base) + (b.offset - a.offset);
    const float step = gap * (b.count / count), offset = a.offset + step;
    // Without its last bit, since a driver may take (x + y) - x for y.
    const float base = float_of(bits_of(a.base + offset) & ~1U);
    return {count, base, (a.base - base) + offset, a.squares + b.squares + gap * step * a.count};
  }
};

template <class View>
struct Norm {
  static constexpr uint32_t kWidth = View::kWidth;
  using Summary = Moments;
  using Held = typename Share<kWidth>::template Held<float>;

  View in, gamma, beta, out;
  float eps;
  bool centred;

  Held read(const Share<kWidth>& share) const { return share.read(in); }

  Moments summarize(const Share<kWidth>& share, const Held& held) const {
    const auto total = [&](const auto& term) { return share.fold(held, 0.0F, term, std::plus{}); };
    float count = 0;
    share.each([&](uint32_t) { count += kWidth; });
    if (!centred) return {count, 0, 0, total([](float x) { return x * x; })};
    const float inverse = 1 / wgsl_max(count, 1), base = total(std::identity{}) * inverse;
    const float rest = total([&](float x) { return x - base; }), offset = rest * inverse;
    return {count, base, offset, total([&](float x) { return (x - base) * (x - base); }) - rest * offset};
  }

  void finish(const Share<kWidth>& share, const Held& held, const Moments& moments) const {
    const float variance = moments.squares < 0 ? 0 : moments.squares / moments.count;
    const float factor = 1 / __builtin_sqrtf(variance + eps);
    share.each([&](uint32_t slot) {
      auto y = mapped(held[slot], [&](float x) { return (x - moments.base - moments.offset) * factor; });
      const auto include = [&](const View& row, const auto& how) {
        if (row.data == nullptr) return;
        const auto parameters = load(row, share.column(slot));
        y = tabulate<kWidth>([&](uint32_t i) { return how(y[i], parameters[i]); });
      };
      include(gamma, std::multiplies{});
      include(beta, std::plus{});
      store(out, share.index(slot), y);
    });
  }
};

// Magnitudes are ordered as their bits are, with NaN on top.
struct Largest {
  uint32_t bits;

  static Largest none() { return {}; }
  static Largest merge(const Largest& a, const Largest& b) { return {std::max(a.bits, b.bits)}; }
};

template <class View>
struct Quantize {
  static constexpr uint32_t kWidth = View::kWidth;
  using Summary = Largest;
  using Held = typename Share<kWidth>::template Held<float>;
  using Levels = Packed<int8_t, kWidth>;

  View in;
  Levels out;
  Packed<float, 1> scales;

  Held read(const Share<kWidth>& share) const { return share.read(in); }

  static Largest summarize(const Share<kWidth>& share, const Held& held) {
    return share.fold(
        held, Largest::none(), [](float x) { return Largest{exact::magnitude(x)}; }, Largest::merge);
  }

  static int8_t exact_level(float x, float scale) {
    if (exact::magnitude(scale) >= exact::kInfinity) return 0;
    const float size = float_of(exact::magnitude(exact::divide(x, scale)));
    const int level = std::min(static_cast<int>(size + math::kBelowHalf), math::kInt8Limit);
    return static_cast<int8_t>(exact::sign_of(x) != 0 ? -level : level);
  }

  // A product with the inverse decides the level, unless it is near a tie or the scale is extreme.
  void finish(const Share<kWidth>& share, const Held& held, const Largest& largest) const {
    constexpr float kSafeDistance = 0.5F - 0x1p-13F;
    const float scale = math::int8_scale(float_of(largest.bits)), inverse = 1 / scale;
    const bool usual = is_usual_scale(scale);
    if (share.leads()) store(scales, share.line, {scale});
    uint32_t doubtful = 0;  // a bit for each value
    std::array<typename Levels::Raw, Share<kWidth>::kSlots> levels{};
    share.each([&](uint32_t slot) {
      levels[slot] = out.encode(tabulate<kWidth>([&](uint32_t i) {
        const float quotient = held[slot][i] * inverse, level = __builtin_rintf(quotient);
        const bool is_safe =
            usual && exact::magnitude(quotient - level) < std::bit_cast<uint32_t>(kSafeDistance);
        doubtful |= is_safe ? 0 : 1U << (slot * kWidth + i);
        return static_cast<int8_t>(level);
      }));
    });
    for (; doubtful != 0; doubtful &= doubtful - 1) {
      const uint32_t which = std::countr_zero(doubtful), slot = which / kWidth, i = which % kWidth;
      const uint32_t level = static_cast<uint8_t>(exact_level(in.element(share.index(slot) + i), scale));
      constexpr uint32_t kWords = (kWidth + 3) / 4;
      LUX_UNROLL
      for (uint32_t at = 0; at < Share<kWidth>::kSlots * kWords; ++at) {
        uint32_t& word = levels[at / kWords].words[at % kWords];
        word = at == slot * kWords + i / 4 ? (word & ~(0xFFU << i % 4 * 8)) | level << i % 4 * 8 : word;
      }
    }
    share.each([&](uint32_t slot) { out.put(share.index(slot), levels[slot]); });
  }
};

namespace {

using std::type_identity;

void run_softmax(Device& device, bool logarithmic, const Elements& in, const Elements& out, LuxAxis axis,
                 const Scoring& scoring) {
  if (needs_slabs(device, in, axis)) {
    return for_slabs(device, in, axis, [&](const Slab& slab) {
      run_softmax(device, logarithmic, slab.elements, slab.elements, slab.axis, scoring);
      copy_box(device, slab.back, slab.elements, out + slab.first_element);
    });
  }
  with_float_view(in.dtype, suits_wide(axis, in.width(), {in, out}), [&]<class View>(type_identity<View>) {
    normalize(device, axis, [&](const Stretch& at) {
      const Scoring here{scoring.scale, scoring.queries, scoring.first_row + static_cast<uint32_t>(at.line),
                         scoring.visible - static_cast<int32_t>(at.column)};
      return Softmax<View>{at.view<View>(device, in), at.view<View>(device, out), here, logarithmic};
    });
  });
}

}  // namespace

void softmax(Device& device, bool logarithm, LuxDtype dtype, const void* in, void* out, LuxAxis axis) {
  run_softmax(device, logarithm, {in, dtype}, {out, dtype}, axis, {});
}

void attention_weights(Device& device, const Elements& products, int64_t rows, int64_t keys,
                       const Scoring& scoring) {
  run_softmax(device, false, products, products, {rows, keys, 1}, scoring);
}

void norm(Device& device, LuxNorm kind, LuxDtype dtype, const void* source, const void* scale,
          const void* shift, void* result, int64_t rows, int64_t length, float eps) {
  const Elements in(source, dtype), gamma(scale, dtype), beta(shift, dtype), out(result, dtype);
  const LuxAxis axis{rows, length, 1};
  with_float_view(dtype, suits_wide(axis, in.width(), {in, gamma, beta, out}),
                  [&]<class View>(type_identity<View>) {
                    normalize(device, axis, [&](const Stretch& at) {
                      const auto row = [&](const Elements& one) {
                        return one.view<View>(device, at.column, at.lines.length);
                      };
                      return Norm<View>{at.view<View>(device, in),  row(gamma), row(beta),
                                        at.view<View>(device, out), eps,        kind == LUX_NORM_LAYER};
                    });
                  });
}

void add_rms_norm(Device& device, LuxDtype dtype, const void* in, const void* residual, const void* gamma,
                  void* sum, void* out, int64_t rows, int64_t length, float eps) {
  const LuxBroadcast alike{{1, {rows * length}}, {1}, {1}};
  binary(device, LUX_BINARY_ADD, dtype, in, residual, sum, &alike);
  norm(device, LUX_NORM_RMS, dtype, sum, gamma, nullptr, out, rows, length, eps);
}

void quantize_int8(Device& device, LuxDtype dtype, const void* source, int8_t* levels, float* scale,
                   int64_t rows, int64_t length) {
  const Elements in(source, dtype), out(levels, LUX_INT8), scales(scale, LUX_FLOAT32);
  const LuxAxis axis{rows, length, 1};
  with_float_view(dtype, suits_wide(axis, in.width(), {in, out}), [&]<class View>(type_identity<View>) {
    normalize(device, axis, [&](const Stretch& at) {
      return Quantize<View>{at.view<View>(device, in), at.view<typename Quantize<View>::Levels>(device, out),
                            scales.view<Packed<float, 1>>(device, at.line, at.line_count)};
    });
  });
}

}  // namespace lux::webgpu::tensor
