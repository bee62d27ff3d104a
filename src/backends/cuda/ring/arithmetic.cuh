// The arithmetics of math/ring with the way that each reads its factors.
#pragma once

#include "backends/cuda/ring/ring.hpp"
#include "math/ring/arithmetic.hpp"

namespace lux::cuda {

// NearMultiplier in the instructions that it should take: the compiler's own have many more additions. It
// keeps the middle carry, so a product is below 3q.
struct PtxMultiplier : math::ring::NearMultiplier<uint64_t> {
  // The estimate plus `Excess`, which is 0 or 1.
  template <uint32_t Excess = 0>
  static __device__ Word estimate(Word x, Word companion) {
    asm("{ .reg .b32 x0, x1, c0, c1, low, high, carry;"
        "mov.b64 {x0, x1}, %0; mov.b64 {c0, c1}, %1;"
        "mad.lo.cc.u32 low, x1, c0, 0; madc.hi.u32 high, x1, c0, %2;"
        "mad.lo.cc.u32 low, x0, c1, low; madc.hi.cc.u32 high, x0, c1, high; addc.u32 carry, 0, 0;"
        "mad.lo.cc.u32 low, x1, c1, high; madc.hi.u32 high, x1, c1, carry;"
        "mov.b64 %0, {low, high}; }"
        : "+l"(x)
        : "l"(companion), "n"(Excess));
    return x;
  }

  static __device__ Word sum(Word a, Word b, Word c, Word d, Word addend = 0) {
    asm("{ .reg .b32 a0, a1, b0, b1, c0, c1, d0, d1, low, high;"
        "mov.b64 {a0, a1}, %1; mov.b64 {b0, b1}, %2; mov.b64 {c0, c1}, %3; mov.b64 {d0, d1}, %4;"
        "mov.b64 {low, high}, %0; mad.lo.cc.u32 low, a0, b0, low; madc.hi.u32 high, a0, b0, high;"
        "mad.lo.cc.u32 low, c0, d0, low; madc.hi.u32 high, c0, d0, high;"
        "mad.lo.u32 high, a0, b1, high; mad.lo.u32 high, a1, b0, high;"
        "mad.lo.u32 high, c0, d1, high; mad.lo.u32 high, c1, d0, high;"
        "mov.b64 %0, {low, high}; }"
        : "+l"(addend)
        : "l"(a), "l"(b), "l"(c), "l"(d));
    return addend;
  }
};

class DeviceShoup : public math::ring::Shoup<PtxMultiplier> {
 public:
  using Entry = ulonglong2;

  __device__ explicit DeviceShoup(const Prime& prime)
      : Shoup(prime), negated_(0 - prime.modulus.value()), margin_(4 * prime.modulus.value()) {}

  __device__ RingFactor read(const Entry* entry) const {
    const Entry words = __ldg(entry);
    return {words.x, words.y};
  }

  // Here a product is in [-q, 2q) and is added as it is made. Tidying moves x 4q away from both ends of the
  // word.
  template <bool Tidy>
  __device__ void forward(Word& x, Word& y, const RingFactor& w) const {
    const Word middle = !Tidy ? x : x + (static_cast<int32_t>(x >> 32) < 0 ? 0 - margin_ : margin_);
    x = PtxMultiplier::sum(y, w.value, PtxMultiplier::estimate<1>(y, w.companion), negated_, middle);
    asm("sub.u64 %0, %1, %2; add.u64 %0, %0, %1;" : "=&l"(y) : "l"(middle), "l"(x));
  }

 private:
  Word negated_, margin_;
};

struct DeviceMontgomery : math::ring::Montgomery<uint64_t> {
  using Entry = uint64_t;
  using Montgomery::Montgomery;

  __device__ RingFactor read(const Entry* entry) const { return factor(__ldg(entry)); }
};

struct DeviceGoldilocks : math::ring::Goldilocks {
  using Entry = uint64_t;
  using Goldilocks::Goldilocks;

  __device__ RingFactor read(const Entry* entry) const { return factor(__ldg(entry)); }
};

}  // namespace lux::cuda
