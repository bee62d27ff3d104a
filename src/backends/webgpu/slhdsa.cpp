// SLH-DSA: a thread hashes each message, and then a workgroup climbs the trees of a group of signatures.
#include "backends/hash_thread.hpp"
#include "backends/slhdsa_crew.hpp"
#include "backends/slhdsa_variant.hpp"
#include "backends/webgpu/runtime/kernel.hpp"
#include "backends/webgpu/runtime/rounds.hpp"
#include "math/slhdsa/sha2.hpp"
#include "math/slhdsa/shake.hpp"

namespace lux::webgpu {
namespace slh {

using namespace math::slhdsa;

// That many fill a workgroup's memory.
constexpr uint32_t kMostWalks = 21;

struct alignas(8) Digest {
  MessageDigest bytes;
};

template <class Suite>
struct DigestMessage {
  using H = typename Suite::MessageHash;
  using Word = typename Suite::Scalar;
  using State = decltype(H::template initial<Word>());

  DeviceClaims claims;
  Round<State> round;
  Digest* digests;
  bool pure;

  void operator()(uint32_t i) const {
    const uint8_t *signature = claims.signatures.at(i), *key = claims.keys.at(i);
    const Prefix prefix = prefix_of(claims.context);
    math::Joined<5> input(digest_input(signature, key, pure, prefix, claims.context, round.message(i)));
    input.skip(round.first_block * H::kBlockBytes);
    uint64_t left = H::blocks(input.length()) - round.first_block;
    State state = H::template initial<Word>();
    const auto absorb = [&] {
      H::absorb(state, input.next<Word, H::kBlockBytes / sizeof(Word)>(Suite::kMarker),
                hashing::place_in<H, Word>(math::message(input.length()), false, left == 1));
      return --left != 0;
    };
    if (round.advance(i, state, absorb)) digests[i] = {Suite::digest_from(state, signature, key)};
  }
};

struct Workgroup {
  static constexpr uint32_t kThreads = 128;

  template <class T>
  using Word = T;

  static uint32_t thread() { return wgsl_thread(); }
  static uint32_t threads() { return kThreads; }
  static void wait() { barrier(); }
  static uint32_t add(uint32_t* to, uint32_t value) { return atomic_add(to, value); }

  // All threads at a time, and back and forth, so that none gets only the longer chains.
  static slhdsa::Turn take(uint32_t*, uint32_t trip) {
    return {trip * kThreads, trip % 2 == 0 ? thread() : kThreads - 1 - thread()};
  }
};

template <class Suite>
struct Climb {
  static constexpr uint32_t kThreads = Workgroup::kThreads;

  DeviceClaims claims;
  const Digest* digests;
  Shape shape;
  uint32_t group_size;

  void operator()(uint32_t group, uint32_t) const {
    auto& crew = workgroup<slhdsa::BlockCrew<Suite, kMostWalks, Workgroup>>();
    auto& walks = workgroup<std::array<Walk<Suite>, kMostWalks>, 1>();
    const uint32_t first = group * group_size, size = std::min<uint32_t>(group_size, claims.count - first);
    crew.each(size, [&](uint32_t i) {
      walks[i].template start<typename Suite::Scalar>(
          shape, claims.keys.at(first + i), digests[first + i].bytes, claims.signatures.at(first + i));
    });
    climb_all(crew, shape, walks.data(), size);
    crew.each(size, [&](uint32_t i) {
      claims.verdicts[first + i] = walks[i].ends_at_root_of(claims.keys.at(first + i)) ? 1 : 0;
    });
  }
};

namespace {

// A chunk takes at least as long as one signature, so it is larger than most.
constexpr ItemPlan kPlan{size_t{1} << 18, 4 * kChunkBytes};

// The instructions for one block of a set's hash.
double block_cost(const SlhdsaVariant& variant) { return variant.sha2 ? 1800 : 5000; }

// The instructions of each thread of a group: its share of all blocks, and those that one thread hashes in
// turn.
double climb_cost(const SlhdsaVariant& variant, uint32_t walks) {
  const Shape& shape = variant.shape;
  return block_cost(variant) *
         (walks * shape.blocks() / double{Workgroup::kThreads} + shape.layers * (22.0 + shape.tree_height));
}

template <class Suite>
void verify_with(Device& device, const LuxClaims& claims, const SlhdsaVariant& variant) {
  using Task = DigestMessage<Suite>;
  run_claims_in_rounds(device, claims, kPlan, [&](const DeviceClaims& chunk, const Messages& messages) {
    const Scratch<Digest> digests(device, chunk.count);
    messages.in_rounds<typename Task::State>(Task::H::kBlockBytes, [&](const auto& round, double cost) {
      for_each(device, chunk.count, Task{chunk, round, digests.data(), variant.pure}, cost);
    });
    const uint32_t walks = slhdsa::group_size(chunk.count, device.is_software() ? 4 : 256, kMostWalks);
    for_groups(device, divide_up(chunk.count, walks),
               Climb<Suite>{chunk, digests.data(), variant.shape, walks}, climb_cost(variant, walks));
  });
}

void verify(Device& device, const LuxClaims* claims) {
  const SlhdsaVariant variant(claims->variant);
  (variant.sha2 ? verify_with<Sha2> : verify_with<Shake>)(device, *claims, variant);
}

double seconds(LuxQueue* queue, const LuxClaims* claims) {
  const SlhdsaVariant variant(claims->variant);
  const size_t bytes = claims->count * claims->signatures.size;
  const auto chunks = static_cast<double>(divide_up(bytes, kPlan.copied_bytes));
  const double all = block_cost(variant) * variant.shape.blocks() * static_cast<double>(claims->count);
  const double chain = chunks * climb_cost(variant, 1);
  return expected_seconds(*queue, static_cast<double>(bytes), all / chain, chain, 2 * chunks) +
         hashing_seconds(*queue, bytes_between(claims->messages, 0, claims->count), claims->messages.size);
}

}  // namespace
}  // namespace slh

extern const LuxSlhdsaOps slhdsa_ops{.size = sizeof(LuxSlhdsaOps),
                                     .verifier = {queue_entry<slh::verify>, slh::seconds}};

}  // namespace lux::webgpu
