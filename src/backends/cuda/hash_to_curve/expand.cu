// expand_message_xmd, with one message to a thread.
#include "backends/big_endian.hpp"
#include "backends/cuda/hash_to_curve/steps.hpp"
#include "backends/cuda/runtime/pipeline.hpp"
#include "backends/cuda/runtime/thread_index.cuh"
#include "backends/xmd_suffix.hpp"
#include "common/message_layout.hpp"
#include "math/hash/sha256.hpp"

namespace lux::cuda {
namespace {

using math::kDigestBytes, math::Sha256;
using State = math::sha256::State<uint32_t>;
using Words = std::array<uint32_t, 16>;

constexpr unsigned kThreads = 64;
constexpr size_t kBlockBytes = Sha256::kBlockBytes;

// The padded input of the hashes after the first, with zeros for the digest and the counter.
struct LaterInput {
  std::array<Words, Sha256::blocks(kDigestBytes + sizeof(XmdSuffix::bytes))> blocks{};
  uint32_t count;

  explicit LaterInput(const XmdSuffix& suffix) {
    size_t size = kDigestBytes;
    const auto put = [&](uint32_t byte) { blocks[size / 64][size % 64 / 4] |= byte << (24 - size % 4 * 8); };
    for (size_t i = XmdSuffix::kCounterAt; i < suffix.size; ++i, ++size) put(suffix.bytes[i]);
    put(Sha256::kMarker);
    count = Sha256::blocks(size);
    blocks[count - 1].back() = 8 * size;
  }
};

struct Expansion {
  XmdSuffix suffix;
  LaterInput later;
  uint32_t digests;  // for each message
  MessageLayout layout;
  const uint8_t* data;  // where the first message starts
  uint4* out;
};

__device__ __noinline__ State compressed(State state, Words words) {
  math::sha256::compress(state, words);
  return state;
}

// A block that lies wholly in a message, at any address.
__device__ Words whole_block(const uint8_t* bytes) {
  Words words;
  LUX_UNROLL
  for (size_t i = 0; i < words.size(); ++i) words[i] = read_big_endian<uint32_t, 1>(bytes + 4 * i)[0];
  return words;
}

// The RFC's b_0.
__device__ State seed(const uint8_t* message, uint64_t length, const XmdSuffix& suffix) {
  State state = math::sha256::initial<uint32_t>();
  math::sha256::compress(state, {});  // The compiler works this out.
  const uint64_t size = length + suffix.size, blocks = Sha256::blocks(size);
  for (uint64_t block = 0; block < blocks; ++block) {
    const uint64_t start = block * kBlockBytes;
    if (start + kBlockBytes <= length) {
      state = compressed(state, whole_block(message + start));
      continue;
    }
    Words words;
    LUX_NO_UNROLL
    for (uint32_t i = 0; i < words.size(); ++i) {
      uint32_t word = 0;
      for (uint64_t at = start + 4 * i; at < start + 4 * i + 4; ++at) {
        word = word << 8 | (at < length  ? message[at]
                            : at < size  ? suffix.bytes[at - length]
                            : at == size ? Sha256::kMarker
                                         : 0);
      }
      words[i] = word;
    }
    if (block + 1 == blocks) {
      const auto bits = Sha256::tags(math::message(kBlockBytes + size));
      words[14] = bits[0];
      words[15] = bits[1];
    }
    state = compressed(state, words);
  }
  return state;
}

__global__ void __launch_bounds__(kThreads) expand_kernel(const __grid_constant__ Expansion job) {
  const size_t i = thread_index();
  if (i >= job.layout.count) return;
  const State first =
      seed(job.data + (job.layout.start(i) - job.layout.start(0)), job.layout.length(i), job.suffix);
  State state{};
  for (uint32_t round = 0; round < job.digests; ++round) {
    Words words = job.later.blocks[0];
    LUX_UNROLL
    for (size_t j = 0; j < state.size(); ++j) words[j] = first[j] ^ state[j];
    words[state.size()] |= (round + 1) << 24;
    state = compressed(math::sha256::initial<uint32_t>(), words);
    for (uint32_t block = 1; block < job.later.count; ++block)
      state = compressed(state, job.later.blocks[block]);

    const auto digest = Sha256::digest(state);
    uint4* out = job.out + 2 * (i * job.digests + round);
    out[0] = {digest[0], digest[1], digest[2], digest[3]};
    out[1] = {digest[4], digest[5], digest[6], digest[7]};
  }
}

}  // namespace

void expand_messages(LuxQueue& queue, const LuxExpandTask* task) {
  const MessageLayout layout{task->offsets, task->each, task->count};
  const XmdSuffix suffix(*task);
  const uint32_t digests = task->integers * LUX_MAP_INTEGER_BYTES / kDigestBytes;
  const bool staged = !all_on_device({task->data});

  constexpr size_t kOffsetBytes = sizeof(uint64_t);
  const size_t weight = layout.weight(task->count, kOffsetBytes), step = staged ? kChunkBytes / 2 : weight;
  run_chunks(
      queue, !staged && task->offsets == nullptr, divide_up(weight, step), [&](size_t chunk, Stage& stage) {
        const size_t first = layout.reaching(chunk * step, kOffsetBytes),
                     end = layout.reaching((chunk + 1) * step, kOffsetBytes);
        if (first == end) return;
        const size_t count = end - first, start = layout.start(first);
        const uint8_t* offsets =
            task->offsets == nullptr
                ? nullptr
                : stage.input(describe(task->offsets + first, (count + 1) * kOffsetBytes, LUX_MEMORY_HOST));
        const Expansion job{suffix,
                            LaterInput(suffix),
                            digests,
                            {reinterpret_cast<const uint64_t*>(offsets), task->each, count},
                            stage.input(slice(task->data, start, layout.start(end) - start)),
                            static_cast<uint4*>(task->out.data) + 2 * first * digests};
        expand_kernel<<<divide_up(count, kThreads), kThreads, 0, stage.stream()>>>(job);
      });
}

}  // namespace lux::cuda
