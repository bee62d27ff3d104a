#include "bench/bls.hpp"

#include "bench/case.hpp"

namespace lux::cli {
namespace {

// `count` items of one size, as lux/gpu.h takes them.
struct Pointers {
  Pointers(const std::vector<uint8_t>& bytes, size_t size) : lengths(bytes.size() / size, size) {
    for (size_t i = 0; i < lengths.size(); ++i) data.push_back(&bytes[i * size]);
  }

  std::vector<const uint8_t*> data;
  std::vector<size_t> lengths;
};

// `false_every` is 0 if all are true.
Workload verify_on_host(LuxGPU* gpu, size_t count, size_t distinct, size_t false_every) {
  const auto batch = std::make_shared<BlsBatch>(gpu, BlsBatch::random_secrets(count), distinct);
  if (false_every != 0) batch->falsify(false_every);
  const Pointers signatures(batch->signatures.bytes, kBlsSignatureBytes),
      keys(batch->keys.bytes, kBlsKeyBytes), messages(batch->messages, kBlsMessageBytes);
  return {[=] {
            check(gpu, lux_bls_verify_batch(gpu, signatures.data.data(), signatures.lengths.data(),
                                            messages.data.data(), messages.lengths.data(), keys.data.data(),
                                            keys.lengths.data(), static_cast<int>(count),
                                            reinterpret_cast<bool*>(batch->verdicts.data())));
          },
          [=] { batch->check(); }};
}

Workload verify_on_device(LuxGPU* gpu, size_t count) {
  const auto batch = std::make_shared<BlsBatch>(gpu, BlsBatch::random_secrets(count), count);
  const auto resident = [&](const std::vector<uint8_t>& bytes) {
    return upload(gpu, bytes.data(), bytes.size());
  };
  const Buffer keys = resident(batch->keys.bytes), messages = resident(batch->messages),
               signatures = resident(batch->signatures.bytes);
  return {[=] {
            check(gpu, lux_bls_verify_each(
                           gpu, LUX_BLS_TAG_BASIC, LUX_BLS_TAG_SIZE, {*keys, LUX_POINTS_ZCASH_COMPRESSED, 0},
                           {*messages, batch->texts().runs}, {*signatures, LUX_POINTS_ZCASH_COMPRESSED, 0},
                           count, batch->out(), nullptr));
          },
          [=] { batch->check(); }};
}

Workload attestations(LuxGPU* gpu, size_t table_keys, size_t count) {
  const auto all = std::make_shared<Attestations>(gpu, table_keys, count);
  const auto table = table_of(gpu, all->table.points(), {}, table_keys);
  return {[=] { all->verify(gpu, table.get()); }, [=] { all->batch.check(); }};
}

Workload add_keys(LuxGPU* gpu, size_t count, bool with_proofs) {
  const auto batch = std::make_shared<BlsBatch>(gpu, BlsBatch::random_secrets(count));
  const auto table = std::make_shared<std::shared_ptr<LuxBlsKeys>>();
  return {[=] {
            *table = table_of(gpu, batch->keys.points(),
                              with_proofs ? batch->signatures.points() : LuxPoints{}, count);
          },
          [=] {
            std::vector<uint32_t> indices(count);
            std::iota(indices.begin(), indices.end(), 0);
            const PointArray held(LUX_GROUP_BLS12_381_G1, LUX_POINTS_ZCASH_COMPRESSED, count);
            const LuxBlsSigners each{table->get(), lux_host_buffer(indices.data(), 4 * count), {{}, 1}};
            check(gpu, lux_bls_aggregate_keys(gpu, each, count, held.points(), batch->out(), nullptr));
            if (held.bytes != batch->keys.bytes) throw std::runtime_error("a key is wrong");
            table->reset();
          }};
}

Workload aggregate(LuxGPU* gpu, size_t count) {
  const auto all = std::make_shared<SignatureSum>(gpu, count);
  const Pointers signatures(all->batch.signatures.bytes, kBlsSignatureBytes);
  return {[=] {
            size_t size = all->sum.size();
            check(gpu, lux_bls_aggregate(gpu, signatures.data.data(), signatures.lengths.data(),
                                         static_cast<int>(count), all->sum.data(), &size));
          },
          [=] { all->check(); }};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  constexpr size_t kLarge = size_t{1} << 16;
  const auto add = [&](const std::string& op, size_t count, const std::function<Workload(LuxGPU*)>& prepare,
                       const char* interface = "c") {
    cases.push_back({"bls/" + op, count, interface, static_cast<double>(count), "items",
                     count > 1024 ? Where::kGpu : Where::kAnywhere, prepare});
  };
  const auto add_verify = [&](const std::string& op, size_t count, size_t distinct, size_t false_every) {
    add(op, count, [=](LuxGPU* gpu) { return verify_on_host(gpu, count, distinct, false_every); });
  };
  for (const size_t count : kPeerBlsCounts) add_verify("verify/distinct", count, count, 0);
  for (const size_t count : {kLarge / 8, kLarge}) add_verify("verify/distinct", count, count, 0);
  add("verify/distinct", kLarge, [](LuxGPU* gpu) { return verify_on_device(gpu, kLarge); }, "general");
  for (const size_t count : {size_t{16}, size_t{128}, kLarge / 8})
    add_verify("verify/all_false", count, count, 1);
  for (const size_t count : {size_t{1024}, kLarge}) {
    add_verify("verify/all_false", count, count, 1);
    add_verify("verify/one_false", count, count, count);
    add_verify("verify/one_false_in_32", count, count, 32);
    add_verify("verify/64_messages", count, kSharedMessages, 0);
    add_verify("verify/64_messages_all_false", count, kSharedMessages, 1);
    add("aggregate", count, [=](LuxGPU* gpu) { return aggregate(gpu, count); });
    add("add_keys/checked", count, [=](LuxGPU* gpu) { return add_keys(gpu, count, false); });
    add("add_keys/with_proofs", count, [=](LuxGPU* gpu) { return add_keys(gpu, count, true); });
  }
  for (const size_t count : kPeerAttestationCounts) {
    add("attestations/500_of_65536", count,
        [=](LuxGPU* gpu) { return attestations(gpu, kPeerTableKeys, count); });
  }
  add("attestations/500_of_1048576", kLarge / 4,
      [](LuxGPU* gpu) { return attestations(gpu, 1 << 20, kLarge / 4); });
}};

}  // namespace
}  // namespace lux::cli
