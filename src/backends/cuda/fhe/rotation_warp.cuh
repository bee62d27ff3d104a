// The folded FFT across a cluster of blocks, with one block for each slice of the key. Block b keeps the
// coefficients that are b mod the number of blocks, and gets the frequencies that are. For sm_90 and later.
#pragma once

#include "backends/cuda/fhe/rotation.cuh"
#include "kernels/common/mbarrier.cuh"

namespace lux::cuda::rotation::cluster {

inline constexpr int kLanes = 32, kHeld = kSlicePoints / kLanes, kWordsHeld = 2 * kHeld,
                     kBlockWords = 2 * kSlicePoints;

struct Barriers {
  hpc::detail::Mbarrier rotated, forward, inverse, key[2];
};

// Shared memory for a warp that transforms forward, and for any warp. Padding avoids bank conflicts.
struct RowMemory {
  Point inbox[kSlicePoints / 8 * 10], spectrum[kSlicePoints];
};
struct WarpMemory {
  Point inbox[kSlicePoints], swap[kHeld * (kLanes + 8)];
  uint64_t addends[kBlockWords];
};

#if __CUDA_ARCH__ >= 900

using Points = Point[kHeld];

__device__ inline uint32_t remote(const void* local, int block) {
  uint32_t address = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(address)
      : "r"(static_cast<uint32_t>(__cvta_generic_to_shared(local))), "r"(block));
  return address;
}

// `slot` and `barrier` are this block's own; the store goes to their like in `block`.
__device__ inline void send(int block, Point* slot, const Point& value, hpc::detail::Mbarrier& barrier) {
  asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f64 [%0], {%1, %2}, [%3];" ::"r"(
                   remote(slot, block)),
               "d"(value.re), "d"(value.im), "r"(remote(&barrier, block))
               : "memory");
}
__device__ inline void send(int block, uint64_t* slot, uint64_t value, hpc::detail::Mbarrier& barrier) {
  asm volatile(
      "st.async.shared::cluster.mbarrier::complete_tx::bytes.u64 [%0], %1, [%2];" ::"r"(remote(slot, block)),
      "l"(value), "r"(remote(&barrier, block))
      : "memory");
}

// A warp's share of a transform: five passes, each of which turns the top two bits of the coefficient's index
// into the next two bits of the frequency. Between passes, those bits change places with two of the lane's.
template <int M>
class WarpTransform {
 public:
  static constexpr int kBlocks = M / kSlicePoints;

  __device__ WarpTransform(const Roots& roots, int block, WarpMemory& memory, Barriers& barriers)
      : lane_(threadIdx.x % kLanes), block_(block), memory_(memory), barriers_(barriers) {
    const int third = block + kBlocks * (lane_ / 2 % (16 / kBlocks)), fourth = third + 16 * digit<4, 0>();
    const int known[] = {0, lane_ / 8, third, fourth,
                         fourth + 64 * digit<2, 3>()};  // the frequency's low bits
#pragma unroll
    for (int pass = 0; pass < kPasses; ++pass) {
#pragma unroll
      for (int j = 1; j < kHeld; ++j) {
        powers_[pass][j - 1] = roots.power<M>((1 + 4 * known[pass]) * (M / 4 >> 2 * pass) * j);
      }
    }
#pragma unroll
    for (int r = 0; r < kHeld; ++r) {
      // With 512 points the last pass is two of radix 2, for the two values of the frequency's bit 3.
      const int low = M == 512 ? (known[4] & ~8) + r % 2 * 8 : known[4];
      key_indices_[r] = slice_index<M>(low / kBlocks) + 256 / kBlocks * (M == 512 ? r / 2 : r);
      if (M == 512 && r < 2) powers_[4][r] = roots.power<M>(1 + 4 * low);
    }
  }

  // Going in, x[r] is the block's coefficient lane + 32 r. Coming out, it is the frequency at key_index(r).
  __device__ int key_index(int r) const { return key_indices_[r]; }

  __device__ void forward(Points& x, Point* inbox, uint32_t parity) const {
    pass<0, false>(x);
    swap<3, 4>(x);
    pass<1, false>(x);
#pragma unroll
    for (int r = 0; r < kHeld; ++r) {
      const int low = lane_ / 8 + 4 * r, row = block_ * (16 / kBlocks) + low / kBlocks;
      send(low % kBlocks, &inbox[row * 10 + lane_ % 8], x[r], barriers_.forward);
    }
    barriers_.forward.wait(parity);
#pragma unroll
    for (int r = 0; r < kHeld; ++r) x[r] = inbox[lane_ / 2 * 10 + lane_ % 2 + 2 * r];
    pass<2, false>(x);
    swap<4, 0>(x);
    pass<3, false>(x);
    swap<2, 3>(x);
    pass<4, false>(x);
  }

  __device__ void inverse(Points& x, uint32_t parity) const {
    constexpr int kRun = kLanes / kBlocks;  // the lanes that send to one block
    pass<4, true>(x);
    swap<2, 3>(x);
    pass<3, true>(x);
    swap<4, 0>(x);
    pass<2, true>(x);
#pragma unroll
    for (int r = 0; r < kHeld; ++r) {
      send(lane_ / kRun, &memory_.inbox[(block_ * kHeld + r) * kRun + lane_ % kRun], x[r], barriers_.inverse);
    }
    barriers_.inverse.arrive();  // The key has been read, and may be replaced once this phase ends.
    barriers_.inverse.wait(parity);
#pragma unroll
    for (int r = 0; r < kHeld; ++r) {
      const int low = lane_ / 8 + 4 * r;
      x[r] = memory_.inbox[(low % kBlocks * kHeld + lane_ % 8 / 2) * kRun + low / kBlocks * 2 + lane_ % 2];
    }
    pass<1, true>(x);
    swap<3, 4>(x);
    pass<0, true>(x);
  }

 private:
  static constexpr int kPasses = 5;

  template <int Low, int High>
  __device__ int digit() const {
    return (lane_ >> Low & 1) + 2 * (lane_ >> High & 1);
  }

  template <int Pass, bool Inverse>
  __device__ void pass(Points& x) const {
    const auto run = [](auto& points, const Point* powers) {
      const auto power = [&](int j) { return powers[j - 1]; };
      const auto unused = [](int, int) { return Point{}; };
      Inverse ? math::fhe::interpolate(points, power, unused) : math::fhe::evaluate(points, power, unused);
    };
    if constexpr (M == 512 && Pass == kPasses - 1) {
#pragma unroll
      for (int r = 0; r < 2; ++r) {
        Point pair[] = {x[r], x[r + 2]};
        run(pair, &powers_[Pass][r]);
        x[r] = pair[0], x[r + 2] = pair[1];
      }
    } else {
      run(x, powers_[Pass]);
    }
  }

  // The index of x changes places with two bits of the lane.
  template <int Low, int High>
  __device__ void swap(Points& x) const {
    const auto bits = [](int r) { return (r % 2 << Low) + (r / 2 << High); };
    const auto row = [&](int r) { return memory_.swap + r * (kLanes + 8) + bits(r) % 8; };
    __syncwarp();
#pragma unroll
    for (int r = 0; r < kHeld; ++r) row(r)[lane_] = x[r];
    __syncwarp();
#pragma unroll
    for (int r = 0; r < kHeld; ++r) x[r] = row(digit<Low, High>())[(lane_ & ~bits(3)) + bits(r)];
  }

  int lane_, block_;
  WarpMemory& memory_;
  Barriers& barriers_;
  Point powers_[kPasses][kHeld - 1];
  int key_indices_[kHeld];
};

#endif

}  // namespace lux::cuda::rotation::cluster
