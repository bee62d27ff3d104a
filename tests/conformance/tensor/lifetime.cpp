// Tensors across contexts, backends and threads.
#include <thread>

#include "conformance/tensor/fixture.hpp"

namespace lux::test {
namespace {

using Context = std::unique_ptr<LuxGPU, decltype(&lux_gpu_destroy)>;

Context context_on(LuxBackend backend) { return {lux_gpu_create_with_backend(backend), lux_gpu_destroy}; }

TEST_P(Tensors, TheyOutliveTheirContext) {
  const Array a = random_array(random, LUX_FLOAT32, {100, 301});
  Context other = context_on(backend());
  const Tensor negated = lux_tensor_neg(other.get(), tensor_on(other.get(), a));
  other.reset();
  EXPECT_TRUE(holds(negated, expected::unary(lux_tensor_neg, a)));
  EXPECT_TRUE(holds(lux_tensor_neg(gpu, negated), a));
}

TEST_P(Tensors, TheyOutliveAChangeOfBackend) {
  const Array a = random_array(random, LUX_INT64, {33, 33});
  const Tensor before = put(a);
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_CPU));
  EXPECT_TRUE(holds(before, a));
  const Tensor between = lux_tensor_neg(gpu, before);
  EXPECT_EQ(lux_gpu_last_backend(gpu), LUX_BACKEND_CPU);
  ASSERT_OK(lux_gpu_set_backend(gpu, backend()));
  EXPECT_TRUE(holds(lux_tensor_sub(gpu, before, between), expected::binary(lux_tensor_add, a, a)));
  EXPECT_EQ(lux_gpu_last_backend(gpu), backend());
}

TEST_P(Tensors, EveryOperandMayComeFromAnotherContextOrBackend) {
  const Array a = random_array(random, LUX_FLOAT32, {9, 9}), row = random_array(random, LUX_FLOAT32, {9});
  for (const LuxBackend elsewhere : {LUX_BACKEND_CPU, backend()}) {
    const Context other = context_on(elsewhere);
    for (const auto& [home, user] : {std::pair{other.get(), gpu}, {gpu, other.get()}}) {
      const Tensor t = tensor_on(home, a), own = tensor_on(user, a), weights = tensor_on(home, row);
      EXPECT_TRUE(holds(lux_tensor_copy(user, t), a));
      EXPECT_TRUE(holds(lux_tensor_reshape(user, t, a.shape.data(), 2), a));
      EXPECT_TRUE(holds(lux_tensor_transpose(user, t), expected::transpose(a)));
      EXPECT_TRUE(holds(lux_tensor_cast(user, t, LUX_INT32), expected::cast(a, LUX_INT32)));
      EXPECT_TRUE(holds(lux_tensor_mul(user, t, weights), expected::binary(lux_tensor_mul, a, row)));
      EXPECT_TRUE(holds(lux_tensor_matmul(user, own, t), expected::matmul(a, a)));
      EXPECT_TRUE(holds(lux_tensor_matmul(user, t, own), expected::matmul(a, a)));
      EXPECT_TRUE(holds(lux_tensor_sum(user, t, nullptr, 0), expected::reduce(lux_tensor_sum, a, {})));
      EXPECT_TRUE(holds(lux_tensor_softmax(user, t, 0), expected::softmax(false, a, 0)));
      EXPECT_TRUE(
          holds(lux_tensor_layer_norm(user, t, weights, weights, 1), expected::norm(true, a, &row, &row, 1)));
      EXPECT_EQ(lux_tensor_reduce_max(user, t), lux_tensor_reduce_max(user, own));
    }
  }
}

// Both contexts have a backlog. The operand is not yet written when it is used, and its memory is reused at
// once.
TEST_P(Tensors, AnOperandOfABusyContextIsReadAtTheRightTime) {
  const Shape shape = {heavy() ? 1 << 25 : 1 << 16};
  const Context other = context_on(backend());
  const auto count_to = [&](LuxGPU* context, int steps) {
    const Tensor one = lux_tensor_ones(context, shape.data(), 1, LUX_INT32);
    Tensor sum = one;
    for (int i = 1; i < steps; ++i) sum = lux_tensor_add(context, sum, one);
    return sum;
  };
  for (const auto& [own_steps, other_steps] : {std::pair{2, 40}, {40, 2}}) {
    const Tensor own = count_to(gpu, own_steps);
    const Tensor total = lux_tensor_add(gpu, own, count_to(other.get(), other_steps));
    count_to(other.get(), 5);
    EXPECT_EQ(lux_tensor_reduce_min(gpu, total), 42);
    EXPECT_EQ(lux_tensor_reduce_max(gpu, total), 42);
  }
}

TEST_P(Tensors, AutoRunsEvenSmallOnesOnItsBackend) {
  const Context automatic = context_on(LUX_BACKEND_AUTO);
  const Array a = array_of(LUX_FLOAT32, {-1, 2});
  EXPECT_TRUE(holds(lux_tensor_relu(automatic.get(), put(a)), array_of(LUX_FLOAT32, {0, 2})));
  EXPECT_EQ(lux_gpu_last_backend(automatic.get()), lux_gpu_backend(automatic.get()));
}

TEST_P(Tensors, ManyThreadsShareOneContext) {
  const Array shared = random_array(random, LUX_FLOAT32, {96, 700});
  const Tensor right = put(shared);
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int64_t id = 0; id < 8; ++id) {
    threads.emplace_back([&, id] {
      Random own(id);
      const Array a = random_array(own, LUX_FLOAT32, {20 + id, 96});
      const Tensor first = lux_tensor_matmul(gpu, put(a), right);
      EXPECT_TRUE(holds(first, expected::matmul(a, shared)));
      const auto rest = [&](const Tensor& t) {
        return bytes_of(reduce(lux_tensor_sum, lux_tensor_softmax(gpu, t, 1), {0}));
      };
      const Bytes want = rest(first);
      for (int round = 0; round < 20; ++round) {
        EXPECT_TRUE(rest(lux_tensor_matmul(gpu, put(a), right)) == want);
        const int axis = static_cast<int>(100 + id);
        EXPECT_TRUE(rejects(lux_tensor_softmax(gpu, right, axis), "lux_tensor_softmax",
                            std::to_string(axis).c_str()));
      }
    });
  }
}

TEST_P(Tensors, DestroyingThemReturnsAllTheirMemory) {
  const auto in_use = [&] {
    LuxMemoryUsage usage{};
    EXPECT_EQ(lux_gpu_sync(gpu), LUX_OK);
    EXPECT_EQ(lux_gpu_memory_usage(gpu, &usage), LUX_OK);
    return usage.in_use;
  };
  const auto work = [&] {
    const Tensor t = full(LUX_FLOAT16, {4, 200, 200}, 1);
    const Tensor sums = reduce(lux_tensor_sum, lux_tensor_matmul(gpu, t, t), {0, 2});
    EXPECT_TRUE(rejects(lux_tensor_add(gpu, sums, reshape(t, {-1})), "lux_tensor_add", "broadcast"));
  };
  work();  // A backend may keep a workspace.
  const uint64_t before = in_use();
  work();
  EXPECT_EQ(in_use(), before);
}

}  // namespace
}  // namespace lux::test
