// Key switch and bootstrap with resident keys.
#include <cstring>

#include "api/fhe/keys.hpp"
#include "api/staged.hpp"

using namespace lux;
using namespace lux::core;

namespace {

LuxFheTables checked_tables(const Queue& queue, LuxFheTables tables, const FheParams& params, size_t count) {
  const bool indexed = !left_out(tables.indices);
  require(tables.count != 0, "tables.count is 0");
  require(indexed || tables.count == 1 || tables.count == count, "tables.count ", tables.count,
          " is neither 1 nor count, and there are no indices");
  tables.tables = checked_buffer(
      queue, tables.tables, byte_size(tables.count, params.sizes.table, "tables.count"), "tables.tables");
  tables.indices =
      checked_buffer(queue, tables.indices, indexed ? count * sizeof(uint32_t) : 0, "tables.indices");
  return tables;
}

void check_indices(const LuxFheTables& tables) {
  if (on_device(tables.indices)) return;
  for (size_t i = 0; i < tables.indices.size / sizeof(uint32_t); ++i) {
    uint32_t index = 0;
    std::memcpy(&index, bytes_of(tables.indices) + i * sizeof index, sizeof index);
    require(index < tables.count, "tables.indices[", i, "] is ", index, ", and tables.count is ",
            tables.count);
  }
}

// Whole waves, if their working memory allows one.
size_t piece_size(const Steps& steps, const LuxFheKeys& keys) {
  constexpr size_t kMostWaves = 16;
  // WebGPU promises no buffer of more than 256 MiB.
  const bool on_wgpu = steps.table.backend == LUX_BACKEND_DAWN || steps.table.backend == LUX_BACKEND_METAL;
  const size_t most_bytes = size_t{on_wgpu ? 256U : 1024U} << 20;
  const FheParams& params = keys.params;
  const size_t accumulator = params.sizes.large_ciphertext + params.sizes.table;
  const size_t each =
      accumulator * (keys.products ? 3 + params.levels : 3) + 2 * params.sizes.small_ciphertext;
  const size_t wave = steps.table.fhe->wave(steps.handle()), fitting = divide_up(most_bytes, each);
  return fitting < wave ? fitting : std::min(fitting / wave, kMostWaves) * wave;
}

// A large input is switched. With `tables`, what is then small is bootstrapped.
void run(LuxGPU* gpu, const LuxFheKeys* loaded, LuxFheForm form, LuxBuffer input, size_t count,
         const LuxFheTables* given, LuxBuffer output, LuxStream* stream) {
  const std::shared_ptr<Queue>& queue = queue_of(gpu, stream);
  const LuxFheKeys& keys = not_null(loaded, "keys");
  const FheParams& params = keys.params;
  const bool switches = form == LUX_FHE_LARGE, bootstraps = given != nullptr;
  require(keys.queue->shares_device(*queue), "keys belong to another backend or device");
  require(!switches || keys.key_switch.data.size != 0, "keys were loaded with no switch_key");
  require(!bootstraps || keys.rotation.data.size != 0, "keys were loaded with no bootstrap_key");
  if (count == 0) return;
  const auto bytes = [&](LuxFheForm of) { return byte_size(count, params.words(of) * kWordBytes, "count"); };
  input = checked_buffer(*queue, input, bytes(form), "input");
  output = checked_buffer(*queue, output, bytes(bootstraps ? LUX_FHE_LARGE : LUX_FHE_SMALL), "output");
  const LuxFheTables tables = bootstraps ? checked_tables(*queue, *given, params, count) : LuxFheTables{};
  require(!overlap(output, input) || (switches && bootstraps && same_range(output, input)),
          "output overlaps input");
  require(!overlap(output, tables.tables) && !overlap(output, tables.indices), "output overlaps tables");

  const Steps steps = fhe_steps(route_to(*gpu, queue, LUX_OP_FHE));
  keys.users.add(queue);
  in_stream_order(steps, {input, output, tables.tables, tables.indices}, [&] {
    check_indices(tables);
    const bool one_each = tables.indices.size == 0 && tables.count > 1;
    const Staged shared = Staged::input(steps, one_each ? LuxBuffer{} : tables.tables);
    for_pieces(count, piece_size(steps, keys), [&](const Piece& piece) {
      const Staged from = Staged::input(steps, piece.of(input));
      const Staged own = Staged::input(steps, one_each ? piece.of(tables.tables) : LuxBuffer{});
      const Staged indices = Staged::input(steps, piece.of(tables.indices), alignof(uint32_t));
      Staged::output(steps, piece.of(output), [&](const LuxBuffer& to) {
        if (!bootstraps) return keys.switch_key(steps, from.buffer(), piece.count, to);
        const Temporary switched = steps.allocate(switches ? piece.count * params.sizes.small_ciphertext : 0);
        if (switches) keys.switch_key(steps, from.buffer(), piece.count, switched.buffer());
        keys.bootstrap(steps, switches ? switched.buffer() : from.buffer(), piece.count,
                       one_each ? LuxFheTables{own.buffer(), piece.count, {}}
                                : LuxFheTables{shared.buffer(), tables.count, indices.buffer()},
                       to);
      });
    });
  });
}

}  // namespace

LuxError lux_fhe_apply(LuxGPU* gpu, const LuxFheKeys* keys, LuxBuffer input, size_t count,
                       LuxFheTables tables, LuxBuffer output, LuxStream* stream) {
  return guard(__func__, [&] { run(gpu, keys, LUX_FHE_LARGE, input, count, &tables, output, stream); });
}

LuxError lux_fhe_keyswitch(LuxGPU* gpu, const LuxFheKeys* keys, LuxBuffer input, size_t count,
                           LuxBuffer output, LuxStream* stream) {
  return guard(__func__, [&] { run(gpu, keys, LUX_FHE_LARGE, input, count, nullptr, output, stream); });
}

LuxError lux_fhe_bootstrap(LuxGPU* gpu, const LuxFheKeys* keys, LuxBuffer input, size_t count,
                           LuxFheTables tables, LuxBuffer output, LuxStream* stream) {
  return guard(__func__, [&] { run(gpu, keys, LUX_FHE_SMALL, input, count, &tables, output, stream); });
}
