#include <lux/gpu/nn.h>

#include "api/tensor/tensor.hpp"

using namespace lux;
using namespace lux::tensor;

namespace {

// One of the two values of the argument `name`, which are `least` if it is NULL.
int64_t setting(const int64_t* values, int axis, const char* name, int64_t least) {
  if (values == nullptr) return least;
  require(values[axis] >= least && values[axis] <= INT32_MAX, "expected ", name, " from ", least,
          " to 2^31 - 1 but got ", values[axis]);
  return values[axis];
}

const LuxShape& four_dims(const LuxTensor& tensor, const char* name, const char* axes) {
  const LuxShape& shape = tensor.shape;
  require(shape.ndim == 4, "expected ", name, " to be ", axes, " but got shape ", shape);
  for (const int64_t dim : dims_of(shape))
    require(dim <= INT32_MAX, "expected ", name, " to have dimensions below 2^31 but got shape ", shape);
  return shape;
}

}  // namespace

LuxTensor* lux_tensor_conv2d(LuxGPU* gpu, LuxTensor* input, LuxTensor* weight, const int64_t* stride,
                             const int64_t* padding, const int64_t* dilation) {
  return produce<LUX_OP_CONVOLUTION>(__func__, gpu, [&](const Call& call) {
    const LuxShape& x = four_dims(operand(input, "input", Types::kFloats), "input", "[N, C, H, W]");
    const LuxShape& w = four_dims(operand(weight, "weight", Types::kFloats), "weight", "[O, C, KH, KW]");
    require_same_type(*weight, "weight", *input, "input");
    require(x.dims[1] == w.dims[1], "expected input and weight to have the same channels but got shapes ", x,
            " and ", w);
    const auto side = [&](int axis) {
      LuxSlide slide{.in = x.dims[2 + axis],
                     .out = 0,
                     .kernel = w.dims[2 + axis],
                     .stride = setting(stride, axis, "stride", 1),
                     .padding = setting(padding, axis, "padding", 0),
                     .dilation = setting(dilation, axis, "dilation", 1)};
      const int64_t padded = slide.in + 2 * slide.padding, span = (slide.kernel - 1) * slide.dilation + 1;
      require(padded <= INT32_MAX, "expected padding to leave the sides below 2^31 but got ", slide.padding);
      require(span <= padded, "expected weight, with its dilation, to fit the padded input but it spans ",
              span, " of ", padded);
      slide.out = (padded - span) / slide.stride + 1;
      return slide;
    };
    const LuxConvolution shape{x.dims[0], x.dims[1], w.dims[0], side(0), side(1)};
    LuxTensor out = call.make({4, {shape.batch, shape.out_channels, shape.y.out, shape.x.out}}, input->dtype);
    const LuxTensor images = call.local(*input), filters = call.local(*weight);
    call.run(&LuxTensorOps::conv2d, out.dtype, images.data(), filters.data(), out.data(), &shape);
    return out;
  });
}
