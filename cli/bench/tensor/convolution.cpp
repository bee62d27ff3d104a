// The rows of lux_tensor_conv2d: "conv2d/type/NxCxHxW/OxRxS/s1p1d1", for the stride, padding and dilation.
#include "bench/tensor/job.hpp"

namespace lux::cli {
namespace {

using namespace tensor;

struct Layer {
  int64_t in, side, out, kernel, stride, pad, dilation = 1;
};

Case conv2d(const Type& type, int64_t batch, const Layer& l, Where where) {
  const int64_t side = (l.side + 2 * l.pad - (l.kernel - 1) * l.dilation - 1) / l.stride + 1;
  const int64_t area = l.kernel * l.kernel, depth = l.in * area;
  const auto call = [l](LuxGPU* gpu, const Operands& x) {
    const int64_t stride[] = {l.stride, l.stride}, pad[] = {l.pad, l.pad},
                  dilation[] = {l.dilation, l.dilation};
    return lux_tensor_conv2d(gpu, x[0], x[1], stride, pad, dilation);
  };
  const auto element = [=](const Operands& x, int64_t i) {
    const int64_t plane = i / side / side;
    return sum_of(depth, [&](int64_t d) {
      const int64_t row = i / side % side * l.stride + d % area / l.kernel * l.dilation - l.pad;
      const int64_t column = i % side * l.stride + d % l.kernel * l.dilation - l.pad;
      if (row < 0 || row >= l.side || column < 0 || column >= l.side) return 0.0;
      return x[0][((plane / l.out * l.in + d / area) * l.side + row) * l.side + column] *
             x[1][plane % l.out * depth + d];
    });
  };
  const Shape input{batch, l.in, l.side, l.side};
  const std::string option = '/' + text_of({l.out, l.kernel, l.kernel}) + "/s" + std::to_string(l.stride) +
                             'p' + std::to_string(l.pad) + 'd' + std::to_string(l.dilation);
  Case row = tensor_case(
      "conv2d", type, input, option, 0, where,
      {{input, {l.out, l.in, l.kernel, l.kernel}}, call, element, 1e-6 * static_cast<double>(depth)});
  row.work = 2 * static_cast<double>(batch * l.out * side * side * depth);
  row.unit = "FLOP";
  return row;
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const Layer layers[] = {{128, 56, 128, 3, 1, 1}, {3, 224, 64, 7, 2, 3},   {256, 56, 64, 1, 1, 0},
                          {128, 56, 128, 3, 2, 1}, {256, 14, 256, 3, 1, 1}, {512, 7, 512, 3, 1, 1},
                          {64, 33, 64, 3, 1, 2, 2}};
  for (const Layer& layer : layers) {
    for (const int64_t batch : {1, 8}) cases.push_back(conv2d(kF32, batch, layer, Where::kCpu));
    for (const Type& type : {kF32, kF16}) cases.push_back(conv2d(type, 32, layer, Where::kGpu));
  }
  cases.push_back(conv2d(kBf16, 8, layers[0], Where::kCpu));
}};

}  // namespace
}  // namespace lux::cli
