// A row is named conv2d/type/NxCxHxW/OxRxS/stride,padding,dilation/way, as "s1p1d1" for the three.
#include <sstream>

#include "case.hpp"
#include "convolution/conv_winograd.cuh"
#include "kernels/convolution/problem.cuh"

namespace lux::bench {
namespace {

using namespace hpc::convolution;
using hpc::detail::Convolution;

struct Layer {
  int batch, in, side, out, kernel, stride, pad, dilation = 1;

  ConvParams params() const {
    return {batch, in, out, side, side, kernel, kernel, stride, stride, pad, pad, dilation, dilation};
  }
  std::string name() const {
    std::ostringstream text;
    text << batch << 'x' << in << 'x' << side << 'x' << side << '/' << out << 'x' << kernel << 'x' << kernel
         << "/s" << stride << 'p' << pad << 'd' << dilation;
    return text.str();
  }
};

constexpr Layer kLayers[] = {
    {32, 128, 56, 128, 3, 1, 1}, {32, 3, 224, 64, 7, 2, 3},   {32, 64, 56, 64, 3, 1, 1},
    {32, 256, 56, 64, 1, 1, 0},  {32, 128, 28, 512, 1, 1, 0}, {32, 1024, 14, 256, 1, 1, 0},
    {32, 128, 56, 128, 3, 2, 1}, {32, 256, 14, 256, 3, 1, 1}, {32, 512, 7, 512, 3, 1, 1},
    {1, 128, 56, 128, 3, 1, 1},  {1, 512, 7, 512, 3, 1, 1},   {8, 256, 65, 256, 3, 1, 2, 2},
    {16, 16, 112, 32, 3, 1, 1},  {4, 512, 64, 512, 3, 1, 1}};

// Checks the first row of the last plane.
template <class T>
void check(const Buffer<T>& input, const Buffer<T>& weight, const Buffer<T>& output, const Layer& l) {
  const size_t image = size_t{1} * l.in * l.side * l.side, filter = size_t{1} * l.in * l.kernel * l.kernel;
  const size_t side = out_width(l.params());
  const std::vector<double> x = input.read((l.batch - 1) * image, image),
                            w = weight.read((l.out - 1) * filter, filter),
                            y = output.read((size_t{1} * l.batch * l.out - 1) * side * side, side);
  for (size_t i = 0; i < side; ++i) {
    double sum = 0, magnitude = 0;
    for (size_t d = 0; d < filter; ++d) {
      const size_t row = d / l.kernel % l.kernel * l.dilation - l.pad,
                   column = i * l.stride + d % l.kernel * l.dilation - l.pad;
      if (row >= size_t(l.side) || column >= size_t(l.side)) continue;
      const double product = w[d] * x[(d / l.kernel / l.kernel * l.side + row) * l.side + column];
      sum += product;
      magnitude += std::abs(product);
    }
    require_near(y[i], sum, (sizeof(T) == 2 ? std::abs(sum) * 0x1p-8 : 0) + magnitude * 2e-6);
  }
}

template <class T, class Way>
void add(std::vector<Case>& cases, const Layer& l, const char* name, const Way& way) {
  const size_t side = out_width(l.params()), filter = size_t{1} * l.in * l.kernel * l.kernel;
  const size_t inputs = size_t{1} * l.batch * l.in * l.side * l.side, outputs = l.batch * side * side * l.out;
  cases.push_back({std::string("conv2d/") + kTypeName<T> + '/' + l.name() + '/' + name,
                   1.0 * (inputs + l.out * filter + outputs) * sizeof(T), 2.0 * outputs * filter, [=] {
                     const Buffer<T> x = uniform<T>(inputs), w = uniform<T>(l.out * filter), y(outputs);
                     const Convolution<T> conv(x.data(), w.data(), y.data(), l.params());
                     return Trial{[=](cudaStream_t stream) { way(conv, stream); },
                                  [=] { check(x, w, y, l); }};
                   }});
}

template <class T>
void add_type(std::vector<Case>& cases) {
  for (const Layer& l : kLayers) {
    add<T>(cases, l, "implicit_gemm", [](const Convolution<T>& conv, cudaStream_t stream) {
      conv2d_implicit_gemm(conv.input, conv.weight, conv.c.data, conv.p, stream);
    });
    // What a GPU without wgmma runs.
    add<T>(cases, l, "gather",
           [](const Convolution<T>& conv, cudaStream_t stream) { gather_convolution(conv, stream, {}); });
    if constexpr (std::same_as<T, float>) {
      if (l.kernel != 3 || l.stride != 1 || l.dilation != 1) continue;
      for (const int tile : {4, 6}) {
        add<T>(cases, l, tile == 4 ? "winograd4" : "winograd6",
               [=](const Convolution<T>& conv, cudaStream_t stream) {
                 conv2d_winograd(conv.input, conv.weight, conv.c.data, conv.p, {tile}, stream);
               });
      }
    }
  }
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  add_type<float>(cases);
  add_type<__half>(cases);
  add_type<__nv_bfloat16>(cases);
}};

}  // namespace
}  // namespace lux::bench
