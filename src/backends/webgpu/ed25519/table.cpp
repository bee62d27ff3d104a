// Ed25519 and sr25519, with a thread for each signature or point in each step.
#define LUX_SMALL_CODE

#include <lux/gpu/plugin/ed25519.h>

#include "backends/webgpu/ed25519/loops.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/rounds.hpp"
#include "math/ed25519/euclid.hpp"

namespace lux::webgpu {
namespace edwards {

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

struct Chunk {
  DeviceClaims claims;
  Work* work;
  F* radicands;  // R's and A's
  Rule rule;
};

struct FindScalarsAndRadicands : Chunk {
  static constexpr double kCost = 20e3;

  const Digest* digests;

  void operator()(uint32_t item) const {
    uint32_t valid = UINT32_MAX;
    const auto s =
        read_response(rule, load<Integer<uint32_t>>(claims.signatures.at(item) + kPointBytes), valid);
    const Integer<uint32_t> k = reduced_hash(load_aligned<Digest>(&digests[item]));
    work[item].scalars_valid = valid;
    work[item].multipliers = Multipliers<uint32_t, Layout>::of(k, s, HalfEuclid::find_var(k));
    Flow<uint32_t>::repeat(2, [&](uint32_t which) {
      store_aligned(&radicands[2 * item + which], radicand<F>(rule, point_bytes(claims, item, which)));
    });
  }
};

struct FinishPoint : Chunk {
  static constexpr double kCost = 8e3;

  void operator()(uint32_t point) const {
    const uint32_t item = point / 2, which = point % 2;
    store_point(rule, point_bytes(claims, item, which), load_aligned<F>(&radicands[point]), which,
                work[item]);
  }
};

struct FillJointTable {
  static constexpr double kCost = 30e3;

  Work* work;

  void operator()(uint32_t item) const { fill_joint_table<F>(work[item].points, work[item].table); }
};

struct JudgeDifference : Chunk {
  static constexpr double kCost = 2e3;

  const Completed<F>* differences;

  void operator()(uint32_t item) const {
    uint32_t valid = work[item].valid();
    if (valid != 0) valid = counts_as_zero(rule, load_aligned<Completed<F>>(&differences[item]));
    claims.verdicts[item] = valid & 1;
  }
};

namespace {

void check_equations(Device& device, const DeviceClaims& claims, Rule rule, const Digest* digests) {
  const size_t count = claims.count;
  const Scratch<Work> work(device, count);
  const Scratch<F> radicands(device, 2 * count);
  const Scratch<Completed<F>> differences(device, count);
  const Chunk chunk{claims, work.data(), radicands.data(), rule};
  for_each(device, count, FindScalarsAndRadicands{chunk, digests}, FindScalarsAndRadicands::kCost);
  raise_radicands(device, radicands.data(), 2 * count);
  for_each(device, 2 * count, FinishPoint{chunk}, FinishPoint::kCost);
  for_each(device, count, FillJointTable{work.data()}, FillJointTable::kCost);
  find_differences(device, work.data(), differences.data(), count);
  for_each(device, count, JudgeDifference{chunk, differences.data()}, JudgeDifference::kCost);
}

template <class Hash>
void verify(Device& device, LuxClaims claims, Rule rule, const Hash& hash) {
  const ItemPlan plan{std::min(size_t{1} << 18, device.most_items(sizeof(Work)))};
  claims.context = {};  // `hash` has taken it.
  run_claims_in_rounds(device, claims, plan, [&](const DeviceClaims& chunk, const Messages& messages) {
    // Such a message is longer than any binding, and so alone in its chunk.
    if (messages.longest() > Hash::kMostBytes) return zero(device, chunk.verdicts, 1);
    const Scratch<Digest> digests(device, chunk.count);
    messages.in_rounds<typename HashStatement<Hash>::State>(
        Hash::kBlockBytes, [&](const auto& round, double cost) {
          for_each(device, chunk.count, HashStatement<Hash>{chunk, round, digests.data(), hash}, cost);
        });
    check_equations(device, chunk, rule, digests.data());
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
  constexpr double kCost = FindScalarsAndRadicands::kCost + 2 * (kRaiseCost + FinishPoint::kCost) +
                           FillJointTable::kCost + kDifferenceCost;
  return expected_seconds(*queue, items * 3 * kPointBytes, items, kCost, 7) +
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
