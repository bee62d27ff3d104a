// Resident key-switching keys: the product of key_switch_rows.hpp, by dot products of four signed bytes.
#include "backends/unaligned.hpp"
#include "backends/webgpu/fhe/steps.hpp"
#include "math/fhe/key_switch_rows.hpp"
#include "math/fhe/limbs.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): it is the prelude's name.
extern "C" [[gnu::const]] uint32_t wgsl_dot_signed_bytes(uint32_t a, uint32_t b) noexcept;

namespace lux::webgpu::fhe {

using math::fhe::SwitchRows;

// A *quad* is four rows, whose bytes share a uint32_t. A key is Four [quads][2][columns], for the eight bytes
// of its words, and the digits are uint32_t [quads][ciphertexts].
using Four = std::array<uint32_t, 4>;
constexpr uint32_t kRunQuads = SwitchRows::kRun / 4;
constexpr math::fhe::KeyLimbs kKeyBytes{8, 8};

template <class Byte>
uint32_t pack_quad(const Byte& byte) {
  uint32_t packed = 0;
  math::unrolled<4>([&](uint32_t i) { packed |= uint32_t{static_cast<uint8_t>(byte(i))} << 8 * i; });
  return packed;
}

// A thread for each quad and column.
struct PackKey {
  static constexpr uint32_t kThreads = 256;

  SwitchRows rows;
  const uint64_t* words;
  Four* key;

  void operator()(uint32_t item) const {
    const uint32_t quad = item / rows.columns(), column = item % rows.columns();
    const auto own = math::make_array<4>([&](uint32_t i) { return rows.word(words, 4 * quad + i, column); });
    math::unrolled<2>([&](uint32_t half) {
      store_aligned(key + ((2 * quad + half) * rows.columns() + column),
                    math::make_array<4>([&](uint32_t byte) {
                      return pack_quad([&](uint32_t i) { return kKeyBytes.limb(own[i], 4 * half + byte); });
                    }));
    });
  }
};

// A thread for each four inputs and each of `stride` ciphertexts. Those past `count` have zeros.
struct PackDigits {
  static constexpr uint32_t kThreads = 256;

  SwitchRows rows;
  const uint64_t* input;
  uint32_t* digits;
  uint32_t count, stride;

  void operator()(uint32_t item) const {
    const uint32_t ciphertext = item % stride, quad = item / stride;
    const auto words = math::make_array<4>([&](uint32_t i) {
      return ciphertext < count && 4 * quad + i < rows.inputs()
                 ? input[ciphertext * (rows.inputs() + 1) + 4 * quad + i]
                 : 0;
    });
    rows.for_each_step(quad / kRunQuads, [&](uint32_t step, const auto& factor) {
      digits[(step * kRunQuads + quad % kRunQuads) * stride + ciphertext] =
          pack_quad([&](uint32_t i) { return factor(words[i]); });
    });
  }
};

// A thread sums one column of kHeld ciphertexts over one part of the rows, as FinishSwitch takes them.
struct MultiplyBytes {
  static constexpr uint32_t kThreads = 256, kColumns = 32, kHeld = 8,
                            kCiphertexts = kThreads / kColumns * kHeld;
  // A sum of so many quads' products fits an int32_t.
  static constexpr uint32_t kMostQuads = 1 << 14;

  const Four* key;
  const uint32_t* digits;
  uint64_t* sums;
  uint32_t columns, count, stride, quads, parts, part_quads;

  void operator()(uint32_t group, uint32_t thread) const {
    const uint32_t panels = (columns + kColumns - 1) / kColumns, part = group / panels % parts;
    const uint32_t column = group % panels * kColumns + thread % kColumns;
    const uint32_t first = group / panels / parts * kCiphertexts + thread / kColumns * kHeld;
    if (column >= columns || first >= count) return;
    std::array<std::array<uint32_t, kKeyBytes.count>, kHeld> totals{};
    LUX_NO_UNROLL
    for (uint32_t pair = part * part_quads; pair < std::min((part + 1) * part_quads, quads); pair += 2) {
      math::unrolled<2>([&](uint32_t turn) {
        const uint32_t quad = pair + turn;
        const auto factors = load_aligned<std::array<uint32_t, kHeld>>(digits + (quad * stride + first));
        const auto bytes = math::make_array<2>(
            [&](uint32_t half) { return load_aligned<Four>(key + ((2 * quad + half) * columns + column)); });
        math::unrolled<kHeld>([&](size_t i) {
          math::unrolled<kKeyBytes.count>([&](size_t byte) {
            totals[i][byte] += wgsl_dot_signed_bytes(factors[i], bytes[byte / 4][byte % 4]);
          });
        });
      });
    }
    math::unrolled<kHeld>([&](uint32_t i) {
      uint64_t sum = 0;
      math::unrolled<kKeyBytes.count>([&](size_t byte) {
        sum -= static_cast<uint64_t>(static_cast<int32_t>(totals[i][byte])) << 8 * byte;
      });
      if (first + i < count) sums[((first + i) * parts + part) * columns + column] = sum;
    });
  }
};

namespace {

void plan(Device& device, LuxSwitchKey* key) {
  key->data.size = 0;
  if (!SwitchRows::fits(*key)) return;
  const SwitchRows rows(*key);
  const size_t words = size_t{rows.steps()} * SwitchRows::kRun * rows.columns();
  if (words <= device.most_items(kWord)) key->data.size = kWord * words;
}

void fill(Device& device, const LuxSwitchKey* key, LuxBuffer words) {
  const SwitchRows rows(*key);
  const PackKey task{rows, window(device, items_of(words), words.size / kWord), items_of<Four>(key->data)};
  for_each(device, size_t{rows.steps()} * kRunQuads * rows.columns(), task, 600);
}

void apply(Device& device, const LuxSwitchKey* key, LuxBuffer input, LuxBuffer output, size_t count) {
  constexpr size_t kLeastGroups = 2048, kLeastQuads = 64;
  const SwitchRows shape(*key);
  const uint32_t quads = shape.steps() * kRunQuads, columns = shape.columns();
  const size_t from = kWord * (key->n_in + size_t{1}), to = kWord * columns;
  const size_t panels = divide_up(columns, MultiplyBytes::kColumns);
  const size_t wanted = divide_up(kLeastGroups, panels * divide_up(count, MultiplyBytes::kCiphertexts));
  const auto part_quads = static_cast<uint32_t>(
      std::clamp<size_t>(round_up(divide_up(quads, wanted), 2), kLeastQuads, MultiplyBytes::kMostQuads));
  const auto parts = static_cast<uint32_t>(divide_up(quads, part_quads));
  // The key is at least as large as the digits of kHeld ciphertexts, by which a piece is padded.
  const size_t most =
      device.most_items(sizeof(uint32_t) * quads) / MultiplyBytes::kHeld * MultiplyBytes::kHeld;
  const auto switch_some = [&](const Rows& rows) {
    const auto some = static_cast<uint32_t>(rows.count),
               stride = static_cast<uint32_t>(round_up(some, MultiplyBytes::kHeld));
    const Scratch<uint32_t> digits(device, size_t{quads} * stride);
    const Scratch<uint64_t> sums(device, rows.count * parts * columns);
    const FinishSwitch job{*key, Modulus(), rows.of(input, from), rows.of(output, to),
                           some, parts,     sums.data()};
    for_each(device, size_t{shape.runs()} * kRunQuads * stride,
             PackDigits{shape, items_of(job.input), digits.data(), some, stride},
             100.0 * shape.steps() / shape.runs());
    const MultiplyBytes task{items_of<Four>(key->data),
                             digits.data(),
                             sums.data(),
                             columns,
                             some,
                             stride,
                             quads,
                             parts,
                             part_quads};
    for_groups(device, panels * parts * divide_up(some, MultiplyBytes::kCiphertexts), task,
               80.0 * part_quads);
    finish_switch(device, job);
  };
  for_rows(device, count, std::max(from, to * parts), switch_some, most);
}

}  // namespace

const LuxSwitchOps switch_ops{
    .plan = queue_entry<plan>, .fill = queue_entry<fill>, .apply = queue_entry<apply>};

}  // namespace lux::webgpu::fhe
