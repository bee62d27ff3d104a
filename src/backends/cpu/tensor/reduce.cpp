// A reduction is a tree of a fixed form: groups of elements are folded to one value each, and then groups of
// those. So a sum's error grows with the logarithm of its length, and no thread count changes the result.
#include <limits>
#include <mutex>

#include "backends/cpu/runtime/memory.hpp"
#include "backends/cpu/tensor/elements.hpp"
#include "backends/cpu/tensor/indexing.hpp"
#include "backends/cpu/tensor/kernels.hpp"

namespace lux::cpu::LUX_LEVEL {
namespace {

constexpr size_t kWays = 8;  // vectors that are folded side by side
constexpr size_t kPage = 4096;

template <LuxReduction Op, class T>
struct Folder {
  using V = Vector<T>;
  using Limits = std::numeric_limits<Wide<T>>;
  static constexpr bool kFloats = Limits::has_infinity;
  static constexpr size_t kStreams = kWays / 2, kRowGroup = kStreams * kPage / sizeof(T),
                          kColumnGroup = 8 * kWays;

  static LUX_INLINE V identity() {
    if (Op == LUX_REDUCE_MAX) return splat(kFloats ? -Limits::infinity() : Limits::min());
    if (Op == LUX_REDUCE_MIN) return splat(kFloats ? Limits::infinity() : Limits::max());
    return hn::Zero(Tag<T>{});
  }

  static LUX_INLINE V join(V a, V b) {
    if constexpr (Op == LUX_REDUCE_SUM) return a + b;
    const V extreme = Op == LUX_REDUCE_MAX ? at_least(a, b) : at_most(a, b);
    if constexpr (kFloats) return hn::IfThenElse(hn::IsNaN(b), b, extreme);
    return extreme;
  }

  // Joins term(First) to term(First + Count - 1), pairwise. The argument is a std::integral_constant.
  template <size_t Count, size_t First = 0>
  static LUX_INLINE V tree(const auto& term) {
    if constexpr (Count == 1) {
      return term(std::integral_constant<size_t, First>{});
    } else {
      const V first = tree<Count / 2, First>(term);
      return join(first, tree<Count / 2, First + Count / 2>(term));
    }
  }

  // From Count vectors to one, in which adjacent lanes, a Count-th of all, stand for each.
  template <size_t Count>
  static LUX_INLINE V side_by_side(const V* vectors) {
    if constexpr (Count == 1) {
      return *vectors;
    } else {
      const V low = side_by_side<Count / 2>(vectors), high = side_by_side<Count / 2>(vectors + Count / 2);
      return join(hn::ConcatEven(Tag<T>{}, high, low), hn::ConcatOdd(Tag<T>{}, high, low));
    }
  }

  static LUX_INLINE V term_at(const T* in, auto used) { return padded(load(in, used), used, identity()); }

  // Folds `count` adjacent elements, a multiple of kWays vectors, into one vector. On Intel a whole group is
  // read as several streams, a page apart, which the hardware prefetches side by side.
  [[gnu::noinline]] static V long_run(const T* in, size_t count) {
    constexpr size_t kPair = 2 * kLanes<T>, kStepsInARow = 16;
    const bool whole = count == kRowGroup && on_intel();
    const size_t gap = whole ? kRowGroup / kStreams : kPair, step = whole ? kPair : kStreams * kPair;
    const auto term = [&](size_t i, auto used) LUX_INLINE_LAMBDA { return load(in + i, used); };
    V total = identity();
    for (size_t left = count / (kStreams * kPair); left > 0;) {
      V part = identity();
      for (size_t steps = std::min(left, kStepsInARow); steps > 0; --steps, --left, in += step) {
        part = join(part, tree<kWays>([&](auto way) LUX_INLINE_LAMBDA {
                      return in_any_order<T, way % 2>(way / 2 * gap, term);
                    }));
      }
      total = join(total, part);
    }
    return total;
  }

  // The same for any count.
  static LUX_INLINE V run(const T* in, size_t count) {
    if (count < kLanes<T>) return term_at(in, Part{count});
    const size_t rest = count % (kWays * kLanes<T>);
    V total = count > rest ? long_run(in, count - rest) : identity();
    for_vectors<T>(rest, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
      total = join(total, term_at(in + count - rest + i, used));
    });
    return total;
  }

  // Folds the groups from `begin` to `end` of rows that have `length` elements.
  [[gnu::noinline]] static void rows(const T* in, Wide<T>* out, size_t length, size_t begin, size_t end) {
    const size_t groups = divide_up(length, kRowGroup);
    size_t first = begin % groups * kRowGroup;
    in += begin / groups * length + first;
    V totals[kLanes<T>];
    std::fill_n(totals, kLanes<T>, identity());
    for (size_t i = begin; i < end; i += kLanes<T>) {
      const size_t batch = std::min(kLanes<T>, end - i);
      LUX_NO_UNROLL
      for (size_t j = 0; j < batch; ++j) {
        const size_t count = std::min(kRowGroup, length - first);
        totals[j] = run(in, count);
        in += count;
        first = first + count == length ? 0 : first + count;
      }
      store(side_by_side<kLanes<T>>(totals), out + i, Part{batch});
    }
  }

  // Folds each of `width` columns over `count` rows, a few rows at a time so that memory is read in order.
  [[gnu::noinline]] static void columns(const T* in, size_t count, size_t stride, size_t width,
                                        Wide<T>* out) {
    const Prefetcher<512> prefetch_ahead;
    for (size_t row = 0; row < count; row += kWays, in += kWays * stride) {
      const size_t height = std::min(kWays, count - row);
      for_vectors<T>(width, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
        const auto term = [&](size_t way) LUX_INLINE_LAMBDA {
          prefetch_ahead(in + way * stride + i);
          return load(in + way * stride + i, used);
        };
        V total = height == kWays ? tree<kWays>(term) : term(0);
        LUX_NO_UNROLL
        for (size_t way = 1; way < height % kWays; ++way) total = join(total, term(way));
        store(row == 0 ? total : join(total, load(out + i, used)), out + i, used);
      });
    }
  }

  // The same for whole rows that are shorter than a vector. A stack of kLanes of them fills its vectors.
  static void narrow_columns(const T* in, size_t count, size_t width, Wide<T>* out) {
    const size_t stack = kLanes<T> * width, stacks = count / kLanes<T>, rest = count % kLanes<T>;
    alignas(kCacheLine) Wide<T> partial[2 * kLanes<T> * kLanes<T>];
    columns(in, stacks, stack, stack, partial);
    copy_elements(in + stacks * stack, partial + stack, rest * width);
    Folder<Op, Wide<T>>::columns(partial, kLanes<T> + rest, width, width, out);
  }

  static bool is_narrow(const Axis& axis) { return axis.inner < kLanes<T>; }
  static size_t group_size(const Axis& axis) {
    return axis.inner == 1 ? kRowGroup : is_narrow(axis) ? kColumnGroup * kLanes<T> : kColumnGroup;
  }

  // From [outer, length, inner] to [outer, groups, inner].
  [[gnu::noinline]] static void level(const T* in, Wide<T>* out, const Axis axis) {
    constexpr size_t kStrip = 4096;
    const size_t size = group_size(axis), groups = divide_up(axis.length, size);
    const size_t strips = divide_up(axis.inner, kStrip);
    const size_t grain = grain_of(std::min(size, axis.length) * std::min(axis.inner, kStrip));
    parallel_ranges(axis.outer * groups * strips, 2 * grain, [=](size_t begin, size_t end) {
      if (axis.inner == 1) return rows(in, out, axis.length, begin, end);
      for (size_t i = begin; i < end; ++i) {
        const size_t group = i / strips, column = i % strips * kStrip, first = group % groups * size;
        const size_t count = std::min(size, axis.length - first);
        const T* from = in + (group / groups * axis.length + first) * axis.inner + column;
        Wide<T>* to = out + group * axis.inner + column;
        if (is_narrow(axis) && count >= kColumnGroup) {
          narrow_columns(from, count, axis.inner, to);
        } else {
          columns(from, count, axis.inner, std::min(kStrip, axis.inner - column), to);
        }
      }
    });
  }

  [[gnu::noinline]] static void fold(const T* in, Wide<T>* out, Axis axis) {
    const size_t groups = divide_up(axis.length, group_size(axis));
    if (groups == 1) return level(in, out, axis);
    const Scratch<Wide<T>> partial(axis.outer * groups * axis.inner);
    level(in, partial.data(), axis);
    axis.length = groups;
    Folder<Op, Wide<T>>::fold(partial.data(), out, axis);
  }
};

// The result has the type Wide<T>.
template <class T>
void reduce_wide(LuxReduction op, const void* in, void* out, Axis axis) {
  const auto fold = [&]<LuxReduction Op, class U>(Folder<Op, U> folder) {
    folder.fold(static_cast<const U*>(in), static_cast<Wide<U>*>(out), axis);
  };
  if (op == LUX_REDUCE_MAX) return fold(Folder<LUX_REDUCE_MAX, T>{});
  if (op == LUX_REDUCE_MIN) return fold(Folder<LUX_REDUCE_MIN, T>{});
  fold(Folder<LUX_REDUCE_SUM, Signless<T>>{});
  if (op != LUX_REDUCE_MEAN) return;
  auto* means = static_cast<float*>(out);
  const Floats length = splat(static_cast<float>(axis.length));
  for_vectors<float>(axis.outer * axis.inner, [&](size_t i, auto used) LUX_INLINE_LAMBDA {
    store(load(means + i, used) / length, means + i, used);
  });
}

// The high and the low 32 bits are summed apart, in 64 bits, which kGrain terms cannot overflow.
template <class T>
__int128 exact_sum(const T* in, size_t count, size_t stride) {
  __int128 total = 0;
  for (size_t first = 0; first < count; first += kGrain) {
    int64_t high = 0, low = 0;
    for (size_t i = first; i < std::min(count, first + kGrain); ++i) {
      const T value = in[i * stride];
      if constexpr (sizeof(T) == 8) {
        high += value >> 32;
        low += value & 0xffffffff;
      } else {
        low += value;
      }
    }
    total += (static_cast<__int128>(high) << 32) + low;
  }
  return total;
}

template <class T>
void sum_without_wrapping(bool mean, const T* in, float* out, Axis axis) {
  for (size_t line = 0; line < axis.outer * axis.inner; ++line) {
    const T* first = in + line / axis.inner * axis.length * axis.inner + line % axis.inner;
    std::mutex mutex;
    __int128 total = 0;
    parallel_ranges(axis.length, kGrain, [&](size_t begin, size_t end) {
      const __int128 part = exact_sum(first + begin * axis.inner, end - begin, axis.inner);
      const std::scoped_lock lock(mutex);
      total += part;
    });
    out[line] = static_cast<float>(static_cast<double>(total) / static_cast<double>(mean ? axis.length : 1));
  }
}

}  // namespace

void reduce(LuxQueue* queue, LuxReduction op, LuxDtype from, LuxDtype to, const void* in, void* out,
            LuxAxis axis) {
  Types::numbers(from, [&]<class T>(std::type_identity<T>) {
    const LuxDtype wide = kIsHalf<T> ? LUX_FLOAT32 : from;
    if (to == wide) return reduce_wide<T>(op, in, out, Axis(axis));
    if constexpr (std::is_integral_v<T>) {
      if (op == LUX_REDUCE_SUM || op == LUX_REDUCE_MEAN) {
        return sum_without_wrapping(op == LUX_REDUCE_MEAN, static_cast<const T*>(in),
                                    static_cast<float*>(out), Axis(axis));
      }
    }
    const Scratch<Wide<T>> results(axis.outer * axis.inner);
    reduce_wide<T>(op, in, results.data(), Axis(axis));
    cast(queue, wide, to, results.data(), out, axis.outer * axis.inner);
  });
}

}  // namespace lux::cpu::LUX_LEVEL
