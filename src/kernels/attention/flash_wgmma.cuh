// Attention on Hopper. One thread of a block starts TMA loads, and each of the other warpgroups has 64
// queries. While one warpgroup multiplies, the others turn their scores into weights. A step makes one tile's
// scores and applies the weights of the tile before, also where that ended the block's last piece of work.
#pragma once

#include "kernels/attention/flash_outbox.cuh"
#include "kernels/attention/flash_output.cuh"
#include "kernels/attention/flash_warpgroup.cuh"
#include "kernels/common/enqueue.cuh"
#include "kernels/common/ring.cuh"

namespace hpc::detail {

struct FlashMaps {
  CUtensorMap q, k, v, out;
  bool has_out;  // Floats, partial results and ill-aligned rows are stored from registers.
};

struct FlashTuning {
  int dim, keys;  // the longest head, and the keys in a tile
  int groups;     // warpgroups that multiply
  int query_stages, outbox_lines;
};

template <class T, FlashTuning Tuning>
class FlashPipeline {
 public:
  using Element = T;
  static constexpr int kKeys = Tuning.keys, kGroups = Tuning.groups, kRows = kGroups * kWgmmaRows;
  static constexpr int kWarps = kRows / kWarpQueries, kThreads = (kGroups + 1) * kWarpgroup;
  static constexpr int kProducerRegisters = kGroups == 2 ? 40 : 32, kConsumerRegisters = kGroups == 2   ? 232
                                                                                         : kGroups == 3 ? 160
                                                                                                        : 112;
  static constexpr int kLineValues = kLineBytes / sizeof(FlashFactor<T>);

  __device__ void init() {
    queries_.init(kWarps);
    tiles_.init(kWarps);
  }

  // The tiles of keys go from last to first, so that those with hidden keys come first.
  __device__ void produce(const FlashMaps& maps, const FlashShape& shape, const FlashSchedule& schedule) {
    typename Queries::Turn query_turn;
    typename Tiles::Turn turn;
    const auto load = [](auto& ring, auto& at, const CUtensorMap& map, int matrix, int row) {
      ring.produce(at, [&](auto& tile, Mbarrier& full) {
        for (int line = 0; line < Products::kLines; ++line)
          tma_load(tile.boxes[line], map, matrix, row, line * kLineValues, full);
      });
    };
    int last_head = -1, last_key = 0;
    for (int round = 0; index(round) < schedule.count(); ++round) {
      const FlashWork work = works_[round % kWorks] = schedule.work<kKeys>(shape, index(round));
      if (round == 0) await_stream();
      for (int tile = work.end - 1; tile >= work.first; --tile) {
        load(tiles_, turn, maps.k, work.key_head, tile * kKeys);
        if (last_head >= 0) load(tiles_, turn, maps.v, last_head, last_key);
        if (tile == work.end - 1) load(queries_, query_turn, maps.q, work.set, work.top);
        last_head = work.key_head, last_key = tile * kKeys;
      }
    }
    load(tiles_, turn, maps.v, last_head, last_key);
  }

  __device__ void consume(const FlashMaps& maps, const FlashShape& shape, const FlashSchedule& schedule,
                          const FlashOutput<T>& output, int warp) {
    Stepper stepper(tiles_, warp / 4);
    Outbox& outbox = outboxes_[warp % kOutboxes];
    Products products;
    RunningSoftmax softmax;
    typename Queries::Turn query_turn;
    const auto release_queries = [&] {
      queries_.release(query_turn);
      query_turn.advance();
    };
    const auto keep = [&](int i, float low, float high) { products.set_weights(i, low, high); };
    // Short pieces of work leave some warpgroups idle, as if their rows were beyond the set.
    const int slab = warp / 4 * kWgmmaRows, offset = slab < schedule.rows() ? slab : shape.rows;
    FlashPlace place{.top = shape.rows};
    bool weighted = false;
    for (int round = 0;; ++round) {
      const bool more = index(round) < schedule.count();
      FlashWork work{.end = 1};
      if (more) {
        products.set_queries(queries_.acquire(query_turn), slab);
        work = works_[round % kWorks];
      }
      const int top = min(work.top + offset, shape.rows);
      const FlashShape::View view = shape.view(top, kWgmmaRows, work.length);
      for (int tile = work.end - 1; tile >= work.first; --tile) {
        const bool fresh = tile == work.end - 1, seen = tile * kKeys < view.most;
        stepper.step(products, more, seen, round > 0 || !fresh, weighted);
        if (more && tile == work.first) release_queries();
        if (fresh) {
          if (place.top < shape.rows) {
            const auto totals = softmax.normalize(products.sums);
            if (Float16<T> && maps.has_out) {
              outbox.send(maps.out, place.set, place.top, products.sums);
            } else {
              output.store(place, products.sums, totals);
            }
          }
          if (!more) return outbox.wait();
          place = {work.set, top + warp % 4 * kWarpQueries, work.part};
          softmax = {};
#pragma unroll
          for (float& sum : products.sums) sum = 0;
        }
        // Each pass takes one tile with care, and then those that need none.
        for (bool taken = !seen; !taken;) {
          const auto factors = softmax.take(products.scores, shape, place.top, tile * kKeys, work.length,
                                            (tile + 1) * kKeys > view.least);
#pragma unroll
          for (int i = 0; i < kKeys / 2; i += 2) keep(i, products.scores[i], products.scores[i + 1]);
          if (tile < work.end - 1) RunningSoftmax::rescale(products.sums, factors);
          taken = true;
          if (tile * kKeys > view.least) break;
          // A warp's own state must not choose the step: all four must reach the same wgmma instruction.
          const bool settled = softmax.settled();
          while (taken && tile > work.first) {
            --tile;
            stepper.step(products, true, true, true, true);
            if (tile == work.first) release_queries();
            taken = settled && softmax.try_take(products.scores, shape.scale, keep);
          }
        }
        weighted = seen;
      }
    }
  }

 private:
  using Products = WarpgroupProducts<T, Tuning.dim, kKeys, kRows>;
  using KeyTile = typename Products::KeyTile;
  using Outbox = FlashOutbox<FlashFactor<T>, Tuning.outbox_lines>;
  static constexpr int kOutboxes = Float16<T> ? kWarps : 1;  // float uses none
  using Queries = Ring<typename Products::QueryTile, Tuning.query_stages, 1>;
  // Keys and values, in the order of their use. A block may have 227 KiB, of which two go to the barriers and
  // the works.
  using Tiles =
      Ring<KeyTile, (225 * 1024 - sizeof(Queries) - kOutboxes * sizeof(Outbox)) / sizeof(KeyTile), 1>;
  // A piece of work is published with its queries, and written before their stage is known to be free.
  static constexpr int kWorks = 4;
  static_assert(kWorks > Tuning.query_stages);

  // Rounds go back and forth over the blocks, which evens out work that gets ever shorter.
  __device__ static int index(int round) {
    return round * gridDim.x + (round % 2 == 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x);
  }

  // A warpgroup's way through the tiles. The warpgroups take turns on the tensor cores: each has a named
  // barrier, which the one before it signals.
  class Stepper {
   public:
    __device__ Stepper(Tiles& tiles, int group) : tiles_(tiles), group_(group) {
      if (group == kGroups - 1) pass_turn();
    }

    // A tile passes through the ring even if this warpgroup has no use for it.
    __device__ __forceinline__ void step(Products& products, bool has_keys, bool score, bool has_values,
                                         bool weigh) {
      uint64_t keys = 0, values = 0;
      const typename Tiles::Turn key_turn = turn_;
      if (has_keys) keys = wgmma_descriptor(&tiles_.acquire(turn_)), turn_.advance();
      const typename Tiles::Turn value_turn = turn_;
      if (has_values) values = wgmma_descriptor(&tiles_.acquire(turn_), kKeys * kLineBytes), turn_.advance();
      asm volatile("bar.sync %0, %1;" ::"r"(1 + group_), "n"(2 * kWarpgroup) : "memory");
      // A branch between a product and its wait would make the compiler wait after each instruction.
      const auto started = [&] { pass_turn(); };
      if (score && weigh) {
        products.template multiply<true, true>(keys, values, started);
      } else if (score) {
        products.template multiply<true, false>(keys, values, started);
      } else if (weigh) {
        products.template multiply<false, true>(keys, values, started);
      } else {
        pass_turn();
      }
      if (has_keys) tiles_.release(key_turn);
      if (has_values) tiles_.release(value_turn);
    }

   private:
    __device__ void pass_turn() const {
      const int next = group_ == kGroups - 1 ? 0 : group_ + 1;
      asm volatile("bar.arrive %0, %1;" ::"r"(1 + next), "n"(2 * kWarpgroup) : "memory");
    }

    Tiles& tiles_;
    int group_;
    typename Tiles::Turn turn_;
  };

  Queries queries_;
  Tiles tiles_;
  Outbox outboxes_[kOutboxes];
  FlashWork works_[kWorks];
};

}  // namespace hpc::detail
