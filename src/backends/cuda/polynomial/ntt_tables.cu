#define LUX_SMALL_CODE
#include "backends/cuda/polynomial/ntt_tile.cuh"
#include "backends/cuda/polynomial/polynomial.hpp"
#include "backends/ntt_tables.hpp"

namespace lux::cuda {
namespace {

constexpr uint32_t kThreads = 128;

template <class F, class Table>
__global__ void fill_kernel(const __grid_constant__ PowerTable<F> powers, Table table) {
  fill_power(powers, table, blockIdx.x * kThreads + threadIdx.x);
}

template <class F, class Table>
void fill(const PowerTable<F>& powers, Table table, cudaStream_t stream) {
  fill_kernel<<<divide_up(powers.size(), kThreads), kThreads, 0, stream>>>(powers, table);
  check_launch();
}

}  // namespace

void plan_ntt(LuxQueue&, LuxTransform* transform) {
  with_prime(transform->field, [&]<class Prime>(Prime) {
    transform->tables.size = NttTables<Prime>(*transform, kMostTileBits).bytes();
  });
}

void fill_ntt(LuxQueue& queue, const LuxTransform* transform) {
  with_prime(transform->field, [&]<class Prime>(Prime) {
    NttTables<Prime>(*transform, kMostTileBits)
        .for_each_part(*transform,
                       [&](const auto& powers, auto table) { fill(powers, table, queue.stream); });
  });
  synchronize(queue.stream);
}

}  // namespace lux::cuda
