// What the calls that verify signatures share: checks, routing, and the verdicts of a failure.
#pragma once

#include <cstring>

#include "api/items.hpp"
#include "common/host.hpp"

namespace lux::core {

// A scheme at one parameter set.
struct Scheme {
  LuxOperation operation;
  const LuxVerifier& (*verifier)(const LuxBackendPlugin& backend);
  uint32_t variant;
  size_t key_bytes, signature_bytes;
  size_t most_context_bytes = 0;
  size_t message_bytes = 0;  // if not 0, the length that every message must have
  size_t commitment_bytes = 0;
};

// A general call's arguments.
struct FlatClaims {
  const void* context = nullptr;
  size_t context_size = 0;
  LuxBuffer keys;
  size_t key_count;
  LuxStrings messages;
  LuxBuffer signatures;
  size_t count;
  LuxBuffer verdicts;
  LuxBuffer commitments{};
  const char* messages_name = "messages";
};

// Those of a call of lux/gpu.h, and the values that it fixes.
struct PointedClaims {
  const uint8_t* const* pubkeys;
  const uint8_t* const* messages;
  size_t message_bytes;
  const uint8_t* const* signatures;
  bool* results;
  size_t count;
  std::string_view context{};
  const uint8_t* const* commitments = nullptr;
  const char* messages_name = "messages";
};

inline void verify(LuxGPU* gpu, LuxStream* stream, const Scheme& scheme, const LuxClaims& claims) {
  const Route where = route(gpu, stream, scheme.operation,
                            {claims.keys.data, claims.messages.data, claims.signatures.data,
                             claims.commitments.data, claims.verdicts},
                            [&](const Route& candidate) {
                              return scheme.verifier(candidate.table).seconds(candidate.handle(), &claims);
                            });
  check(scheme.verifier(where.table).verify(where.handle(), &claims));
}

// The body of a general call. choose() gives the Scheme, or throws if the arguments that name it are bad.
// `run` takes the checked claims.
template <class Choose, class Run = decltype(&verify)>
LuxError verify_flat(const char* function, LuxGPU* gpu, LuxStream* stream, const FlatClaims& given,
                     const Choose& choose, const Run& run = &verify) {
  const size_t count = given.count;
  size_t usable = count;  // A count too large for the signatures is not usable for the verdicts either.
  const LuxError status = guard(function, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const Scheme scheme = choose();
    if (count > PTRDIFF_MAX / scheme.signature_bytes) usable = 0;
    require(given.context_size <= scheme.most_context_bytes, "context_size ", given.context_size,
            " is more than ", scheme.most_context_bytes);
    if (count == 0) return;

    LuxClaims claims{};
    claims.count = count;
    claims.variant = scheme.variant;
    claims.signatures = checked_items(queue, given.signatures, count, scheme.signature_bytes, "signatures");
    claims.keys = checked_keys(queue, given.keys, given.key_count, count, scheme.key_bytes, "keys");
    claims.commitments =
        checked_items(queue, given.commitments, count, scheme.commitment_bytes, "commitments");
    claims.context = checked_buffer(queue, describe(given.context, given.context_size, LUX_MEMORY_HOST),
                                    given.context_size, "context");
    claims.verdicts = checked_buffer(queue, given.verdicts, count, "verdicts");
    const CheckedStrings messages(queue, given.messages, count, given.messages_name);
    claims.messages = messages.items();
    require(scheme.message_bytes == 0 ||
                (claims.messages.size == scheme.message_bytes &&
                 bytes_between(claims.messages, 0, count) == count * scheme.message_bytes),
            "messages must each have ", scheme.message_bytes, " bytes");
    for (const LuxBuffer& input : {claims.keys.data, claims.messages.data, claims.signatures.data,
                                   claims.commitments.data, claims.context}) {
      require(!overlap(claims.verdicts, input), "verdicts overlaps an input");
    }
    run(gpu, stream, scheme, claims);
  });
  if (status != LUX_OK) clear_verdicts(gpu, stream, given.verdicts, usable, 1);
  return status;
}

// The body of a call of lux/gpu.h.
inline LuxError verify_pointed(const char* function, LuxGPU* gpu, const Scheme& scheme,
                               const PointedClaims& given) {
  const size_t count = given.count;
  const LuxError status = guard(function, [&] {
    not_null(gpu, "gpu");
    if (count == 0) return;
    LuxClaims claims{};
    claims.count = count;
    claims.variant = scheme.variant;
    claims.signatures = pointed_items(given.signatures, count, scheme.signature_bytes, "signatures");
    claims.keys = pointed_items(given.pubkeys, count, scheme.key_bytes, "pubkeys");
    claims.messages = pointed_items(given.messages, count, given.message_bytes, given.messages_name);
    if (scheme.commitment_bytes != 0) {
      claims.commitments = pointed_items(given.commitments, count, scheme.commitment_bytes, "commitments");
    }
    claims.context = describe(given.context.data(), given.context.size(), LUX_MEMORY_HOST);
    not_null(given.results, "results");
    std::vector<uint8_t> verdicts(count);  // The results may lie over an item.
    claims.verdicts = describe(verdicts.data(), count, LUX_MEMORY_HOST);
    verify(gpu, nullptr, scheme, claims);

    // The backend read zeros for a NULL item, and those may verify.
    constexpr size_t kGrain = 32768;
    parallel_ranges(count, kGrain, [&](size_t begin, size_t end) {
      for (const LuxItems* items :
           {&claims.keys, &claims.messages, &claims.signatures, &claims.commitments}) {
        for (size_t i = begin; i < end && items->pointers != nullptr; ++i) {
          if (items->pointers[i] == nullptr) verdicts[i] = 0;
        }
      }
    });
    std::memcpy(given.results, verdicts.data(), count);
  });
  if (status != LUX_OK && given.results != nullptr && count <= PTRDIFF_MAX / scheme.signature_bytes) {
    std::memset(given.results, 0, count);
  }
  return status;
}

}  // namespace lux::core
