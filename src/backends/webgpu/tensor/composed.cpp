// Convolution and attention, as matrix products of float32 intermediates that are made a piece at a time.
#include "backends/webgpu/tensor/operations.hpp"

namespace lux::webgpu::tensor {

// Copies what each tap of the kernel meets. A thread takes all taps of one channel at one place.
struct Unfold {
  static constexpr uint32_t kThreads = 256;

  // A position before the image has wrapped around.
  struct Slide {
    uint32_t size, first, stride, dilation, taps, places, out_stride;
  };

  Walk places;  // in images, channels, y and x
  AnyFloat in;
  Packed<float, 1> out;
  Slide y, x;
  uint32_t skipped;  // The padding by which the first tap lies before `in`.

  void operator()(uint32_t item) const {
    const Offsets at = places.at(item);
    const uint32_t left = x.first + item % x.places * x.stride,
                   top = y.first + item / x.places % y.places * y.stride;
    for (uint32_t r = 0; r < y.taps; ++r) {
      for (uint32_t s = 0; s < x.taps; ++s) {
        const bool inside = top + r * y.dilation < y.size && left + s * x.dilation < x.size;
        const uint32_t index = at[kA] + r * y.dilation * x.size + s * x.dilation - skipped;
        store(out, at[kOut] + r * y.out_stride + s * x.out_stride, {inside ? in.element(index) : 0});
      }
    }
  }
};

namespace {

LuxBroadcast batch_of(size_t count, int64_t a_stride) {
  return {{1, {static_cast<int64_t>(count)}}, {a_stride}, {1}};
}

// Writes [images, channels, taps, places] for a piece of [images, y, x].
void unfold(Device& device, const Elements& input, const LuxConvolution& shape, const Box& piece,
            const Elements& out) {
  constexpr size_t kMostTaps = 4096;
  const auto sizes = [](auto... values) { return std::array{static_cast<size_t>(values)...}; };
  const auto [channels, height, width, rows, columns] =
      sizes(shape.in_channels, shape.y.in, shape.x.in, shape.y.kernel, shape.x.kernel);
  const Box::Axis &images = piece.axes[0], &y = piece.axes[1], &x = piece.axes[2];
  const size_t places = y.length * x.length, plane = height * width, most = most_elements(device, input.size);
  const size_t tap = most / kMostTaps;  // The operand kB stands for the work of one thread.
  const Box box{{{images.length, {channels * plane, 0, channels * rows * columns * places}},
                 {channels, {plane, 0, rows * columns * places}},
                 {y.length, {shape.y.stride * width, 0, x.length}},
                 {x.length, {static_cast<size_t>(shape.x.stride), 0, 1}},
                 {rows, {shape.y.dilation * width, columns * tap, columns * places}},
                 {columns, {static_cast<size_t>(shape.x.dilation), tap, places}}}};
  const size_t top = y.first * shape.y.stride - shape.y.padding,
               left = x.first * shape.x.stride - shape.x.padding;
  split(box, most, Halve::kWidest, [&](const Box& part) {
    const auto slide = [&](const LuxSlide& along, size_t origin, const Box::Axis& own,
                           const Box::Axis& taps) {
      const auto narrowed = [](auto... values) { return Unfold::Slide{static_cast<uint32_t>(values)...}; };
      return narrowed(along.in, origin + own.first * along.stride + taps.first * along.dilation, along.stride,
                      along.dilation, taps.length, own.length, taps.strides[kOut]);
    };
    const auto first =
        static_cast<int64_t>(images.first * channels * plane + top * width + left + part.offset(kA));
    const int64_t start =
        std::clamp<int64_t>(first, 0, shape.batch * static_cast<int64_t>(channels * plane) - 1);
    const Unfold task{Walk(std::span(part.axes).first(4)),
                      input.view<AnyFloat>(device, start, part.span(kA)),
                      part.view<Packed<float, 1>>(device, kOut, out),
                      slide(shape.y, top, part.axes[2], part.axes[4]),
                      slide(shape.x, left, part.axes[3], part.axes[5]),
                      static_cast<uint32_t>(start - first)};
    const size_t taps = part.axes[4].length * part.axes[5].length;
    for_each(device, part.count() / taps, task, static_cast<double>(150 + 40 * taps));
  });
}

}  // namespace

void conv2d(Device& device, LuxDtype dtype, const void* input, const void* weight, void* result,
            const LuxConvolution* shape) {
  const Elements out(result, dtype);
  const size_t batch = shape->batch, filters = shape->out_channels, height = shape->y.out,
               width = shape->x.out;
  const size_t depth = shape->in_channels * shape->y.kernel * shape->x.kernel, plane = height * width;
  // The operands stand for the unfolded input and for its product.
  const Box places{{{batch, {plane * depth, plane * filters, filters * plane}},
                    {height, {width * depth, width * filters, width}},
                    {width, {depth, filters, 1}}}};
  split(places, most_intermediate(device), Halve::kOutermost, [&](const Box& piece) {
    const size_t images = piece.axes[0].length, count = piece.count() / images;
    const Temporary unfolded(device, LUX_FLOAT32, piece.count() * depth);
    const Temporary rows(device, dtype, count == plane ? 0 : filters * count);
    const Elements there = out + piece.offset(kOut);
    unfold(device, {input, dtype}, *shape, piece, unfolded);
    multiply(device, {weight, dtype}, unfolded, count == plane ? there : rows, {filters, count, depth},
             batch_of(images, 0));
    if (count != plane) copy_box(device, {{{filters, {count, 0, plane}}, {count, {1, 0, 1}}}}, rows, there);
  });
}

// The queries of the heads that share one head of keys are the rows of one matrix.
void attention(Device& device, LuxDtype dtype, const void* q, const void* k, const void* v, void* result,
               const LuxAttention* shape) {
  const Elements out(result, dtype);
  const size_t queries = shape->queries, keys = shape->keys, dim = shape->dim;
  const size_t heads = shape->batch * shape->key_heads, rows = shape->heads / shape->key_heads * queries;
  const Temporary turned(device, dtype, heads * dim * keys);
  copy_box(device, {{{heads, {keys * dim, 0, keys * dim}}, {dim, {1, 0, keys}}, {keys, {dim, 0, 1}}}},
           {k, dtype}, turned);

  const Box all{{{heads, {rows * keys, 0, rows * dim}}, {rows, {keys, 0, dim}}}};
  split(all, most_intermediate(device), Halve::kOutermost, [&](const Box& piece) {
    const size_t own_rows = piece.axes[1].length, first_key = piece.axes[0].first * keys * dim;
    const LuxBroadcast batch = batch_of(piece.axes[0].length, 1);
    const Scoring scoring{shape->scale, static_cast<uint32_t>(queries),
                          static_cast<uint32_t>(piece.axes[1].first),
                          static_cast<int32_t>(shape->causal ? keys - queries + 1 : keys)};
    const Temporary scores(device, LUX_FLOAT32, piece.count() * keys);
    multiply(device, Elements(q, dtype) + piece.offset(kOut), turned + first_key, scores,
             {own_rows, keys, dim}, batch);
    attention_weights(device, scores, static_cast<int64_t>(piece.count()), shape->keys, scoring);
    multiply(device, scores, Elements(v, dtype) + first_key, out + piece.offset(kOut), {own_rows, dim, keys},
             batch);
  });

  if (!shape->causal || queries <= keys) return;
  const Temporary nothing(device, dtype, 1);  // for the queries that see no key
  zero(device, nothing.data, nothing.size);
  copy_box(device, {{{heads * rows / queries, {0, 0, queries * dim}}, {(queries - keys) * dim, {0, 0, 1}}}},
           nothing, out);
}

}  // namespace lux::webgpu::tensor
