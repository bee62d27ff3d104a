// Resident bootstrap keys. WebGPU has no FP64, so both modes take the exact products of short_primes.hpp.
#include "backends/webgpu/fhe/short_transform.hpp"
#include "backends/webgpu/fhe/steps.hpp"

namespace lux::webgpu::fhe {

// A key is KeyPoint [n][primes][levels][kHeld][threads]: the values of the rows of both parts' digits,
// scaled.
struct alignas(16) KeyPoint {
  ShortPair rows[2];
};

// A group for each step, prime, level and part.
template <uint32_t Bits>
struct TransformKey {
  using Transform = ShortTransform<Bits>;
  static constexpr uint32_t kThreads = Transform::kThreads;

  ShortBasis basis;
  std::array<Modulus, ShortBasis::kMostPrimes> fields;
  std::array<uint32_t, ShortBasis::kMostPrimes> scales;
  const SubtreeFactors* factors;
  const int64_t* words;
  KeyPoint* key;
  uint32_t levels;

  void operator()(uint32_t group, uint32_t thread) const {
    const uint32_t part = group % 2, level = group / 2 % levels, index = group / 2 / levels % basis.count();
    const uint32_t step = group / 2 / levels / basis.count();
    const int64_t* row = words + (((2 * step + part) * levels + level) << (Bits + 1)) + thread;
    const Modulus field = fields[index];
    const ShortPrime prime = basis.prime(index);
    const auto scaled = [&](uint32_t at) {
      return static_cast<uint32_t>(field.mul(field.reduce_signed(row[at]), scales[index]));
    };
    HeldPairs x{};
    each_held([&](uint32_t i) { x[i] = {scaled(i * kThreads), scaled(i * kThreads + Transform::kDegree)}; });
    Transform(prime, factors[index], thread).template run<false>(x);
    each_held([&](uint32_t i) {
      store_aligned<uint64_t>(&key[(group / 2 << Bits) + i * kThreads + thread].rows[part],
                              ShortPair{prime.reduce(x[i][0]), prime.reduce(x[i][1])});
    });
  }
};

// A group for each ciphertext, whose accumulator stays in the threads for `steps` steps.
template <uint32_t Bits>
struct Rotate {
  using Transform = ShortTransform<Bits>;
  using Accumulator = std::array<std::array<uint64_t, 2>, kHeld>;
  static constexpr uint32_t kThreads = Transform::kThreads, kDegree = Transform::kDegree;

  ShortBasis basis;
  math::fhe::WordGadget<uint64_t> gadget;
  const SubtreeFactors* factors;
  const KeyPoint* key;
  const uint32_t* masks;
  uint64_t* accumulators;
  uint32_t n, first_step, steps, levels, base_log;

  void operator()(uint32_t group, uint32_t thread) const {
    uint64_t* own = accumulators + (2 * group * kDegree + thread);
    Accumulator words{};
    each_held([&](uint32_t i) { words[i] = {own[i * kThreads], own[i * kThreads + kDegree]}; });
    LUX_NO_UNROLL
    for (uint32_t step = 0; step < steps; ++step) {
      const HeldPairs tops = differences(words, masks[group * n + first_step + step], thread);
      HeldPairs fractions{};
      fractions.fill({ShortBasis::kHalf, ShortBasis::kHalf});
      LUX_NO_UNROLL
      for (uint32_t index = 0; index < basis.count(); ++index) {
        const HeldPairs y =
            products(tops, index, key + (((step * basis.count() + index) * levels << Bits) + thread), thread);
        each_word([&](uint32_t i, uint32_t part) {
          basis.add_part(words[i][part], fractions[i][part], index, y[i][part]);
        });
      }
      each_word([&](uint32_t i, uint32_t part) { basis.finish(words[i][part], fractions[i][part]); });
    }
    each_word([&](uint32_t i, uint32_t part) { own[i * kThreads + part * kDegree] = words[i][part]; });
  }

  template <class Body>
  static void each_word(const Body& body) {
    each_held([&](uint32_t i) {
      body(i, 0);
      body(i, 1);
    });
  }

  // The high halves of X^power words - words, plus the gadget's offset. They hold all the digits.
  HeldPairs differences(const Accumulator& words, uint32_t power, uint32_t thread) const {
    const Places own = Places::of(thread, Transform::kTopLayout);
    HeldPairs tops{};
    math::unrolled<2>([&](size_t part) {
      each_held([&](uint32_t i) { Transform::cells()[own[i]] = words[i][part]; });
      barrier();
      each_held([&](uint32_t i) {
        const uint64_t word = turned(Modulus(), kDegree, thread + i * kThreads - power,
                                     [](uint32_t j) { return Transform::cells()[Places::swizzled(j)]; });
        tops[i][part] = (word - words[i][part] + gadget.offset()) >> 32;
      });
      barrier();
    });
    return tops;
  }

  // What a step adds to the accumulator, mod one prime.
  HeldPairs products(const HeldPairs& tops, uint32_t index, const KeyPoint* points, uint32_t thread) const {
    const ShortPrime prime = basis.prime(index);
    const Transform transform(prime, factors[index], thread);
    const uint32_t half = 1U << (base_log - 1);
    HeldPairs sums{};
    LUX_NO_UNROLL
    for (uint32_t level = 0; level < levels; ++level, points += kDegree) {
      if (level != 0) barrier();
      HeldPairs x{};
      each_word([&](uint32_t i, uint32_t part) {
        x[i][part] = prime.enter(
            static_cast<int32_t>((tops[i][part] >> (gadget.shift(level) - 32) & (2 * half - 1)) - half));
      });
      // Read before the transform, which hides the wait. No driver moves a load across its barriers.
      const auto own =
          math::make_array<kHeld>([&](size_t i) { return load_aligned<KeyPoint>(points + i * kThreads); });
      transform.template run<false>(x);
      each_word([&](uint32_t i, uint32_t part) {
        sums[i][part] = prime.add_products(sums[i][part], x[i], own[i].rows[0][part], own[i].rows[1][part]);
      });
    }
    transform.template run<true>(sums);
    return sums;
  }
};

namespace {

struct DeviceFactors {
  explicit DeviceFactors(Device& device) {
    const ShortBasis basis(ShortBasis::kMostPrimes);
    std::vector<SubtreeFactors> all(basis.count());
    for (uint32_t index = 0; index < basis.count(); ++index) {
      const ShortPrime prime = basis.prime(index);
      const uint64_t unit_root = math::ring::default_root_var(prime.p, 2U << ShortPrime::kMostDegreeBits);
      for (uint32_t root = 1; root < SubtreeFactors::kRoots; ++root) {
        for (uint32_t slot = 1; slot < kHeld; ++slot) {
          all[index].slots[slot / 2][root][slot % 2] =
              prime.node_factor(unit_root, (root - 1) * std::bit_floor(slot) + slot);
        }
      }
    }
    factors = static_cast<const SubtreeFactors*>(
        upload_table(device, all.data(), all.size() * sizeof(SubtreeFactors)));
  }

  const SubtreeFactors* factors;
};

uint32_t primes_of(const LuxRotationKey& key) {
  return ShortBasis::primes_for(key.N, 2 * key.levels, key.base_log);
}
size_t step_bytes(const LuxRotationKey& key) {
  return sizeof(KeyPoint) * primes_of(key) * key.levels * key.N;
}
size_t step_words(const LuxRotationKey& key) { return size_t{4} * key.levels * key.N; }

// With such digits, there are at most kMostPrimes.
void plan(Device& device, LuxRotationKey* key) {
  const bool has_kernel = key->k == 1 && (key->N == 1024 || key->N == 2048) && key->base_log < 32 &&
                          key->levels * key->base_log <= 32;
  key->data.size =
      has_kernel && key->n <= device.buffer_bytes() / step_bytes(*key) ? key->n * step_bytes(*key) : 0;
}

template <uint32_t Bits>
void fill_of_degree(Device& device, const LuxRotationKey& key, const LuxBuffer& words) {
  TransformKey<Bits> task{ShortBasis(primes_of(key)),
                          {},
                          {},
                          device.shared<DeviceFactors>().factors,
                          nullptr,
                          nullptr,
                          key.levels};
  for (uint32_t i = 0; i < task.basis.count(); ++i) {
    task.fields[i] = Modulus(task.basis.prime(i).p);
    task.scales[i] = task.basis.scale(i, key.N);
  }
  for_rows(device, key.n, step_bytes(key), [&](const Rows& steps) {
    task.words = items_of<const int64_t>(steps.of(words, kWord * step_words(key)));
    task.key = items_of<KeyPoint>(steps.of(key.data, step_bytes(key)));
    for_groups(device, steps.count * task.basis.count() * key.levels * 2, task, 4000);
  });
}

template <uint32_t Bits>
void rotate_of_degree(Device& device, const LuxRotationKey& key, const LuxBuffer& masks,
                      const LuxBuffer& accumulators, size_t count) {
  // A launch's share of the key stays in the device's cache.
  constexpr size_t kLaunchKeyBytes = size_t{8} << 20;
  const size_t mask = sizeof(uint32_t) * key.n, accumulator = 2 * kWord * key.N;
  const double step_cost = kRotationWordCost * static_cast<double>(step_words(key)) / Rotate<Bits>::kThreads;
  const ShortBasis basis(primes_of(key));
  for_rows(device, count, std::max(mask, accumulator), [&](const Rows& rows) {
    const auto launch = [&](const Rows& steps) {
      const Rotate<Bits> task{basis,
                              {key.levels, key.base_log},
                              device.shared<DeviceFactors>().factors,
                              items_of<const KeyPoint>(steps.of(key.data, step_bytes(key))),
                              items_of<const uint32_t>(rows.of(masks, mask)),
                              items_of(rows.of(accumulators, accumulator)),
                              key.n,
                              static_cast<uint32_t>(steps.first),
                              static_cast<uint32_t>(steps.count),
                              key.levels,
                              key.base_log};
      for_groups(device, rows.count, task, step_cost * static_cast<double>(steps.count));
    };
    for_rows(device, key.n, step_bytes(key), launch, divide_up(kLaunchKeyBytes, step_bytes(key)));
  });
}

void fill(Device& device, const LuxRotationKey* key, LuxBuffer words) {
  (key->N == 1024 ? fill_of_degree<10> : fill_of_degree<11>)(device, *key, words);
}

void rotate(Device& device, const LuxRotationKey* key, LuxBuffer masks, LuxBuffer accumulators,
            size_t count) {
  (key->N == 1024 ? rotate_of_degree<10> : rotate_of_degree<11>)(device, *key, masks, accumulators, count);
}

}  // namespace

const LuxRotationOps rotation_ops{
    .plan = queue_entry<plan>, .fill = queue_entry<fill>, .rotate = queue_entry<rotate>};

}  // namespace lux::webgpu::fhe
