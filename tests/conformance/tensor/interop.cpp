// Tensors over the caller's memory.
#include <lux/gpu/interop.h>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

void count_release(void* count) { ++*static_cast<int*>(count); }

TEST_P(Tensors, AWrappedOneSharesMemoryUntilItsLastViewIsGone) {
  const Array a = random_array(random, LUX_FLOAT32, {7, 33});
  Bytes bytes = encode(a);
  bytes.insert(bytes.begin(), 4, 0);  // So it is aligned to no more than an element.
  const LuxBuffer data =
      lux_buffer_slice(upload(LUX_MEMORY_DEVICE, bytes.data(), bytes.size()), 4, bytes.size() - 4);
  int releases = 0;
  Tensor wrapped = lux_tensor_wrap(gpu, data, a.shape.data(), 2, a.dtype, count_release, &releases);
  EXPECT_TRUE(holds(lux_tensor_neg(gpu, wrapped), expected::unary(lux_tensor_neg, a)));

  Tensor view = reshape(wrapped, {-1});
  wrapped = nullptr;
  EXPECT_EQ(lux_tensor_buffer(view).data, data.data);
  EXPECT_EQ(download(lux_tensor_buffer(view)), encode(a));
  EXPECT_EQ(releases, 0);
  view = nullptr;
  EXPECT_EQ(releases, 1);
}

// The shape would suit 16-byte accesses.
TEST_P(Tensors, OperandsNeedOnlyTheAlignmentOfAnElement) {
  for (const LuxDtype dtype : {LUX_FLOAT32, LUX_FLOAT16}) {
    const Array a = random_array(random, dtype, {32, 32});
    const size_t offset = byte_count(dtype, {1});
    Bytes bytes = encode(a);
    bytes.insert(bytes.begin(), offset, 0);
    const LuxBuffer data = lux_buffer_slice(upload(LUX_MEMORY_DEVICE, bytes.data(), bytes.size()), offset,
                                            bytes.size() - offset);
    const Tensor t = lux_tensor_wrap(gpu, data, a.shape.data(), 2, dtype, nullptr, nullptr);
    EXPECT_TRUE(holds(lux_tensor_mul(gpu, put(a), t), expected::binary(lux_tensor_mul, a, a)));
    EXPECT_TRUE(holds(lux_tensor_cast(gpu, t, LUX_INT32), expected::cast(a, LUX_INT32)));
    EXPECT_TRUE(holds(lux_tensor_transpose(gpu, t), expected::transpose(a)));
    EXPECT_TRUE(holds(reduce(lux_tensor_sum, t, {1}), expected::reduce(lux_tensor_sum, a, {1})));
    EXPECT_TRUE(holds(lux_tensor_softmax(gpu, t, 1), expected::softmax(false, a, 1)));
    EXPECT_TRUE(holds(lux_tensor_matmul(gpu, t, put(a)), expected::matmul(a, a)));
    EXPECT_TRUE(holds(lux_tensor_matmul(gpu, put(a), t), expected::matmul(a, a)));
  }
}

TEST_P(Tensors, WrappingRefusesShortOrMisalignedMemory) {
  const LuxBuffer data = allocate(LUX_MEMORY_DEVICE, 18);
  int releases = 0;
  const auto wrap = [&](size_t offset, int64_t length) {
    return lux_tensor_wrap(gpu, lux_buffer_slice(data, offset, 16), &length, 1, LUX_INT32, count_release,
                           &releases);
  };
  EXPECT_TRUE(rejects(wrap(0, 5), "lux_tensor_wrap", "data has 16 bytes"));
  EXPECT_TRUE(rejects(wrap(2, 4), "lux_tensor_wrap", "data is not 4-byte aligned"));
  EXPECT_EQ(releases, 0);
  EXPECT_EQ(lux_tensor_buffer(nullptr).size, 0U);
}

}  // namespace
}  // namespace lux::test
