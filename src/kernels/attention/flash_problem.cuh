// What the attention kernels are given, and how it is cut into pieces of work.
#pragma once

#include <algorithm>

#include "kernels/common/index.cuh"
#include "kernels/common/launch.cuh"

namespace hpc::detail {

// The queries are `sets` matrices of `rows` rows, each of which reads one head of keys. A set is one head, or
// all heads of a group if they are short: their rows then share tiles, and with them the reads of the keys.
struct FlashShape {
  int sets, rows, queries, keys, dim;
  Divisor sets_per_key_head, sets_per_item, rows_per_head;
  const int* lengths;  // of each item's keys, if not null
  bool causal;
  float scale;  // times log2(e)

  // The keys that a row of a set sees, if the set has `length`. It may be negative.
  __device__ int visible(int row, int length) const {
    if (!causal) return length;
    if (rows > queries) row = static_cast<int>(rows_per_head.divide(row).remainder);
    return row + 1 + length - queries;
  }

  struct View {
    int least, most;
  };

  // The same for the rows that exist among `count` from `top` on.
  __device__ View view(int top, int count, int length) const {
    if (top >= rows) return {0, 0};
    if (!causal) return {length, length};
    const int least = visible(top, length), most = least + min(count, rows - top) - 1;
    return most <= length ? View{least, most} : View{1 + length - queries, length};
  }
};

// `count` matrices, `stride` elements apart, whose rows are `pitch` apart.
template <class T>
struct Heads {
  const T* data;
  int count, rows, pitch;
  int64_t stride;
};

template <class T, class Input = T>
struct FlashProblem {
  FlashShape shape;
  Heads<Input> q, k, v;
  T* out;
};

// Some rows of a set, and the tiles of keys in [first, end) that they are to take. There is at least one.
struct alignas(16) FlashWork {
  int set, key_head, length, top, part, first, end;
};

// Numbers the pieces of work. Where the rows alone cannot fill the device, each tile of them is cut into
// parts along the keys.
class FlashSchedule {
 public:
  // A piece has `rows` rows, takes `keys` keys in a step, and is one of `slots` that run together.
  FlashSchedule(const FlashShape& shape, int rows, int keys, int slots)
      : rows_(rows), down_(static_cast<int>(divide_up(shape.rows, rows))) {
    const int64_t tiles = int64_t{down_} * shape.sets;
    choose_parts(tiles, divide_up(shape.keys, keys), slots);
    count_ = static_cast<int>(tiles * parts());
    const bool uneven = shape.causal && shape.rows == shape.queries;
    const int64_t height = !uneven ? down_ : tiles <= kMostRounds * slots ? 1 : std::min(kBand, down_);
    band_ = Divisor(height);
    last_band_ = Divisor((down_ - 1) % height + 1);
    band_tiles_ = Divisor(height * shape.sets);
  }

  // An estimate, in steps.
  int64_t time() const { return time_; }
  __host__ __device__ int rows() const { return rows_; }
  __host__ __device__ int count() const { return count_; }
  __host__ __device__ int parts() const { return static_cast<int>(parts_.value()); }

  // Under the mask, later rows take longer, so they come first. The tiles of a band follow each other, and so
  // find their keys in L2.
  template <int Keys>
  __device__ FlashWork work(const FlashShape& shape, int index) const {
    const auto [tile, part] = parts_.divide(index);
    const auto [band, in_band] = band_tiles_.divide(tile);
    const int above = down_ - static_cast<int>(band * band_.value());
    const auto [set, place] = (above < band_.value() ? last_band_ : band_).divide(in_band);
    FlashWork work{.set = static_cast<int>(set),
                   .key_head = static_cast<int>(shape.sets_per_key_head.divide(set).quotient),
                   .length = shape.keys,
                   .top = (above - 1 - static_cast<int>(place)) * rows_,
                   .part = static_cast<int>(part)};
    if (shape.lengths != nullptr)
      work.length = max(0, min(shape.keys, shape.lengths[shape.sets_per_item.divide(set).quotient]));
    const int64_t tiles = divide_up(max(1, shape.view(work.top, rows_, work.length).most), Keys);
    work.first = static_cast<int>(parts_.divide(tiles * part).quotient);
    work.end = static_cast<int>(parts_.divide(tiles * (part + 1)).quotient);
    // A part with nothing to do takes a tile that no row sees.
    if (work.first == work.end) work.first = static_cast<int>(tiles), work.end = work.first + 1;
    return work;
  }

 private:
  static constexpr int kBand = 16, kMostParts = 256;
  static constexpr int kMostRounds = 4;  // Beyond so many, the last one's idle slots matter little.

  void choose_parts(int64_t tiles, int64_t steps, int slots) {
    constexpr int kStartSteps = 1, kMergeSteps = 4;
    time_ = divide_up(tiles, slots) * (steps + kStartSteps);
    for (int rounds = 1; rounds <= kMostRounds; ++rounds) {
      const int64_t each = divide_up(steps, std::clamp<int64_t>(rounds * slots / tiles, 1, kMostParts));
      const int64_t parts = divide_up(steps, each);
      const int64_t time = divide_up(tiles * parts, slots) * (each + kStartSteps) + kMergeSteps;
      if (time + time / 20 < time_) time_ = time, parts_ = Divisor(parts);
    }
  }

  int64_t time_;
  int rows_, down_, count_;
  Divisor parts_, band_, last_band_, band_tiles_;
};

}  // namespace hpc::detail
