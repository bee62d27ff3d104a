// Exact sums of polynomial products mod X^N + 1 and any q, as a step of a composed call.
#pragma once

#include <memory>

#include "api/steps.hpp"

namespace lux::core {

class RingTransform;

// out[i][c] = (out[i][c] +) the sum over r of a[i][r] b[r][c]. Each of these is N words, with no gaps.
struct ProductShape {
  size_t N;    // a power of two
  uint64_t q;  // from 2 up, or 0 for 2^64
  size_t rows, columns;
  // If not 0, the words of `a` are int64_t of size at most 2^(digit_bits - 1), which needs fewer primes.
  // Otherwise they count mod q, as those of `b` and `out` always do.
  uint32_t digit_bits = 0;
};

// The tables for a shape on one device, which are shared through a cache. Making a plan may wait. Copies are
// cheap, and work on any queue of the device; a captured graph needs one to stay alive.
class ProductPlan {
 public:
  ProductPlan(const Route& where, const ProductShape& shape);

  // The expected time of one Products::run(), for AUTO.
  static double seconds(const Route& where, const ProductShape& shape, size_t count);

 private:
  friend class Products;

  ProductShape shape_;
  std::shared_ptr<const RingTransform> forward_, inverse_;
};

enum class Secrecy { kPublic, kSecret };

// A plan with its scratch memory, for one call on one queue. `steps` outlives it, and has LUX_OP_RING.
class Products {
 public:
  // `most` is the largest count that run() will get. The scratch is bounded whatever that is; with kSecret it
  // is zeroed before its release.
  Products(const Steps& steps, ProductPlan plan, size_t most, Secrecy secrecy = Secrecy::kPublic);
  Products(const Products&) = delete;
  Products& operator=(const Products&) = delete;
  ~Products();

  // For each i below `count`. The buffers are 8-byte aligned device memory; on the CPU any memory will do.
  // `out` gets residues, and may be `b`, or with equal rows and columns `a`. It only queues, and on the CPU
  // its time does not depend on the words, if they are digits or residues.
  void run(const LuxBuffer& a, const LuxBuffer& b, const LuxBuffer& out, size_t count, bool accumulate) const;

 private:
  const Steps& steps_;
  ProductPlan plan_;
  Secrecy secrecy_;
  size_t piece_;  // the values of i that the scratch holds
  Temporary scratch_;
};

}  // namespace lux::core
