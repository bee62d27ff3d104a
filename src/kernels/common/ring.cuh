// A queue of stages in shared memory, from one thread that starts TMA loads to the warps that use them. The
// blocks of a cluster load into each other's stages, so a stage is free only when all of them are done with
// it.
#pragma once

#include "kernels/common/launch.cuh"
#include "kernels/common/mma.cuh"
#include "kernels/common/tma.cuh"

namespace hpc::detail {

template <class Stage, int Stages, int Blocks>
class Ring {
 public:
  // Each thread keeps its own place in the ring.
  struct Turn {
    int index = 0;
    uint32_t lap = 0;  // modulo 2

    __device__ void advance() {
      if (++index < Stages) return;
      index = 0;
      lap ^= 1;
    }
  };

  // All threads of the cluster call it. `warps` of each block will consume.
  __device__ void init(int warps) {
    if (threadIdx.x < Stages) {
      full_[threadIdx.x].init(1);
      free_[threadIdx.x].init(warps * Blocks);
    }
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
  }

  // Once the stage is free, load(stage, barrier) starts this block's share of the loads that fill all of it.
  template <class Load>
  __device__ void produce(Turn& turn, const Load& load) {
    free_[turn.index].wait(turn.lap ^ 1);
    full_[turn.index].arrive_expecting(sizeof(Stage));
    load(stages_[turn.index], full_[turn.index]);
    turn.advance();
  }

  // The producer's last call: a block must not exit while another can still signal it.
  __device__ void drain(Turn turn) {
    for (int i = 0; i < Stages; ++i, turn.advance()) free_[turn.index].wait(turn.lap ^ 1);
  }

  __device__ const Stage& acquire(Turn turn) {
    full_[turn.index].wait(turn.lap);
    return stages_[turn.index];
  }

  // A whole warp calls it, once its reads of the stage are complete. Lane i tells block i.
  __device__ void release(Turn turn) {
    const uint32_t lane = threadIdx.x % kWarp;
    if (lane >= Blocks) return;
    asm volatile(
        "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
        " mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(shared_address(&free_[turn.index])),
        "r"(lane)
        : "memory");
  }

 private:
  Stage stages_[Stages];
  Mbarrier full_[Stages], free_[Stages];
};

}  // namespace hpc::detail
