// The TFHE calls of lux/gpu.h: one ciphertext, any modulus, and a key that is read anew in each call.
#include <bit>
#include <cstring>

#include "api/fhe/params.hpp"
#include "api/fhe/rotation.hpp"
#include "api/staged.hpp"
#include "math/ring/modulus.hpp"

using namespace lux;
using namespace lux::core;

namespace {

using Words = std::vector<uint64_t>;

// `count` is 0 if it overflowed.
LuxBuffer checked_words(const uint64_t* words, size_t count, const char* name) {
  require(count != 0 && count <= PTRDIFF_MAX / kWordBytes, name,
          " is too large: its size in bytes overflows");
  require(words != nullptr, name, " is NULL");
  return describe(words, count * kWordBytes, LUX_MEMORY_HOST);
}

void check_shape(const LuxBootstrapShape& shape) {
  require(shape.n != 0, "n_lwe is 0");
  require(shape.k != 0, "k is 0");
  check_degree(shape.N, "N");
  check_gadget(shape.levels, shape.base_log, shape.q, "l", "base_log");
}

// A power of two q is the top bits of a word mod 2^64: its digits and its switch are the same there. So a
// resident key serves them all.
bool takes_resident_key(const Route& where, const LuxBootstrapShape& shape) {
  return (shape.q & (shape.q - 1)) == 0 && plan_rotation(where, shape, true).data.size != 0;
}

Steps steps_for(LuxGPU* gpu, const LuxBootstrapShape& shape, const LuxBuffer& key) {
  const size_t words = key.size / kWordBytes;
  return fhe_steps(route(gpu, nullptr, LUX_OP_FHE, {}, [&](const Route& where) {
    if (takes_resident_key(where, shape))
      return where.table.fhe->rotation_seconds(where.handle(), words, shape.n);
    return shape.n * ProductPlan::seconds(where, step_products(shape), 1) +
           where.table.ring->seconds(where.handle(), 0, 0, shape.n, key.size);
  }));
}

// One ciphertext's blind rotation, from and to host memory.
class SingleRotation {
 public:
  SingleRotation(LuxGPU* gpu, const LuxBootstrapShape& shape, const LuxBuffer& key)
      : steps_(steps_for(gpu, shape, key)),
        q_(shape.q),
        key_(key),
        resident_(takes_resident_key(steps_, shape)),
        shift_(resident_ ? (64 - std::countr_zero(shape.q)) % 64 : 0),
        rotations_(steps_, {shape.n, shape.N, shape.k, shape.levels, shape.base_log, resident_ ? 0 : shape.q},
                   1) {}

  void bootstrap(const LuxBuffer& input, const LuxBuffer& table, const LuxBuffer& output) const {
    rotations_.switch_modulus(upload(input).buffer(), false);
    rotations_.start({upload(table).buffer(), 1, {}});
    rotate();
    const Temporary extracted = steps_.allocate(output.size);
    rotations_.extract(extracted.buffer());
    download(output, extracted.buffer());
  }

  void blind_rotate(const LuxBuffer& mask, const LuxBuffer& accumulator) const {
    rotations_.switch_modulus(upload(mask, 1).buffer(), false);
    steps_.copy(rotations_.batch().accumulators, upload(accumulator).buffer());
    rotate();
    download(accumulator, rotations_.batch().accumulators);
  }

 private:
  // The words as the rotation holds them, and then some zeros.
  Temporary upload(const LuxBuffer& source, size_t zeros = 0) const {
    Words words(source.size / kWordBytes + zeros);
    std::memcpy(words.data(), source.data, source.size);
    for (uint64_t& word : words) word = q_.reduce(word) << shift_;
    return steps_.upload(host_array(words));
  }

  void download(const LuxBuffer& destination, const LuxBuffer& source) const {
    Words words = steps_.download<uint64_t>(source);
    for (uint64_t& word : words) word >>= shift_;
    std::memcpy(destination.data, words.data(), destination.size);
  }

  void rotate() const {
    const LuxBootstrapShape& shape = rotations_.batch().shape;
    const size_t most =
        round_up(divide_up(steps_.table.fhe->key_piece_words, key_.size / kWordBytes / shape.n), 4);
    if (resident_) return for_pieces(shape.n, most, [&](const Piece& piece) { rotate_resident(piece); });
    const ProductPlan plan(steps_, step_products(shape));
    for_pieces(shape.n, most, [&](const Piece& piece) {
      rotations_.rotate(plan, Staged::input(steps_, piece.of(key_)).buffer(), piece.first);
    });
  }

  void rotate_resident(const Piece& piece) const {
    const Staged staged = Staged::input(steps_, piece.of(key_), 16);
    LuxBuffer words = staged.buffer();
    const Temporary shifted = steps_.allocate(shift_ != 0 ? words.size : 0);
    if (shift_ != 0) {
      const LuxLinearTask task{piece.count,
                               words.size / kWordBytes / piece.count,
                               words,
                               {},
                               shifted.buffer(),
                               uint64_t{1} << shift_,
                               0,
                               0};
      check(steps_.table.fhe->linear(steps_.handle(), &task));
      words = shifted.buffer();
    }
    LuxBootstrapShape shape = rotations_.batch().shape;
    shape.n = piece.count;
    LuxRotationKey key = plan_rotation(steps_, shape, true);
    const Temporary memory = steps_.allocate(key.data.size);
    key.data = memory.buffer();
    check(steps_.table.fhe->rotation->fill(steps_.handle(), &key, words));
    rotations_.rotate(key, piece.first);
  }

  Steps steps_;
  math::ring::Modulus q_;
  LuxBuffer key_;
  bool resident_;
  uint32_t shift_;
  Rotations rotations_;
};

}  // namespace

LuxError lux_tfhe_bootstrap(LuxGPU* gpu, const uint64_t* lwe_in, uint64_t* lwe_out, const uint64_t* bsk,
                            const uint64_t* test_poly, uint32_t n_lwe, uint32_t N, uint32_t k, uint32_t l,
                            uint32_t base_log, uint64_t q) {
  return guard(__func__, [&] {
    const LuxBootstrapShape shape{n_lwe, N, k, l, base_log, q};
    check_shape(shape);
    const LuxBuffer key = checked_words(bsk, lux_fhe_bsk_words(n_lwe, N, k, l), "bsk");
    const LuxBuffer input = checked_words(lwe_in, lux_fhe_keyswitch_in_words(n_lwe), "lwe_in");
    const LuxBuffer output = checked_words(lwe_out, lux_fhe_lwe_out_words(N, k), "lwe_out");
    const LuxBuffer table = checked_words(test_poly, N, "test_poly");
    SingleRotation(gpu, shape, key).bootstrap(input, table, output);
  });
}

LuxError lux_blind_rotate(LuxGPU* gpu, uint64_t* acc, const uint64_t* bsk, const uint64_t* lwe_a,
                          uint32_t n_lwe, uint32_t N, uint32_t k, uint32_t l, uint32_t base_log, uint64_t q) {
  return guard(__func__, [&] {
    const LuxBootstrapShape shape{n_lwe, N, k, l, base_log, q};
    check_shape(shape);
    const LuxBuffer key = checked_words(bsk, lux_fhe_bsk_words(n_lwe, N, k, l), "bsk");
    const LuxBuffer accumulator = checked_words(acc, lux_fhe_acc_words(N, k), "acc");
    const LuxBuffer mask = checked_words(lwe_a, n_lwe, "lwe_a");
    SingleRotation(gpu, shape, key).blind_rotate(mask, accumulator);
  });
}

// Filling a resident key would take longer than this one pass over the words.
LuxError lux_tfhe_keyswitch(LuxGPU* gpu, const uint64_t* lwe_in, uint64_t* lwe_out, const uint64_t* ksk,
                            uint32_t n_in, uint32_t n_out, uint32_t l, uint32_t base_log, uint64_t q) {
  return guard(__func__, [&] {
    require(n_in != 0, "n_in is 0");
    require(n_out != 0, "n_out is 0");
    check_gadget(l, base_log, q, "l", "base_log");
    const LuxBuffer words = checked_words(ksk, lux_fhe_ksk_words(n_in, n_out, l, base_log), "ksk");
    const LuxBuffer input = checked_words(lwe_in, lux_fhe_keyswitch_in_words(n_in), "lwe_in");
    const LuxBuffer output = checked_words(lwe_out, lux_fhe_keyswitch_out_words(n_out), "lwe_out");
    const Steps steps = fhe_steps(route(gpu, nullptr, LUX_OP_FHE, {}, [&](const Route& where) {
      return where.table.fhe->switch_seconds(where.handle(), words.size / kWordBytes, q);
    }));
    const Staged staged = Staged::input(steps, words);
    const Temporary from = steps.upload(input), to = steps.allocate(output.size);
    const LuxSwitchKey key{n_in, n_out, l, base_log, staged.buffer()};
    check(steps.table.fhe->switch_by_words(steps.handle(), &key, q, from.buffer(), to.buffer(), 1));
    steps.copy(output, to.buffer());
  });
}
