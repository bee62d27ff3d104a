#define LUX_SMALL_CODE
#include "backends/cuda/polynomial/ntt_tables.cuh"

#include "backends/cuda/polynomial/polynomial.hpp"

namespace lux::cuda {
namespace {

constexpr uint32_t kThreads = 128;

template <class F, class Table>
__global__ void fill_kernel(const __grid_constant__ PowerTable<F> powers, Table table) {
  const uint32_t i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= powers.size()) return;
  const auto [start, ratio] = powers.progression(i >> powers.row_bits);
  table.put(powers.first + i, start * math::power_var(ratio, powers.row(i & low_mask(powers.row_bits))));
}

template <class F, class Table>
void fill(const PowerTable<F>& powers, Table table, cudaStream_t stream) {
  fill_kernel<<<divide_up(powers.size(), kThreads), kThreads, 0, stream>>>(powers, table);
  check_launch();
}

}  // namespace

void plan_ntt(LuxQueue&, LuxTransform* transform) {
  with_prime(transform->field,
             [&]<class Prime>(Prime) { transform->tables.size = NttTables<Prime>(*transform).bytes(); });
}

void fill_ntt(LuxQueue& queue, const LuxTransform* transform) {
  with_prime(transform->field, [&]<class Prime>(Prime) {
    using F = typename NttTables<Prime>::F;
    const NttTables<Prime> tables(*transform);
    const F root = load<F>(transform->root), shift = load<F>(transform->shift);
    fill(tables.passes.steps(root), tables.steps(), queue.stream);
    for (const PowerTable<F>& twist : tables.passes.twists(root, shift))
      fill(twist, tables.twists(), queue.stream);
  });
  synchronize(queue.stream);
}

}  // namespace lux::cuda
