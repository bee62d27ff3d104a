// Ed25519 and sr25519: a thread hashes each statement, others find its scalars and its two points, and one
// checks its equation.
#define LUX_SMALL_CODE

#include <lux/gpu/plugin/ed25519.h>

#include "backends/ed25519_thread.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/rounds.hpp"
#include "math/ed25519/euclid.hpp"

namespace lux::webgpu {
namespace edwards {

using namespace math;
using namespace math::ed25519;
using namespace math::ed25519::per_thread;

using Digest = Limbs<uint32_t, 16>;

template <class Hash>
struct HashStatement {
  using State = typename Hash::template State<uint64_t>;

  DeviceClaims claims;
  Round<State> round;
  Digest* digests;
  Hash hash;

  void operator()(uint32_t item) const {
    State state = hash.template initial<uint64_t>();
    auto reader = hash.reader({claims.keys.at(item), claims.signatures.at(item), round.message(item)});
    reader.start_at(round.first_block);
    if (round.advance(item, state, [&] { return absorb_next<Hash>(state, reader); }))
      store_aligned(&digests[item], Hash::output(state));
  }
};

struct FindScalars {
  static constexpr double kCost = 12e3;

  DeviceItems signatures;
  const Digest* digests;
  Work* work;
  Rule rule;

  void operator()(uint32_t item) const {
    uint32_t valid = UINT32_MAX;
    const auto s = read_response(rule, load<Integer<uint32_t>>(signatures.at(item) + kPointBytes), valid);
    const Integer<uint32_t> k = reduced_hash(load_aligned<Digest>(&digests[item]));
    work[item].scalars_valid = valid;
    work[item].multipliers = Multipliers<uint32_t, Layout>::of(k, s, HalfEuclid::find_var(k));
  }
};

struct FindPoint {
  static constexpr double kCost = 45e3;

  DeviceClaims claims;
  Work* work;
  Rule rule;

  void operator()(uint32_t point) const { find_point(claims, rule, point / 2, point % 2, work[point / 2]); }
};

struct CheckEquation {
  static constexpr uint32_t kThreads = 128;
  static constexpr double kCost = 400e3;

  const GeneratorRow* generator;
  Work* all;
  uint8_t* verdicts;
  Rule rule;

  void operator()(uint32_t item) const {
    Work& work = all[item];
    uint32_t valid = work.valid();
    if (valid != 0) valid = equation_holds(rule, generator, work.multipliers.places, work);
    verdicts[item] = valid & 1;
  }
};

namespace {

struct DeviceTable {
  explicit DeviceTable(Device& device)
      : rows(static_cast<const GeneratorRow*>(
            upload_table(device, std::make_unique<HostTable>().get(), sizeof(HostTable)))) {}

  const GeneratorRow* rows;
};

template <class Hash>
void verify(Device& device, LuxClaims claims, Rule rule, const Hash& hash) {
  const GeneratorRow* generator = device.shared<DeviceTable>().rows;
  const ItemPlan plan{std::min(size_t{1} << 18, device.most_items(sizeof(Work)))};
  claims.context = {};  // `hash` has taken it.
  run_claims_in_rounds(device, claims, plan, [&](const DeviceClaims& chunk, const Messages& messages) {
    // Such a message is longer than any binding, and so alone in its chunk.
    if (messages.longest() > Hash::kMostBytes) return zero(device, chunk.verdicts, 1);
    const Scratch<Digest> digests(device, chunk.count);
    const Scratch<Work> work(device, chunk.count);
    messages.in_rounds<typename HashStatement<Hash>::State>(
        Hash::kBlockBytes, [&](const auto& round, double cost) {
          for_each(device, chunk.count, HashStatement<Hash>{chunk, round, digests.data(), hash}, cost);
        });
    for_each(device, chunk.count, FindScalars{chunk.signatures, digests.data(), work.data(), rule},
             FindScalars::kCost);
    for_each(device, 2 * chunk.count, FindPoint{chunk, work.data(), rule}, FindPoint::kCost);
    for_each(device, chunk.count, CheckEquation{generator, work.data(), chunk.verdicts, rule},
             CheckEquation::kCost);
  });
}

void verify_ed25519(Device& device, const LuxClaims* claims) {
  verify(device, *claims, ed25519_rule(*claims), Ed25519Hash{});
}

void verify_sr25519(Device& device, const LuxClaims* claims) {
  verify(device, *claims, Rule::kRistretto, Sr25519Hash({bytes_of(claims->context), claims->context.size}));
}

double seconds(LuxQueue* queue, const LuxClaims* claims) {
  const auto items = static_cast<double>(claims->count);
  return expected_seconds(*queue, items * 3 * kPointBytes, items,
                          FindScalars::kCost + 2 * FindPoint::kCost + CheckEquation::kCost, 4) +
         hashing_seconds(*queue, bytes_between(claims->messages, 0, claims->count), claims->messages.size);
}

}  // namespace
}  // namespace edwards

extern const LuxEd25519Ops ed25519_ops{
    .size = sizeof(LuxEd25519Ops),
    .ed25519 = {queue_entry<edwards::verify_ed25519>, edwards::seconds},
    .sr25519 = {queue_entry<edwards::verify_sr25519>, edwards::seconds},
};

}  // namespace lux::webgpu
