// lux_frost_prepare(), from the parts of frost_signings.hpp. Each kernel has at most eight of its arrays, and
// a thread that goes through all signers of a signing takes a launch for each kRoundSigners.
#define LUX_SMALL_CODE

#include "backends/frost_signings.hpp"
#include "backends/webgpu/signature/step.hpp"
#include "backends/webgpu/threshold/frost.hpp"

namespace lux::webgpu::secp256k1 {

using Signings = frost::Signings<uint32_t>;
using Terms = frost::BindFormula::Result<uint32_t>;

constexpr uint32_t kRoundSigners = 256;
// The instructions that each signer adds to a Lagrange coefficient, and to a group commitment.
constexpr double kFactorCost = 1e3, kTermsCost = 8e3;
constexpr double kInverseCost = 30e3, kJoinCost = 100e3;

// The signers of a signing that one round takes.
struct RoundSigners {
  RoundSigners(const Signings& all, size_t i, uint32_t skipped)
      : begin(all.signer_offsets[i] + skipped),
        end(std::min(begin + kRoundSigners, all.signer_offsets[i + 1])) {}

  uint64_t begin, end;
};

struct FindLagrange {
  struct Fraction {
    Scalar<uint32_t> identifiers, divisor;
  };

  Signings all;
  Fraction* fractions;
  uint32_t skipped;

  void operator()(uint32_t j) const {
    const size_t i = all.signing_of(j);
    const auto [begin, end] = RoundSigners(all, i, skipped);
    if (begin >= end) return;
    const Fraction before =
        skipped != 0 ? fractions[j] : Fraction{Scalar<uint32_t>::constant<math::kOne>(), all.identifier(j)};
    const Fraction after{all.times_identifiers(before.identifiers, begin, end),
                         all.times_differences(before.divisor, j, begin, end)};
    fractions[j] = after;
    // A divisor of 0 comes from a signing that is not valid, whose values are cleared.
    if (end == all.signer_offsets[i + 1] && is_zero(after.divisor) == 0)
      all.write_lagrange(j, after.identifiers, inverse_var(after.divisor));
  }
};

struct BindOnly : frost::BindStep<uint32_t> {
  static constexpr bool kDivides = false;

  template <size_t TableWidth, class>
  auto job(size_t j) const {
    return job_in<TableWidth>(all.signing_of(j), j);
  }
};

// Each round overwrites the results of the one before.
struct JoinRound : frost::JoinStep<ThreadPoints> {
  Total* totals;
  uint32_t skipped;

  template <size_t TableWidth, class>
  auto job(size_t i) const {
    const auto [begin, end] = RoundSigners(all, i, skipped);
    Total total = skipped != 0 ? totals[i] : Total{};
    add_signers(total, begin, end);
    totals[i] = total;
    return job_of<TableWidth>(i, total);
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a kernel has no virtual calls.
  void write(size_t i, const Result<uint32_t>& found) const { write_commitment(i, found); }
};

// A thread has a signing, a signer, or one of each.
struct FinishSignings {
  Signings all;

  void operator()(uint32_t item) const {
    if (item < all.count && all.verdicts[item] == 0) all.clear_signing(item);
    if (item >= all.signers) return;
    const size_t i = all.signing_of(item);
    if (all.verdicts[i] == 0) return all.clear_signer(item);
    all.write_share_challenge(
        item, Scalar<uint32_t>::from_integer(read_integer<uint32_t>(all.challenges + i * kScalarBytes)));
  }
};

namespace {

using Offsets = std::vector<uint64_t>;

Offsets download(Device& device, const uint64_t* offsets, size_t count) {
  Offsets copied(count + 1);
  const size_t size = copied.size() * sizeof(uint64_t);
  copy(device, describe(copied.data(), size, LUX_MEMORY_HOST), describe(offsets, size, LUX_MEMORY_DEVICE));
  return copied;
}

Offsets scaled(Offsets offsets, size_t factor) {
  for (uint64_t& offset : offsets) offset *= factor;
  return offsets;
}

LuxItems strings_of(const uint8_t* data, const Offsets& offsets) {
  return {describe(data, offsets.back(), LUX_MEMORY_DEVICE), 0, 0, offsets.data(), nullptr};
}

// Signings [first, first + count), with each array as a window, and without their messages.
LuxFrostTask piece_of(Stage& stage, const LuxFrostTask& task, const Offsets& signer_offsets, size_t first,
                      size_t count) {
  Device& device = stage.device();
  const size_t from = signer_offsets[first], signers = signer_offsets[first + count] - from;
  Offsets offsets(count + 1);
  for (size_t i = 0; i <= count; ++i) offsets[i] = signer_offsets[first + i] - from;
  const auto of_signings = [&](uint8_t* all, size_t each) {
    return window(device, all + first * each, count * each);
  };
  const auto of_signers = [&](auto* all, size_t each) {
    return signers != 0 ? window(device, all + from * each, signers * each) : nullptr;
  };
  return {.count = count,
          .signers = signers,
          .key_stride = task.key_stride,
          .group_keys = window(device, task.group_keys + first * task.key_stride, count * kPointBytes),
          .messages = nullptr,
          .commitments = of_signers(task.commitments, LUX_FROST_COMMITMENT_BYTES),
          .message_offsets = nullptr,
          .signer_offsets = reinterpret_cast<const uint64_t*>(
              stage.input(describe(offsets.data(), offsets.size() * sizeof(uint64_t), LUX_MEMORY_HOST))),
          .group_commitments = of_signings(task.group_commitments, kPointBytes),
          .challenges = of_signings(task.challenges, kScalarBytes),
          .binding_factors = of_signers(task.binding_factors, kScalarBytes),
          .lagrange_coefficients = of_signers(task.lagrange_coefficients, kScalarBytes),
          .bound_commitments = of_signers(task.bound_commitments, LUX_FROST_BOUND_COMMITMENT_BYTES),
          .share_challenges = of_signers(task.share_challenges, kScalarBytes),
          .verdicts = of_signings(task.verdicts, 1)};
}

void prepare_piece(Device& device, const LuxFrostTask& piece, const Messages& messages,
                   const Messages& commitments) {
  using Opening = frost::Opening<uint32_t>;
  const Scratch<Opening> openings(device, piece.count);
  const Scratch<Terms> terms(device, piece.signers);
  const Scratch<FindLagrange::Fraction> fractions(device, piece.signers);
  const Scratch<JoinRound::Total> totals(device, piece.count);
  const Signings all{piece, openings.data(), terms.data()};
  const size_t most_signers = commitments.longest() / LUX_FROST_COMMITMENT_BYTES;
  const auto round_signers = static_cast<double>(std::min<size_t>(most_signers, kRoundSigners));

  uint8_t* hashes = bytes_of(openings.buffer()) + offsetof(Opening, hashes);
  hash_strings(FrostHash::kMessage, messages, hashes, sizeof(Opening));
  hash_strings(FrostHash::kCommitments, commitments, hashes + math::kDigestBytes, sizeof(Opening));
  launch_step(device, BindOnly{{{}, all}}, piece.signers);
  for (uint32_t skipped = 0; skipped == 0 || skipped < most_signers; skipped += kRoundSigners) {
    for_each(device, piece.signers, FindLagrange{all, fractions.data(), skipped},
             kInverseCost + kFactorCost * round_signers);
    for_each(device, piece.count, RunStep<JoinRound>{{{{}, all}, totals.data(), skipped}, {}},
             kJoinCost + kTermsCost * round_signers);
  }
  find_challenges({piece.group_commitments, nullptr, kPointBytes, kPointBytes},
                  {piece.group_keys, nullptr, kPointBytes, piece.key_stride}, messages, piece.challenges);
  for_each(device, std::max(piece.count, piece.signers), FinishSignings{all}, 2 * kFactorCost);
}

}  // namespace

void frost_prepare(Device& device, const LuxFrostTask* task) {
  const Offsets message_offsets = download(device, task->message_offsets, task->count),
                signer_offsets = download(device, task->signer_offsets, task->count),
                commitment_offsets = scaled(signer_offsets, LUX_FROST_COMMITMENT_BYTES),
                term_offsets = scaled(signer_offsets, sizeof(Terms));  // the largest array
  const LuxItems messages = strings_of(task->messages, message_offsets),
                 commitments = strings_of(task->commitments, commitment_offsets);
  const std::vector<size_t> ends =
      chunk_ends(device, task->count, {messages, strings_of(nullptr, term_offsets)}, {},
                 {device.most_items(sizeof(JoinRound::Total))});
  run_chunks(device, ends.size() - 1, 1, [&](size_t index, size_t, Stage& stage) {
    const size_t first = ends[index], count = ends[index + 1] - first;
    prepare_piece(device, piece_of(stage, *task, signer_offsets, first, count),
                  {stage, messages, first, count}, {stage, commitments, first, count});
  });
}

double frost_prepare_seconds(LuxQueue* queue, const LuxFrostSizes* sizes) {
  const auto count = static_cast<double>(sizes->count), signers = static_cast<double>(sizes->signers),
             most = static_cast<double>(sizes->most_signers);
  return expected_seconds(*queue, 3 * LUX_FROST_COMMITMENT_BYTES * signers, signers,
                          kStepCost + kFactorCost * most, 4) +
         expected_seconds(*queue, 0, count, kJoinCost + kTermsCost * most, 4) +
         2 * hashing_seconds(*queue, sizes->message_bytes, sizes->longest_message);
}

}  // namespace lux::webgpu::secp256k1
