#include <lux/gpu/plugin/threshold.h>

#include <cstring>

#include "api/items.hpp"
#include "api/signature/messages.hpp"
#include "api/threshold/checks.hpp"
#include "backends/secp256k1_layout.hpp"
#include "common/declassify.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::math::secp256k1;

namespace {

using Value = std::array<uint8_t, kScalarBytes>;

// It sets `task.faults`. `secrets_name` is that argument's.
void sign(const Route& where, LuxCggmp21Task& task, const char* secrets_name) {
  std::vector<uint8_t> faults(task.count);
  task.faults = host_array(faults);
  check(where.table.threshold->cggmp21_sign(where.handle(), &task));
  declassify(faults.data(), faults.size());
  const size_t bad = std::ranges::find_if(faults, std::identity{}) - faults.begin();
  if (bad == task.count) return;
  require((faults[bad] & LUX_CGGMP21_ZERO_R) == 0, "r_x of item ", bad, " is 0 mod n");
  fail(LUX_ERROR_INVALID_ARGUMENT, secrets_name, "[", bad, "] has a k that is 0 mod n");
}

void require_one_message_for_each_r(const Steps& steps, const LuxBuffer& r_x,
                                    std::span<const Value> digests) {
  const std::vector<uint8_t> copy = steps.download(on_device(r_x) ? r_x : LuxBuffer{});
  const uint8_t* r = on_device(r_x) ? copy.data() : bytes_of(r_x);
  const auto pair = find_conflict(
      digests.size(),
      [&](size_t i) { return Scalar<uint64_t>::residue(read_integer<uint64_t>(r + i * kScalarBytes)); },
      [&](size_t a, size_t b) { return digests[a] != digests[b]; });
  if (!pair) return;
  fail(LUX_ERROR_INVALID_ARGUMENT, "r_x is the same for items ", pair->first, " and ", pair->second,
       ", whose messages differ: that would give the key away");
}

}  // namespace

LuxError lux_cggmp21_partial_sign(LuxGPU* gpu, LuxEcdsaHash hash, LuxBuffer secrets, LuxBuffer r_x,
                                  LuxStrings messages, size_t count, LuxBuffer shares, LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const MessageHash message_hash(hash);
    if (count == 0) return;
    LuxCggmp21Task task{};
    task.count = count;
    task.secrets = checked_items(queue, secrets, count, LUX_CGGMP21_SECRET_BYTES, "secrets");
    task.r_x = checked_items(queue, r_x, count, kScalarBytes, "r_x");
    task.shares = checked_items(queue, shares, count, kScalarBytes, "shares");
    const CheckedStrings strings(queue, messages, count, "messages");
    const LuxBuffer &in = task.secrets.data, &r = task.r_x.data, &out = task.shares.data,
                    text = strings.items().data;
    require_apart({{out, "shares"}}, {in, text, same_range(out, r) ? LuxBuffer{} : r});

    const Steps steps(route(gpu, stream, LUX_OP_CGGMP21, {in, r, text, out}, cpu_first),
                      {message_hash.operation()});
    try {
      const auto room = std::make_unique_for_overwrite<Value[]>(count);
      const std::span digests(room.get(), count);
      message_hash.run(steps, strings.items(), count, host_array(digests));
      require_one_message_for_each_r(steps, r, digests);
      task.digests = dense_items(host_array(digests), count);
      sign(steps, task, "secrets");
    } catch (...) {
      clear_verdicts(gpu, stream, out, count, kScalarBytes);
      throw;
    }
  });
}

LuxError lux_gpu_cggmp21_partial_sign_batch(LuxGPU* gpu, const uint8_t* const* inputs, const uint8_t* r_x,
                                            uint8_t** partial_sigs, size_t count) {
  return guard(__func__, [&] {
    not_null(gpu, "gpu");
    if (count == 0) return;
    Value r, digest;
    LuxCggmp21Task task{.count = count,
                        .secrets = present_items(inputs, count, LUX_CGGMP21_SECRET_BYTES, "inputs"),
                        .digests = shared_item(host_array(digest)),
                        .r_x = shared_item(host_array(r)),
                        .shares = present_items(partial_sigs, count, kScalarBytes, "partial_sigs"),
                        .faults = {}};
    std::memcpy(r.data(), &not_null(r_x, "r_x"), r.size());
    std::memcpy(digest.data(), inputs[0] + LUX_CGGMP21_SECRET_BYTES, digest.size());

    const Route where = route(gpu, nullptr, LUX_OP_CGGMP21, {}, cpu_first);
    const LuxItems outputs = task.shares;
    write_last(outputs, count, Results::kSecret, [&](const LuxItems& shares) {
      parallel_ranges(count, 8192, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
          require(std::memcmp(inputs[i] + LUX_CGGMP21_SECRET_BYTES, digest.data(), digest.size()) == 0,
                  "inputs[", i,
                  "] has another message hash than inputs[0]: with one r_x, that would give the key away");
        }
      });
      task.shares = shares;
      sign(where, task, "inputs");
    });
  });
}
