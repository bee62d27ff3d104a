#pragma once

#include <mutex>

#include "bench/post_quantum.hpp"
#include "safety/examples/claims.hpp"

namespace lux::test {

// The parts of a few samples, end to end. They are made once for each set.
template <class Set, class Make>
const cli::ClaimBatch& sampled(Set set, const Make& make) {
  static std::mutex mutex;
  static std::map<Set, cli::ClaimBatch> batches;
  const std::scoped_lock lock(mutex);
  cli::ClaimBatch& batch = batches[set];
  if (batch.count != 0) return batch;
  for (const cli::Sample& sample : make()) {
    ++batch.count;
    samples::append(batch.keys, {sample[0]});
    samples::append(batch.messages, {sample[1]});
    samples::append(batch.signatures, {sample[2]});
  }
  return batch;
}

template <class Signer, class Set>
const cli::ClaimBatch& signed_claims(Set set, size_t message_bytes) {
  return sampled(set, [&] { return cli::signed_samples<Signer>(set, 5, 3, message_bytes); });
}

template <class Function, class Set>
void verify_in_set(Call& c, Function function, Set set, const cli::ClaimBatch& claims) {
  verify(c, function, claims, c.fixed(set), c.choice(LUX_MESSAGE_PURE),
         c.array(Role::kLayout, Bytes(300), false, Expect::kSame),
         c.among<size_t>(c.among<size_t>(0, {255}), {256, SIZE_MAX}, Expect::kRefusal));
}

template <class Set>
void size_in_set(Call& c, size_t (*function)(Set), Set set) {
  c(function, c.fixed(set));
}

}  // namespace lux::test
