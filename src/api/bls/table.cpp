#include "api/bls/table.hpp"

#include "api/operands.hpp"

using namespace lux;
using namespace lux::core;
using namespace lux::core::bls;

LuxBlsKeys::View::View(const LuxBlsKeys& table) : table_(table) {
  ++table.readers_;
  const size_t count = table.count_;
  points_ = describe(table.data_, xy_bytes(kKeyGroup, count), LUX_MEMORY_DEVICE);
}

LuxBlsKeys::~LuxBlsKeys() { forget_blocks_if_torn(ForkSafeLock::Guard(appending_)); }

// A child that was forked in the middle of an append cannot trust the list. It never frees those blocks, so
// `data_` stays right.
void LuxBlsKeys::forget_blocks_if_torn(const ForkSafeLock::Guard& guard) {
  if (guard.was_abandoned()) std::construct_at(&blocks_);
}

void LuxBlsKeys::require_on(const Queue& queue, const char* name) const {
  require(queue_->shares_device(queue), name, " belongs to another backend or device");
}

size_t LuxBlsKeys::append(const LuxBuffer& keys) {
  const ForkSafeLock::Guard guard(appending_);
  forget_blocks_if_torn(guard);
  const size_t first = count_, used = xy_bytes(kKeyGroup, first), needed = used + keys.size;
  require(needed <= xy_bytes(kKeyGroup, UINT32_MAX), "count takes the table past 32-bit indices");
  const Steps steps({queue_->backend().table(), queue_}, {});
  const bool grows = blocks_.empty() || blocks_.back().buffer().size < needed;
  Temporary larger = steps.allocate(grows ? needed + needed / 4 : 0);
  const LuxBuffer block = (grows ? larger : blocks_.back()).buffer();
  if (grows) steps.copy(block, describe(data_, used, LUX_MEMORY_DEVICE));
  steps.copy(slice(block, used, keys.size), keys);
  queue_->sync();
  if (grows) blocks_.push_back(std::move(larger));
  data_ = block.data;
  count_ = needed / xy_bytes(kKeyGroup);
  if (readers_ == 0) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  return first;
}

namespace lux::core::bls {

Signers::Signers(const Queue& queue, const LuxBlsSigners& signers, size_t count)
    : table_(not_null(signers.table, "signers.table")),
      runs_(checked_short_runs(queue, signers.runs, count, "signers.runs")),
      indices_(checked_buffer(queue, signers.indices,
                              byte_size(runs_.end(), sizeof(uint32_t), "the end of signers.runs"),
                              "signers.indices")) {
  signers.table->require_on(queue, "signers.table");
}

void Signers::sum(const Steps& steps, size_t first, const LuxPoints& out, const LuxBuffer& verdicts) const {
  constexpr size_t kPieceIndices = size_t{1} << 22;
  for_each_piece(runs_, first, first + verdicts.size, kPieceIndices, [&](size_t begin, size_t count) {
    const size_t start = runs_.start(begin), end = runs_.start(begin + count);
    sum_runs(steps, kKeyGroup, table_.points(),
             slice(indices_, start * sizeof(uint32_t), (end - start) * sizeof(uint32_t)),
             offsets_of(runs_, begin, count), some_points(kKeyGroup, out, begin - first, count),
             slice(verdicts, begin - first, count));
  });
}

Keys Signers::keys() const {
  return [this](const Steps& steps, size_t first, const LuxPoints& out, std::span<uint8_t> verdicts) {
    using Point = std::array<uint64_t, xy_bytes(kKeyGroup) / sizeof(uint64_t)>;
    sum(steps, first, out, host_array(verdicts));
    const std::vector<Point> sums = steps.download<Point>(out.data);
    for (size_t i = 0; i < sums.size(); ++i) {
      if (sums[i] == Point{}) verdicts[i] = 0;
    }
  };
}

namespace {

// Whether the proof of each of the first `count` keys is right. They are good, and in `resident`.
std::vector<uint8_t> check_proofs(const Steps& steps, const LuxBuffer& resident, size_t count,
                                  const LuxPoints& proofs) {
  const Runs encodings{count, point_bytes(kKeyGroup, LUX_POINTS_ZCASH_COMPRESSED)};
  std::vector<uint8_t> encoded(encodings.end());
  steps.convert(LUX_STEP_KEEP, kKeyGroup, xy_points(kKeyGroup, resident, 0, count), count,
                dense_points(kKeyGroup, host_array(encoded), LUX_POINTS_ZCASH_COMPRESSED), {});
  const auto keys = [&](const Steps& on, size_t first, const LuxPoints& out, std::span<uint8_t> verdicts) {
    on.copy(out.data, xy_points(kKeyGroup, resident, first, verdicts.size()).data);
    std::ranges::fill(verdicts, 1);
  };
  return verify(steps, {checked_tag(LUX_BLS_TAG_POP_PROOF, sizeof LUX_BLS_TAG_POP_PROOF - 1), Runs{count, 1},
                        keys, messages_of(steps, host_array(encoded), encodings), proofs});
}

// `proofs` is NULL if the caller vouches for them.
size_t add_keys(const Steps& steps, LuxBlsKeys& table, const LuxPoints& keys, const LuxPoints* proofs,
                size_t count) {
  const Temporary resident = steps.allocate(byte_size(count, xy_bytes(kKeyGroup), "count"));
  std::vector<uint8_t> good(count);
  given_keys(keys)(steps, 0, dense_points(kKeyGroup, resident.buffer()), good);
  const size_t bad_key = first_false(good);
  if (proofs != nullptr) {
    const size_t wrong = first_false(check_proofs(steps, resident.buffer(), bad_key, *proofs));
    require(wrong == bad_key, "proofs[", wrong, "] is no proof of possession of keys[", wrong, "]");
  }
  if (bad_key != count) refuse_bad_point(steps, kKeyGroup, keys, bad_key, "keys");
  steps.queue->sync();
  return table.append(resident.buffer());
}

}  // namespace
}  // namespace lux::core::bls

LuxError lux_bls_keys_create(LuxGPU* gpu, LuxBlsKeys** table) {
  return guard(__func__, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, nullptr);
    not_null(table, "table");
    require_support(queue->backend().table(), LUX_OP_BLS);
    *table = new LuxBlsKeys(queue);
  });
}

void lux_bls_keys_destroy(LuxBlsKeys* table) { delete table; }

size_t lux_bls_keys_count(const LuxBlsKeys* table) { return table != nullptr ? table->count() : 0; }

LuxError lux_bls_keys_add(LuxGPU* gpu, LuxBlsKeys* table, LuxPoints keys, LuxPoints proofs, size_t count,
                          uint32_t flags, size_t* first, LuxStream* stream) {
  return guard(__func__, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, stream);
    not_null(table, "table").require_on(*queue, "table");
    require((flags & ~LUX_BLS_POSSESSION_CHECKED) == 0, "flags ", flags, " has unknown bits");
    keys = checked_points(*queue, kKeyGroup, keys, count, "keys");
    const bool has_proofs = proofs.data.data != nullptr || proofs.data.size != 0;
    require(count == 0 || has_proofs == (flags == 0),
            has_proofs ? "proofs is given, and flags says that they were checked"
                       : "proofs is empty, and flags lacks LUX_BLS_POSSESSION_CHECKED");
    if (has_proofs) proofs = checked_points(*queue, kSignatureGroup, proofs, count, "proofs");

    const size_t index = count == 0 ? table->count()
                                    : add_keys(steps_on(route_to(*gpu, queue, LUX_OP_BLS)), *table, keys,
                                               has_proofs ? &proofs : nullptr, count);
    if (first != nullptr) *first = index;
  });
}
