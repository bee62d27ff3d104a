#pragma once

#include <lux/gpu/zk/curve.h>

#include "samples.hpp"
#include "support/target.hpp"

namespace lux::test {

inline LuxBuffer in_host(const Bytes& bytes) { return lux_host_buffer(bytes.data(), bytes.size()); }
inline LuxPoints dense(const Bytes& bytes, LuxPointFormat format) { return {in_host(bytes), format, 0}; }
inline LuxScalars plain_scalars(const Bytes& bytes) { return {in_host(bytes), LUX_SCALARS_PLAIN}; }

// Names the first of `count` items that differs.
testing::AssertionResult same_items(const Bytes& found, const Bytes& expected, size_t count);

struct Converted {
  Bytes points, verdicts;
};

// The calls on whole arrays in host memory. A failure fails the test.
class Curves : public OnTarget {
 protected:
  // Whether large batches take little time.
  static bool on_real_gpu() { return backend() != LUX_BACKEND_CPU && !on_lavapipe(); }
  // Enough multiples of a fixed base for a table.
  static size_t tabled_count() { return on_real_gpu() ? 30'000 : 200; }

  Converted convert(const Group& group, const Bytes& points, LuxPointFormat from, LuxPointFormat to,
                    uint32_t flags = 0);
  Bytes check(const Group& group, const Bytes& points, LuxPointFormat format);
  // Jacobian points of the pairing's groups go through lux/gpu.h.
  Bytes add(const Group& group, const Bytes& a, const Bytes& b, LuxPointFormat format);
  Bytes multiply(const Group& group, const Bytes& points, const Bytes& scalars, LuxPointFormat format);
  Bytes multiply_fixed(const Group& group, const Bytes& base, const Bytes& scalars, LuxPointFormat format);
};

}  // namespace lux::test
