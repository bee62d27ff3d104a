// The fhe family's table, and its small steps.
#include "backends/webgpu/fhe/steps.hpp"

namespace lux::webgpu {
namespace fhe {

// A group for each ciphertext.
struct RunSwitchModulus {
  static constexpr uint32_t kThreads = 64;

  SwitchModulus step;

  void operator()(uint32_t row, uint32_t thread) const {
    auto& errors = workgroup<std::array<__int128_t, kThreads>>();
    errors[thread] = step.masks(row, thread, kThreads);
    barrier();
    if (thread != 0) return;
    __int128_t sum = 0;
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < kThreads; ++i) sum += errors[i];
    step.body(row, sum);
  }
};

// The first window on the tables writes every accumulator, and a later one only its own.
struct StartFromWindow : Start {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a kernel has no virtual calls.
  void operator()(size_t row, size_t column) const {
    if (first_table == 0 || table_of(row) < tables.count) Start::operator()(row, column);
  }
};

void finish_switch(Device& device, const FinishSwitch& job) {
  run(device, job, 100 + 20 * static_cast<double>(job.parts));
}

namespace {

constexpr double kSwitchWordCost = 150;

size_t accumulator_bytes(const LuxBootstrapShape& shape) { return kWord * (shape.k + size_t{1}) * shape.N; }

// Calls body(rows, their batch), where a row of no other operand has more than `bytes`.
template <class Body>
void for_rotations(Device& device, const LuxRotations& batch, size_t bytes, const Body& body) {
  const size_t mask = sizeof(uint32_t) * batch.shape.n, accumulator = accumulator_bytes(batch.shape);
  for_rows(device, batch.count, std::max({bytes, mask, accumulator}), [&](const Rows& rows) {
    body(rows,
         LuxRotations{batch.shape, rows.count, rows.of(batch.masks, mask),
                      rows.of(batch.bodies, sizeof(uint32_t)), rows.of(batch.accumulators, accumulator)});
  });
}

void switch_modulus(Device& device, const LuxRotations* batch, bool centred, LuxBuffer input) {
  const size_t bytes = kWord * (batch->shape.n + size_t{1});
  for_rotations(device, *batch, bytes, [&](const Rows& rows, const LuxRotations& some) {
    for_groups(device, rows.count, RunSwitchModulus{{some, centred, rows.of(input, bytes)}},
               3.0 * batch->shape.n + 1000);
  });
}

void start(Device& device, const LuxRotations* batch, const LuxFheTables* tables) {
  const size_t bytes = kWord * batch->shape.N;
  for_rotations(device, *batch, 0, [&](const Rows& rows, const LuxRotations& some) {
    const LuxBuffer indices = rows.of(tables->indices, sizeof(uint32_t));
    const auto from = [&](const Rows& own, size_t first) {
      run(device, StartFromWindow{{some, {own.of(tables->tables, bytes), own.count, indices}, first}});
    };
    if (indices.size == 0 && tables->count != 1) return from(rows, 0);
    for_rows(device, tables->count, bytes, [&](const Rows& own) { from(own, own.first); });
  });
}

void digits(Device& device, const LuxRotations* batch, uint32_t step, LuxBuffer out) {
  const size_t bytes = accumulator_bytes(batch->shape) * batch->shape.levels;
  for_rotations(device, *batch, bytes, [&](const Rows& rows, const LuxRotations& some) {
    run(device, Digits{some, step, rows.of(out, bytes)}, 200 + 20.0 * batch->shape.levels);
  });
}

void extract(Device& device, const LuxRotations* batch, LuxBuffer output) {
  const size_t bytes = kWord * (size_t{batch->shape.k} * batch->shape.N + 1);
  for_rotations(device, *batch, bytes, [&](const Rows& rows, const LuxRotations& some) {
    run(device, Extract{some, rows.of(output, bytes)});
  });
}

void linear(Device& device, const LuxLinearTask* task) {
  const size_t bytes = kWord * task->words;
  for_rows(device, task->count, bytes, [&](const Rows& rows) {
    run(device, Linear{{rows.count, task->words, rows.of(task->a, bytes), rows.of(task->b, bytes),
                        rows.of(task->output, bytes), task->a_weight, task->b_weight, task->constant}});
  });
}

void combine(Device& device, const LuxCombineTask* task) {
  const size_t bytes = kWord * task->words, terms = sizeof(LuxFheTerm) * task->width;
  for_rows(device, task->count, std::max(bytes, terms), [&](const Rows& rows) {
    // With no inputs there is one empty window on them, for the constants.
    for_rows(device, std::max<size_t>(task->inputs.size / bytes, 1), bytes, [&](const Rows& inputs) {
      run(device,
          Combine{{rows.count, task->words, task->width, task->first_input + inputs.first,
                   inputs.of(task->inputs, bytes), rows.of(task->terms, terms), rows.of(task->output, bytes),
                   task->one}},
          50 + 30 * static_cast<double>(task->width));
    });
  });
}

void switch_by_words(Device& device, const LuxSwitchKey* key, uint64_t q, LuxBuffer input, LuxBuffer output,
                     size_t count) {
  constexpr size_t kLeastRows = 128, kMostThreadWords = 1 << 14;
  const size_t from = kWord * (key->n_in + size_t{1}), to = kWord * (key->n_out + size_t{1});
  for_rows(device, count, std::max(from, to), [&](const Rows& rows) {
    const size_t fitting = std::max<size_t>(device.most_items(rows.count * to), 1);
    const size_t parts = std::min<size_t>({divide_up(kLeastRows, rows.count), key->n_in, fitting});
    const Scratch<uint64_t> sums(device, rows.count * parts * (to / kWord));
    FinishSwitch job{*key,       Modulus(q), rows.of(input, from), rows.of(output, to),
                     rows.count, parts,      sums.data()};
    const auto add = [&](const Rows& inputs) {
      job.key.data = inputs.of(key->data, to * key->levels);
      run(device, SumRows{job, inputs.first, inputs.first + inputs.count},
          kSwitchWordCost * static_cast<double>((key->levels + 1) * divide_up(inputs.count, parts)));
    };
    for_rows(device, key->n_in, to * key->levels, add, parts * kMostThreadWords / key->levels);
    finish_switch(device, job);
  });
}

// WebGPU does not tell how many groups a device runs at once.
size_t wave(LuxQueue*) { return 264; }

double switch_seconds(LuxQueue* queue, size_t key_words, uint64_t) {
  const auto words = static_cast<double>(key_words);
  return expected_seconds(*queue, kWord * words, words, kSwitchWordCost, 2);
}

// One group runs all the steps.
double rotation_seconds(LuxQueue* queue, size_t key_words, uint32_t) {
  constexpr double kThreads = 256;
  const auto words = static_cast<double>(key_words);
  return expected_seconds(*queue, kWord * words, kThreads, kRotationWordCost * words / kThreads, 20);
}

}  // namespace
}  // namespace fhe

extern const LuxFheOps fhe_ops{
    .size = sizeof(LuxFheOps),
    .rotation = &fhe::rotation_ops,
    .key_switch = &fhe::switch_ops,
    .switch_modulus = queue_entry<fhe::switch_modulus>,
    .start = queue_entry<fhe::start>,
    .digits = queue_entry<fhe::digits>,
    .extract = queue_entry<fhe::extract>,
    .switch_by_words = queue_entry<fhe::switch_by_words>,
    .linear = queue_entry<fhe::linear>,
    .combine = queue_entry<fhe::combine>,
    .wave = fhe::wave,
    .key_piece_words = size_t{1} << 22,
    .rotation_seconds = fhe::rotation_seconds,
    .switch_seconds = fhe::switch_seconds,
};

}  // namespace lux::webgpu
