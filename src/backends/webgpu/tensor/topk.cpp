// Groups sort the best merits of short stretches into runs, which are merged in pairs. A merit of 0 is
// padding.
#include <bit>

#include "backends/webgpu/tensor/operations.hpp"
#include "math/tensor/rank.hpp"

namespace lux::webgpu::tensor {

// A bitonic network, which drops the worse half of each merge once its runs have 2^kept_bits.
struct SortRuns {
  static constexpr uint32_t kThreads = 256, kMerits = 2048;

  AnyFloat in;
  const uint64_t* ceiling;  // Unless it is NULL, only merits below it count.
  uint64_t* out;
  uint32_t length, first_index, row_runs, runs, span_bits, kept_bits;

  // Orders the first 2^bits places of each block of 2^block_bits, each with the place that differs in `mask`.
  static void exchange(uint32_t thread, uint32_t block_bits, uint32_t bits, uint32_t gap, uint32_t mask) {
    auto& merits = workgroup<uint64_t[kMerits]>();
    for (uint32_t pair = thread; pair < kMerits >> block_bits << bits; pair += kThreads) {
      const uint32_t own = pair & ((1 << bits) - 1),
                     place = (pair >> bits << block_bits) + own + (own & -gap);
      const uint64_t a = merits[place], b = merits[place ^ mask];
      if (a >= b) continue;
      merits[place] = b;
      merits[place ^ mask] = a;
    }
    barrier();
  }

  void operator()(uint32_t group, uint32_t thread) const {
    auto& merits = workgroup<uint64_t[kMerits]>();
    const uint32_t first_run = group * (kMerits >> span_bits);
    const uint64_t top = ceiling != nullptr ? *ceiling - 1 : UINT64_MAX;
    for (uint32_t place = thread; place < kMerits; place += kThreads) {
      const uint32_t run = first_run + (place >> span_bits);
      const uint32_t column = (run % row_runs << span_bits) + (place & ((1 << span_bits) - 1));
      const bool exists = run < runs && column < length;
      const uint64_t merit =
          math::merit(in.element(exists ? run / row_runs * length + column : 0), first_index + column);
      merits[place] = exists && merit <= top ? merit : 0;
    }
    barrier();
    for (uint32_t level = 0; level < span_bits; ++level) {
      const uint32_t bits = std::min(level, kept_bits), run = 1 << bits;
      exchange(thread, level + 1, bits, run, (1 << level) + run - 1);
      for (uint32_t gap = run / 2; gap != 0; gap /= 2)
        exchange(thread, level + 1, std::min(level + 1, kept_bits) - 1, gap, gap);
    }
    for (uint32_t i = thread; i < kMerits >> span_bits << kept_bits; i += kThreads) {
      if (first_run + (i >> kept_bits) >= runs) break;
      out[(first_run << kept_bits) + i] =
          merits[(i >> kept_bits << span_bits) + (i & ((1 << kept_bits) - 1))];
    }
  }
};

// Each merit finds its place by a search of the other run. A row's last run may have padding for a partner.
struct MergeRuns {
  static constexpr uint32_t kThreads = 256;

  const uint64_t* in;
  uint64_t* out;
  uint32_t row_runs, length, merged_length;

  void operator()(uint32_t item) const {
    const uint32_t pairs = (row_runs + 1) / 2, i = item % length, pair = item / length / 2;
    const uint32_t run = item / length % (2 * pairs), row = pair / pairs;
    const auto at = [&](uint32_t which, uint32_t place) {
      return which < row_runs ? in[(row * row_runs + which) * length + place] : 0;
    };
    const uint64_t own = at(run, i);
    uint32_t before = 0;
    for (uint32_t end = length; before < end;) {
      const uint32_t middle = (before + end) / 2;
      const uint64_t other = at(run ^ 1, middle);
      const bool precedes = other > own || (other == own && run % 2 == 1);
      before = precedes ? middle + 1 : before;
      end = precedes ? end : middle;
    }
    if (i + before < merged_length) out[pair * merged_length + i + before] = own;
  }
};

// Writes the results whose elements lie in `in`, which has `length` of each row from first_index on.
struct GatherBest {
  static constexpr uint32_t kThreads = 256;

  const uint64_t* merits;
  AnyFloat in, values;
  int32_t* indices;
  uint32_t run_length, k, length, first_index;

  void operator()(uint32_t item) const {
    const int32_t index = math::index_of(merits[item / k * run_length + item % k]);
    if (index - first_index >= length) return;
    indices[item] = index;
    values.put(item, in.fetch(item / k * length + index - first_index));
  }
};

namespace {

using Merits = Scratch<uint64_t>;

// Sorted runs of `length`, row_runs for each row.
struct Runs {
  std::unique_ptr<Merits> merits;
  uint32_t rows, row_runs, length;

  Runs(Device& device, uint32_t row_count, uint32_t runs, uint32_t run_length)
      : merits(std::make_unique<Merits>(device, size_t{row_count} * runs * run_length)),
        rows(row_count),
        row_runs(runs),
        length(run_length) {}

  uint64_t* data() const { return merits->data(); }
};

// Leaves one run of at least k for each row.
Runs merge(Device& device, Runs runs, uint32_t k) {
  while (runs.row_runs > 1 || runs.length < k) {
    Runs merged(device, runs.rows, (runs.row_runs + 1) / 2, std::min(2 * runs.length, k));
    for_each(device, size_t{runs.rows} * merged.row_runs * 2 * runs.length,
             MergeRuns{runs.data(), merged.data(), runs.row_runs, runs.length, merged.length}, 400);
    runs = std::move(merged);
  }
  return runs;
}

// One launch's rows, or some columns of one row.
struct Stretch {
  AnyFloat in;
  uint32_t rows, length, first_index;
};

Runs best_of(Device& device, const Stretch& at, uint32_t k, const uint64_t* ceiling) {
  const uint32_t span = std::min(std::bit_ceil(at.length), SortRuns::kMerits),
                 kept = std::min(std::bit_ceil(k), span);
  Runs runs(device, at.rows, divide_up(at.length, span), kept);
  const auto bits = [](uint32_t power) { return static_cast<uint32_t>(std::countr_zero(power)); };
  const SortRuns task{
      at.in,      ceiling,   runs.data(), at.length, at.first_index, runs.row_runs, runs.rows * runs.row_runs,
      bits(span), bits(kept)};
  for_groups(device, divide_up(task.runs, SortRuns::kMerits / span), task, 8000);
  return merge(device, std::move(runs), k);
}

void copy_merits(Device& device, uint64_t* to, const uint64_t* from, size_t count) {
  const size_t size = count * sizeof(uint64_t);
  copy(device, describe(to, size, LUX_MEMORY_DEVICE), describe(from, size, LUX_MEMORY_DEVICE));
}

// The stretches are of the same rows, and there is one row if they are several.
Runs best_of_all(Device& device, std::span<const Stretch> stretches, uint32_t k, const uint64_t* ceiling) {
  Runs best = best_of(device, stretches[0], k, ceiling);
  for (const Stretch& stretch : stretches.subspan(1)) {
    Runs both(device, 1, 2, k);
    copy_merits(device, both.data(), best.data(), k);
    copy_merits(device, both.data() + k, best_of(device, stretch, k, ceiling).data(), k);
    best = merge(device, std::move(both), k);
  }
  return best;
}

}  // namespace

// A row that is longer than one launch gives its results a page at a time, each below the last of the page
// before.
void topk(Device& device, LuxDtype dtype, const void* source, void* values, int32_t* indices,
          int64_t row_count, int64_t row_length, int64_t wanted) {
  const Elements in(source, dtype), out(values, dtype);
  const size_t rows = row_count, length = row_length, k = wanted;
  const size_t most =
      std::bit_floor(device.most_items(sizeof(uint64_t))) / 2;  // Padding may double the merits.
  const size_t together = std::max<size_t>(most / length, 1);
  const Merits ceiling(device, k > most ? 1 : 0);
  for (size_t row = 0; row < rows; row += together) {
    const auto count = static_cast<uint32_t>(std::min(together, rows - row));
    std::vector<Stretch> stretches;
    for (size_t column = 0; column < length; column += most) {
      const auto columns = static_cast<uint32_t>(std::min(most, length - column));
      stretches.push_back({in.view<AnyFloat>(device, row * length + column, size_t{count} * columns), count,
                           columns, static_cast<uint32_t>(column)});
    }
    for (size_t done = 0; done < k; done += most) {
      const auto page = static_cast<uint32_t>(std::min(most, k - done));
      const size_t first = row * k + done, results = size_t{count} * page;
      const Runs best = best_of_all(device, stretches, page, done != 0 ? ceiling.data() : nullptr);
      for (const Stretch& at : stretches) {
        const GatherBest task{best.data(),
                              at.in,
                              out.view<AnyFloat>(device, first, results),
                              window(device, indices + first, results),
                              best.length,
                              page,
                              at.length,
                              at.first_index};
        for_each(device, results, task, 80);
      }
      if (done + page < k) copy_merits(device, ceiling.data(), best.data() + page - 1, 1);
    }
  }
}

}  // namespace lux::webgpu::tensor
