// A LuxMapTask, with a kernel for each stage. An element has one thread, and an item one or a team.
#define LUX_SMALL_CODE

#include "backends/cuda/hash_to_curve/steps.hpp"
#include "backends/cuda/runtime/memory.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/map_layout.hpp"
#include "backends/unaligned.hpp"
#include "math/hash_to_curve/team_law.hpp"

namespace lux::cuda {
namespace {

using namespace math;

constexpr unsigned kThreads = 128;

using Fp = MontgomeryField<Bls12381::Base, uint32_t>;
template <class Curve>
using Field = Extension<Curve, Fp>;

struct ThreadTeam {
  using Fp = cuda::Fp;
  static constexpr uint32_t kMembers = 8;
  static __device__ uint32_t member() { return threadIdx.x % kMembers; }
  static __device__ uint32_t read(uint32_t limb, uint32_t source) {
    return __shfl_sync(~0U, limb, source, kMembers);
  }
};

template <class Curve>
__global__ void __launch_bounds__(kThreads)
    element_kernel(const void* integers, size_t count, Affine<Field<Curve>>* mapped) {
  const size_t i = thread_index();
  if (i >= count) return;
  store_aligned(mapped + i, map_to_isogenous<Curve, Fp>([&](size_t part) {
                  return read_map_integer<uint32_t>(integers, i * Curve::kDegree + part);
                }));
}

template <class Curve>
__global__ void __launch_bounds__(kThreads)
    image_kernel(const Affine<Field<Curve>>* mapped, uint32_t elements, size_t count,
                 Jacobian<Field<Curve>>* points) {
  const size_t i = thread_index();
  if (i >= count) return;
  const auto element = [&](size_t j) {
    return load_aligned<Affine<Field<Curve>>>(mapped + i * elements + j);
  };
  store_aligned(points + i, image_of_sum_var<Curve, Field<Curve>>(element, elements == 2));
}

template <class Curve>
__global__ void __launch_bounds__(kThreads) cofactor_kernel(Jacobian<Field<Curve>>* points, size_t count) {
  const size_t i = thread_index();
  if (i >= count) return;
  store_aligned(points + i, clear_cofactor_var<Curve, SoloLaw<Curve, Field<Curve>>>(
                                load_aligned<Jacobian<Field<Curve>>>(points + i)));
}

// Whole warps take part in every exchange, so spare teams work on zeros.
__global__ void __launch_bounds__(kThreads)
    team_cofactor_kernel(Jacobian<Quadratic<Fp>>* points, size_t count) {
  using Law = TeamLaw<ThreadTeam>;
  const size_t i = thread_index() / ThreadTeam::kMembers;
  const auto own = [](Quadratic<Fp>& a) { return ThreadTeam::member() % 2 == 0 ? &a.c0 : &a.c1; };
  Jacobian<Fp> p{};
  if (i < count)
    p = {load_aligned<Fp>(own(points[i].x)), load_aligned<Fp>(own(points[i].y)),
         load_aligned<Fp>(own(points[i].z))};
  p = Law::to_jacobian(clear_cofactor_var<Bls12381G2, Law>(Law::from_jacobian(p)));
  if (i >= count || ThreadTeam::member() >= 2) return;
  store_aligned(own(points[i].x), p.x);
  store_aligned(own(points[i].y), p.y);
  store_aligned(own(points[i].z), p.z);
}

template <class Curve>
__global__ void __launch_bounds__(kThreads) strict_kernel(const LuxMapTask task) {
  if (thread_index() < task.count) spoil_unless_canonical<Curve, uint32_t>(task, thread_index());
}

template <class Curve>
void launch(LuxQueue& queue, const LuxMapTask& task) {
  const size_t count = task.count, elements = count * task.elements;
  const cudaStream_t stream = queue.stream;
  const auto blocks = [](size_t threads) { return divide_up(threads, kThreads); };
  const Scratch<Affine<Field<Curve>>> mapped(queue.device, stream, elements);
  auto* points = static_cast<Jacobian<Field<Curve>>*>(task.points.data);

  element_kernel<Curve>
      <<<blocks(elements), kThreads, 0, stream>>>(task.integers.data, elements, mapped.data());
  image_kernel<Curve><<<blocks(count), kThreads, 0, stream>>>(mapped.data(), task.elements, count, points);
  if (Curve::kDegree == 2 && maps_in_teams(queue.device, count)) {
    team_cofactor_kernel<<<blocks(count * ThreadTeam::kMembers), kThreads, 0, stream>>>(
        static_cast<Jacobian<Quadratic<Fp>>*>(task.points.data), count);
  } else {
    cofactor_kernel<Curve><<<blocks(count), kThreads, 0, stream>>>(points, count);
  }
  if (task.strict) strict_kernel<Curve><<<blocks(count), kThreads, 0, stream>>>(task);
  check_launch();
}

}  // namespace

void map_to_points(LuxQueue& queue, const LuxMapTask* task) {
  (task->group == LUX_GROUP_BLS12_381_G2 ? launch<Bls12381G2> : launch<Bls12381G1>)(queue, *task);
}

}  // namespace lux::cuda
