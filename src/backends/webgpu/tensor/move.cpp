// The operations that take elements of any size: fill, cast, and copies that change the layout.
#include "backends/webgpu/tensor/operations.hpp"
#include "math/tensor/scalar.hpp"

namespace lux::webgpu::tensor {

// The bits of elements whose size is known at run time. Those that fill 16 bytes have a binding of their own,
// since one narrower store would make all of a binding's accesses narrow.
template <uint32_t Width>
class AnyBits {
 public:
  using Values = std::array<uint64_t, Width>;

  AnyBits(Device& device, const Box& piece, Operand operand, const Elements& elements)
      : size_(static_cast<uint32_t>(elements.size)) {
    (size_ * Width >= 16 ? quads_ : words_) =
        elements.window(device, piece.offset(operand), piece.span(operand));
  }

  Values read(uint32_t index) const {
    Values values;
    with_view(
        [&](const auto& view) { values = mapped(load(view, index), [](uint64_t bits) { return bits; }); });
    return values;
  }

  void write(uint32_t index, const Values& values) const {
    with_view([&]<class T>(const Packed<T, Width>& view) {
      store(view, index, mapped(values, [](uint64_t bits) { return static_cast<T>(bits); }));
    });
  }

 private:
  template <class Body>
  void with_view(const Body& body) const {
    const auto as = [&]<class T>(T) {
      body(Packed<T, Width>{sizeof(T) * Width >= 16 ? quads_ : words_, {}});
    };
    size_ == 4 ? as(uint32_t{}) : size_ == 2 ? as(uint16_t{}) : size_ == 8 ? as(uint64_t{}) : as(uint8_t{});
  }

  void *quads_ = nullptr, *words_ = nullptr;
  uint32_t size_;
};

template <uint32_t Width>
struct Fill {
  static constexpr uint32_t kWidth = Width;

  AnyBits<Width> out;
  uint64_t bits;

  void operator()(const Offsets& at, const Walk&) const {
    out.write(at[kOut], tabulate<Width>([&](uint32_t) { return bits; }));
  }
};

template <uint32_t Width>
struct Cast {
  static constexpr uint32_t kWidth = Width;
  using Bits = std::array<uint64_t, Width>;
  using Floats = std::array<float, Width>;

  AnyBits<Width> in, out;
  LuxDtype from, to;

  Bits extended(const Bits& bits) const {
    if (from != LUX_INT32) return bits;
    return mapped(bits, [](uint64_t x) { return static_cast<uint64_t>(static_cast<int32_t>(x)); });
  }

  Floats to_floats(const Bits& bits) const {
    if (from == LUX_FLOAT32) return mapped(bits, exact::float_of);
    if (from == LUX_FLOAT16) return mapped(bits, exact::from_half);
    if (from == LUX_BFLOAT16) return mapped(bits, exact::from_bfloat);
    const auto round = [&](uint64_t x) {
      return to == LUX_FLOAT32 ? math::convert<float>(x) : math::round_to_odd(x);
    };
    return mapped(extended(bits), [&](uint64_t x) { return nearest_float(x, from, round); });
  }

  Bits from_floats(const Floats& values) const {
    const auto by = [&](const auto& function) {
      return mapped(values, [&](float x) { return static_cast<uint64_t>(function(x)); });
    };
    switch (to) {
      case LUX_FLOAT32: return by(exact::bits_of);
      case LUX_FLOAT16: return by(exact::to_half);
      case LUX_BFLOAT16: return by(exact::to_bfloat);
      case LUX_INT32: return by(math::convert<int32_t, float>);
      case LUX_INT64: return by(math::convert<int64_t, float>);
      case LUX_UINT32: return by(math::convert<uint32_t, float>);
      case LUX_UINT64: return by(math::convert<uint64_t, float>);
      default: return by([](float x) { return exact::magnitude(x) != 0; });
    }
  }

  Bits converted(const Bits& bits) const {
    if (is_float(from) || is_float(to)) return from_floats(to_floats(bits));
    return to == LUX_BOOL ? mapped(bits, [](uint64_t x) { return std::min<uint64_t>(x, 1); })
                          : extended(bits);
  }

  void operator()(const Offsets& at, const Walk&) const { out.write(at[kOut], converted(in.read(at[kA]))); }
};

template <class T>
struct Copy {
  static constexpr uint32_t kWidth = 1;
  using View = Packed<T, 1>;

  View in, out;

  void operator()(const Offsets& at, const Walk&) const { out.put(at[kOut], in.fetch(at[kA])); }
};

// Turns tiles in workgroup memory, so that both reads and writes go along rows. It stores Width at a time.
template <class T, uint32_t Width>
struct Transpose {
  static constexpr uint32_t kThreads = 256, kRows = 64, kColumns = sizeof(T) == 8 ? 32 : 64;
  using In = Packed<T, 1>;
  using Out = Packed<T, Width>;
  using Cell = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

  Walk matrices;
  In in;
  Out out;
  uint32_t rows, columns, in_stride, out_stride;

  // A column is spread over the memory's banks as a row is.
  static Cell& cell(uint32_t row, uint32_t column) {
    return workgroup<Cell[kRows * kColumns]>()[row * kColumns + (column ^ (row / Width % 32))];
  }

  void operator()(uint32_t group, uint32_t thread) const {
    constexpr uint32_t kSteps = kRows * kColumns / kThreads;
    const uint32_t across = (columns + kColumns - 1) / kColumns, down = (rows + kRows - 1) / kRows;
    const uint32_t left = group % across * kColumns, top = group / across % down * kRows;
    const Offsets at = matrices.at(group / across / down);
    const auto row_of = [&](uint32_t step) { return step * (kThreads / kColumns) + thread / kColumns; };
    const auto read = tabulate<kSteps>([&](uint32_t step) {
      const uint32_t row = std::min(top + row_of(step), rows - 1);
      return in.element(at[kA] + row * in_stride + std::min(left + thread % kColumns, columns - 1));
    });
    LUX_UNROLL
    for (uint32_t step = 0; step < kSteps; ++step) cell(row_of(step), thread % kColumns) = read[step];
    barrier();
    LUX_UNROLL
    for (uint32_t step = 0; step < kSteps / Width; ++step) {
      const uint32_t row = thread * Width % kRows, column = (step * kThreads + thread) * Width / kRows;
      const auto values = tabulate<Width>([&](uint32_t i) { return static_cast<T>(cell(row + i, column)); });
      if (top + row < rows && left + column < columns)
        store(out, at[kOut] + (left + column) * out_stride + top + row, values);
    }
  }
};

namespace {

constexpr uint32_t kWide = 4;

// The piece's last axis is dense in `out`, and its axis `dense` in `in`.
template <class Task>
void transpose_tiles(Device& device, const Box& piece, size_t dense, const Elements& in,
                     const Elements& out) {
  const Box::Axis rows = piece.axes.back(), columns = piece.axes[dense];
  Box matrices = piece;
  matrices.axes.back().length = matrices.axes[dense].length = 1;
  const Task task{Walk(matrices.axes),
                  piece.view<typename Task::In>(device, kA, in),
                  piece.view<typename Task::Out>(device, kOut, out),
                  static_cast<uint32_t>(rows.length),
                  static_cast<uint32_t>(columns.length),
                  static_cast<uint32_t>(rows.strides[kA]),
                  static_cast<uint32_t>(columns.strides[kOut])};
  const size_t tiles = divide_up(rows.length, Task::kRows) * divide_up(columns.length, Task::kColumns);
  for_groups(device, matrices.count() * tiles, task, 500);
}

template <class T>
void copy_piece(Device& device, const Box& piece, const Elements& in, const Elements& out) {
  constexpr size_t kShortestSide = 16;
  constexpr uint32_t kInWord = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
  const auto outer = std::span(piece.axes).first(piece.axes.size() - 1);
  const Box::Axis& last = piece.axes.back();
  const auto dense = std::ranges::find_if(
      outer, [](const Box::Axis& axis) { return axis.strides[kA] == 1 && axis.length >= kShortestSide; });
  if (dense == outer.end() || last.length < kShortestSide || last.strides[kOut] != 1) {
    using View = typename Copy<T>::View;
    return launch_over(device, piece,
                       Copy<T>{piece.view<View>(device, kA, in), piece.view<View>(device, kOut, out)});
  }
  const bool in_words =
      last.length % kInWord == 0 && (out + piece.offset(kOut)).is_aligned(kInWord) &&
      std::ranges::all_of(outer, [](const auto& axis) { return axis.strides[kOut] % kInWord == 0; });
  if (in_words) return transpose_tiles<Transpose<T, kInWord>>(device, piece, dense - outer.begin(), in, out);
  transpose_tiles<Transpose<T, 1>>(device, piece, dense - outer.begin(), in, out);
}

}  // namespace

void fill(Device& device, size_t element_size, uint64_t bits, void* result, int64_t count) {
  const Elements out(result, element_size);
  for_runs(device, Box::flat(count), {{{}, {}, out}}, kWide, [&](const Box& piece, bool wide) {
    wide ? launch_over(device, piece, Fill<kWide>{{device, piece, kOut, out}, bits})
         : launch_over(device, piece, Fill<1>{{device, piece, kOut, out}, bits});
  });
}

void cast(Device& device, LuxDtype from, LuxDtype to, const void* source, void* result, int64_t count) {
  const Elements in(source, from), out(result, to);
  for_runs(device, Box::flat(count), {in, {}, out}, kWide, [&](const Box& piece, bool wide) {
    wide ? launch_over(device, piece,
                       Cast<kWide>{{device, piece, kA, in}, {device, piece, kOut, out}, from, to})
         : launch_over(device, piece, Cast<1>{{device, piece, kA, in}, {device, piece, kOut, out}, from, to});
  });
}

void copy_box(Device& device, const Box& box, const Elements& in, const Elements& out) {
  split(box, most_elements(device, in.size), Halve::kWidest, [&](const Box& piece) {
    with_word(in.size, [&]<class T>(std::type_identity<T>) { copy_piece<T>(device, piece, in, out); });
  });
}

void transpose(Device& device, size_t element_size, const void* in, void* out, const LuxShape* shape) {
  LuxBroadcast reversed{{shape->ndim, {}}, {}, {}};
  for (int i = 0; i < shape->ndim; ++i) {
    reversed.shape.dims[i] = shape->dims[shape->ndim - 1 - i];
    reversed.a_strides[i] = i == 0 ? 1 : reversed.a_strides[i - 1] * reversed.shape.dims[i - 1];
  }
  copy_box(device, Box::of(reversed), {in, element_size}, {out, element_size});
}

}  // namespace lux::webgpu::tensor
