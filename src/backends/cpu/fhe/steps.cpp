// The fhe family's table, and its small steps.
#include <vector>

#include "backends/cpu/runtime/memory.hpp"
#include "backends/entry.hpp"
#include "backends/fhe_steps.hpp"

namespace lux::cpu::LUX_LEVEL {

extern const LuxRotationOps rotation_ops;
extern const LuxSwitchOps switch_ops;

namespace {

constexpr size_t kGrainWords = size_t{1} << 15;

template <class Step>
void run(const Step& shared) {
  parallel_ranges(shared.grid.rows, divide_up(kGrainWords, shared.grid.columns),
                  [&](size_t begin, size_t end) {
                    const Step step = shared;  // which the step's own stores cannot alias
                    for (size_t row = begin; row < end; ++row) {
                      for (size_t column = 0; column < step.grid.columns; ++column) step(row, column);
                    }
                  });
}

void switch_modulus(LuxQueue*, const LuxRotations* batch, bool centred, LuxBuffer input) {
  const fhe::SwitchModulus step{*batch, centred, input};
  parallel_ranges(batch->count, divide_up(kGrainWords, batch->shape.n), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) step.body(row, step.masks(row, 0, 1));
  });
}

void start(LuxQueue*, const LuxRotations* batch, const LuxFheTables* tables) {
  run(fhe::Start{*batch, *tables});
}
void digits(LuxQueue*, const LuxRotations* batch, uint32_t step, LuxBuffer out) {
  run(fhe::Digits{*batch, step, out});
}
void extract(LuxQueue*, const LuxRotations* batch, LuxBuffer output) { run(fhe::Extract{*batch, output}); }
void linear(LuxQueue*, const LuxLinearTask* task) { run(fhe::Linear{*task}); }
void combine(LuxQueue*, const LuxCombineTask* task) { run(fhe::Combine{*task}); }

// A ProductSum for a modulus that divides 2^64.
struct WrappingSum {
  uint64_t sum = 0;

  void add(uint64_t a, uint64_t b) { sum += a * b; }
  uint64_t residue(const fhe::Modulus& q) const { return q.reduce(sum); }
};

bool wraps(uint64_t q) { return (q & (q - 1)) == 0; }

// One part of one ciphertext's sum.
template <class Sum>
void sum_rows(const fhe::FinishSwitch& job, size_t row, size_t part) {
  const size_t n_in = job.key.n_in, width = job.grid.columns, each = divide_up(n_in, job.parts);
  const fhe::Gadget gadget(job.q, job.key.levels, job.key.base_log);
  std::vector<Sum> sums(width);
  for (size_t i = part * each; i < std::min(n_in, (part + 1) * each); ++i) {
    const uint64_t word = job.q.reduce(fhe::items_of(job.input)[row * (n_in + 1) + i]);
    gadget.for_digits(word, [&](uint32_t level, int64_t digit) {
      const uint64_t factor = job.q.reduce_signed(digit);
      const uint64_t* words = fhe::items_of(job.key.data) + (i * job.key.levels + level) * width;
#pragma GCC unroll 4
      for (size_t j = 0; j < width; ++j) sums[j].add(factor, words[j]);
    });
  }
  for (size_t j = 0; j < width; ++j) job.sums[(row * job.parts + part) * width + j] = sums[j].residue(job.q);
}

size_t switch_threads(size_t key_words) {
  return std::min(thread_count(), divide_up(key_words, 4 * kGrainWords));
}

void switch_by_words(LuxQueue*, const LuxSwitchKey* key, uint64_t q, LuxBuffer input, LuxBuffer output,
                     size_t count) {
  const size_t parts = divide_up(switch_threads(key->data.size / sizeof(uint64_t)), count);
  const Scratch<uint64_t> sums(count * parts * (key->n_out + size_t{1}));
  const fhe::FinishSwitch job{*key, fhe::Modulus(q), input, output, count, parts, sums.data()};
  const auto sum = wraps(q) ? sum_rows<WrappingSum> : sum_rows<math::fhe::ProductSum>;
  parallel_for(count * parts, [&](size_t task) { sum(job, task / parts, task % parts); });
  run(job);
}

size_t wave(LuxQueue*) { return 8 * thread_count(); }

double rotation_seconds(LuxQueue*, size_t key_words, uint32_t) {
  return 8e-9 * static_cast<double>(key_words);
}

// Threads share the memory's bandwidth.
double switch_seconds(LuxQueue*, size_t key_words, uint64_t q) {
  const double each = (wraps(q) ? 0.8e-9 : 1.4e-9) / static_cast<double>(switch_threads(key_words));
  return std::max(each, 0.1e-9) * static_cast<double>(key_words);
}

}  // namespace

extern constinit const LuxFheOps fhe_ops{
    .size = sizeof(LuxFheOps),
    .rotation = &rotation_ops,
    .key_switch = &switch_ops,
    .switch_modulus = entry<switch_modulus>,
    .start = entry<start>,
    .digits = entry<digits>,
    .extract = entry<extract>,
    .switch_by_words = entry<switch_by_words>,
    .linear = entry<linear>,
    .combine = entry<combine>,
    .wave = wave,
    .key_piece_words = size_t{1} << 17,  // The piece is still in the cache when it is used.
    .rotation_seconds = rotation_seconds,
    .switch_seconds = switch_seconds,
};

}  // namespace lux::cpu::LUX_LEVEL
