#pragma once

#include <lux/gpu/zk/curve.h>

#include <memory>

#include "signer.hpp"
#include "support/target.hpp"

namespace lux::test::bls {

inline constexpr uint8_t kUnwritten = 0xA5;

template <class T>
LuxBuffer in_host(const std::vector<T>& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof(T));
}

using Table = std::shared_ptr<LuxBlsKeys>;
using Indices = std::vector<uint32_t>;

// One field of each item, as lux/gpu.h takes it.
struct Pointers {
  explicit Pointers(const std::vector<Bytes>& strings);
  Pointers(const std::vector<Signed>& items, Bytes Signed::* field);

  std::vector<const uint8_t*> data;
  std::vector<size_t> lengths;
};

// The signers of each item.
struct Committees {
  explicit Committees(const std::vector<Indices>& each);
  LuxBlsSigners of(const Table& table) const {
    return {table.get(), in_host(indices), {in_host(offsets), 0}};
  }

  Indices indices;
  std::vector<uint64_t> offsets{0};
};

struct Aggregate {
  std::vector<Bytes> keys, messages;
  Bytes signature;
};

struct Sums {
  std::vector<Bytes> points;
  Bytes verdicts;
};

// The calls on host memory. A failure fails the test.
class Bls : public OnTarget {
 protected:
  // An emulated one does not count.
  static bool on_gpu() { return backend() != LUX_BACKEND_CPU && !on_lavapipe(); }
  // Enough items to be checked in groups, of which there are several.
  static size_t grouped_count() { return on_gpu() ? 20'000 : 260; }

  bool verify(const Signed& item);
  Bytes verify_batch(const Pointers& signatures, const Pointers& messages, const Pointers& keys);
  Bytes verify_batch(const std::vector<Signed>& items);
  Bytes verify_each(const std::vector<Signed>& items, std::string_view tag = kBasic);
  Bytes verify_aggregates(const std::vector<Aggregate>& items, std::string_view tag, uint32_t flags = 0);
  // Empty if the call is refused.
  Bytes aggregate(const std::vector<Bytes>& signatures);
  Sums aggregate_runs(const std::vector<std::vector<Bytes>>& runs);

  // With keys whose possession counts as checked.
  Table make_table(const std::vector<Bytes>& keys = {});
  Bytes verify_committees(const Table& table, const std::vector<Indices>& signers, const Flat& messages,
                          const Flat& signatures);
  Sums aggregate_keys(const Table& table, const std::vector<Indices>& signers);
};

}  // namespace lux::test::bls
