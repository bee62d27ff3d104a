// The BLS calls of lux/gpu.h, whose items each have a pointer and a length.
#include <lux/gpu/pairing/bls.h>

#include <cstring>

#include "api/bls/aggregate.hpp"
#include "api/bls/claims.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::core::bls;

namespace {

constexpr LuxPointFormat kCompressed = LUX_POINTS_ZCASH_COMPRESSED,
                         kUncompressed = LUX_POINTS_ZCASH_UNCOMPRESSED;

struct Items {
  const uint8_t* const* data;
  const size_t* lengths;

  bool has(size_t i, size_t length) const { return data[i] != nullptr && lengths[i] == length; }
};

// Points in one array and format. An item that lacks that format's length is a bad point.
class Packed {
 public:
  Packed(LuxGroup group, LuxPointFormat format, const Items& items, size_t count)
      : bytes_(std::make_unique_for_overwrite<uint8_t[]>(count * point_bytes(group, format))),
        points_(dense_points(
            group, describe(bytes_.get(), count * point_bytes(group, format), LUX_MEMORY_HOST), format)) {
    constexpr size_t kGrain = 4096;
    parallel_ranges(count, kGrain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) items.has(i, points_.stride) ? set(i, items.data[i]) : spoil(i);
    });
  }

  const LuxPoints& points() const { return points_; }
  void set(size_t i, const uint8_t* bytes) {
    std::memcpy(&bytes_[i * points_.stride], bytes, points_.stride);
  }
  void spoil(size_t i) { std::memset(&bytes_[i * points_.stride], 0xFF, points_.stride); }

 private:
  std::unique_ptr<uint8_t[]> bytes_;
  LuxPoints points_;
};

// Where the two formats are mixed, all become compressed.
Packed pack_either(const Steps& steps, LuxGroup group, const Items& items, size_t count) {
  std::vector<size_t> whole;
  for (size_t i = 0; i < count; ++i) {
    if (items.has(i, point_bytes(group, kUncompressed))) whole.push_back(i);
  }
  Packed packed(group, whole.size() == count ? kUncompressed : kCompressed, items, count);
  if (whole.empty() || whole.size() == count) return packed;

  const size_t size = packed.points().stride;
  std::vector<uint8_t> before, after(whole.size() * size), verdicts(whole.size());
  for (const size_t i : whole) before.insert(before.end(), items.data[i], items.data[i] + items.lengths[i]);
  steps.convert(LUX_STEP_KEEP, group, dense_points(group, host_array(before), kUncompressed), whole.size(),
                dense_points(group, host_array(after), kCompressed), host_array(verdicts));
  for (size_t j = 0; j < whole.size(); ++j) packed.set(whole[j], &after[j * size]);
  return packed;
}

void verify_items(LuxGPU* gpu, const Items& signatures, const Items& messages, const Items& keys,
                  size_t count, bool* results) {
  const auto message = [&](size_t i) {
    const auto* bytes = reinterpret_cast<const char*>(messages.data[i]);
    return bytes != nullptr ? std::string_view(bytes, messages.lengths[i]) : std::string_view();
  };
  size_t bytes = 0;
  for (size_t i = 0; i < count; ++i) {
    require(message(i).size() <= PTRDIFF_MAX - bytes, "the length of message ", i, " is too large");
    bytes += message(i).size();
  }
  const Steps steps = steps_on(route(gpu, nullptr, LUX_OP_BLS, {}, [&](const Route& where) {
    return verify_seconds(where, dense_points(kKeyGroup, {}, kCompressed), {count, bytes / count},
                          dense_points(kSignatureGroup, {}, kCompressed), count);
  }));

  const Packed packed_keys = pack_either(steps, kKeyGroup, keys, count);
  Packed packed_signatures = pack_either(steps, kSignatureGroup, signatures, count);
  for (size_t i = 0; i < count; ++i) {
    if (message(i).size() != messages.lengths[i]) packed_signatures.spoil(i);
  }
  const Claims claims{checked_tag(LUX_BLS_TAG_BASIC, LUX_BLS_TAG_SIZE), Runs{count, 1},
                      given_keys(packed_keys.points()), message, packed_signatures.points()};
  std::ranges::copy(verify(steps, claims), results);
}

Items checked_items(const uint8_t* const* data, const char* name, const size_t* lengths,
                    const char* lengths_name) {
  return {&not_null(data, name), &not_null(lengths, lengths_name)};
}

}  // namespace

LuxError lux_bls_verify(LuxGPU* gpu, const uint8_t* sig, size_t sig_len, const uint8_t* msg, size_t msg_len,
                        const uint8_t* pubkey, size_t pubkey_len, bool* result) {
  const LuxError status = guard(__func__, [&] {
    not_null(result, "result");
    require(sig != nullptr || sig_len == 0, "sig is NULL");
    require(msg != nullptr || msg_len == 0, "msg is NULL");
    require(pubkey != nullptr || pubkey_len == 0, "pubkey is NULL");
    verify_items(gpu, {&sig, &sig_len}, {&msg, &msg_len}, {&pubkey, &pubkey_len}, 1, result);
  });
  if (status != LUX_OK && result != nullptr) *result = false;
  return status;
}

LuxError lux_bls_verify_batch(LuxGPU* gpu, const uint8_t* const* sigs, const size_t* sig_lens,
                              const uint8_t* const* msgs, const size_t* msg_lens,
                              const uint8_t* const* pubkeys, const size_t* pubkey_lens, int count,
                              bool* results) {
  const LuxError status = guard(__func__, [&] {
    not_null(gpu, "gpu");
    require(count >= 0, "count ", count, " is negative");
    if (count == 0) return;
    const Items signatures = checked_items(sigs, "sigs", sig_lens, "sig_lens");
    const Items messages = checked_items(msgs, "msgs", msg_lens, "msg_lens");
    const Items keys = checked_items(pubkeys, "pubkeys", pubkey_lens, "pubkey_lens");
    verify_items(gpu, signatures, messages, keys, count, &not_null(results, "results"));
  });
  if (status != LUX_OK && results != nullptr) std::fill_n(results, count, false);
  return status;
}

LuxError lux_bls_aggregate(LuxGPU* gpu, const uint8_t* const* sigs, const size_t* sig_lens, int count,
                           uint8_t* out, size_t* out_len) {
  return guard(__func__, [&] {
    not_null(gpu, "gpu");
    require(count > 0, "count ", count, " is less than 1");
    const Items items = checked_items(sigs, "sigs", sig_lens, "sig_lens");
    const size_t size = sig_lens[0];
    const LuxPointFormat format =
        size == point_bytes(kSignatureGroup, kCompressed) ? kCompressed : kUncompressed;
    require(size == point_bytes(kSignatureGroup, format), "sig_lens[0] ", size, " is neither 96 nor 192");
    for (int i = 0; i < count; ++i) {
      require(sigs[i] != nullptr, "sigs[", i, "] is NULL");
      require(sig_lens[i] == size, "sig_lens[", i, "] ", sig_lens[i], " differs from the first, ", size);
    }
    not_null(out, "out");
    not_null(out_len, "out_len");
    require(*out_len >= size, "out_len ", *out_len, " is less than the result's ", size, " bytes");

    const Packed packed(kSignatureGroup, format, items, count);
    const Runs all{1, static_cast<size_t>(count)};
    const Steps steps = steps_on(route(gpu, nullptr, LUX_OP_BLS, {}, [&](const Route& where) {
      return sum_signatures_seconds(where, packed.points(), all);
    }));
    std::vector<uint8_t> sum(size), verdict(1);
    const size_t bad =
        sum_signatures(steps, packed.points(), all, dense_points(kSignatureGroup, host_array(sum), format),
                       host_array(verdict));
    if (bad != SIZE_MAX) refuse_bad_point(steps, kSignatureGroup, packed.points(), bad, "sigs");
    std::ranges::copy(sum, out);
    *out_len = size;
  });
}
