#include "bench/bls.hpp"

#include "selftest/check.hpp"
#include "selftest/sample.hpp"

namespace lux::cli {
namespace {

constexpr size_t kItems = 9;

// The fingerprint is of the signatures that blst makes.
bool verifies(LuxGPU* gpu) {
  BlsBatch batch(gpu, BlsBatch::random_secrets(kItems), kItems / 2);
  const bool known = fingerprint(batch.signatures.bytes) == 0x206A1E56142247AB;
  batch.falsify(kItems - 1);
  // With device memory, AUTO does not move so small a batch to the CPU.
  const Buffer keys = upload(gpu, batch.keys.bytes.data(), batch.keys.bytes.size());
  check(gpu, lux_bls_verify_each(gpu, LUX_BLS_TAG_BASIC, LUX_BLS_TAG_SIZE, {*keys, batch.keys.format, 0},
                                 batch.texts(), batch.signatures.points(), kItems, batch.out(), nullptr));
  return known && batch.verdicts == batch.expected;
}

bool verifies_by_indices(LuxGPU* gpu) {
  Attestations all(gpu, kItems, 2);
  all.batch.falsify(2);
  all.verify(gpu, table_of(gpu, all.table.points(), {}, kItems).get());
  return all.batch.verdicts == all.batch.expected;
}

const Registered<Check> registered{[](std::vector<Check>& checks) {
  checks.push_back({"bls", verifies});
  checks.push_back({"bls, by indices", verifies_by_indices});
}};

}  // namespace
}  // namespace lux::cli
