#include "api/ring/transform.hpp"

#include <bit>
#include <list>
#include <mutex>

#include "common/host.hpp"
#include "common/per_process.hpp"
#include "math/ring/primality.hpp"

namespace lux::core {
namespace {

// The least recently used go first. A call's tables stay alive while it holds them.
class TransformCache {
 public:
  struct Key {
    const Backend* backend;
    int device;
    RingShape shape;
    uint64_t modulus;        // or 0, with
    uint32_t joined_primes;  // so many

    bool operator==(const Key&) const = default;
  };

  // make() runs without the lock, so threads that race may each make one. It may give NULL.
  template <class Make>
  std::shared_ptr<const RingTransform> get(const Key& key, const Make& make) {
    if (const std::scoped_lock lock(mutex_); touch(key)) return entries_.front().transform;
    std::shared_ptr<const RingTransform> made = make();
    if (!made || made->memory() > kMostBytes) return made;

    std::list<Entry> dropped;  // Freeing them waits, so it follows the unlocking.
    const std::scoped_lock lock(mutex_);
    if (touch(key)) return entries_.front().transform;
    entries_.push_front({key, made});
    for (bytes_ += made->memory(); bytes_ > kMostBytes || entries_.size() > kMostEntries;) {
      bytes_ -= entries_.back().transform->memory();
      dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
    }
    return made;
  }

 private:
  static constexpr size_t kMostEntries = 128, kMostBytes = size_t{320} << 20;

  struct Entry {
    Key key;
    std::shared_ptr<const RingTransform> transform;
  };

  bool touch(const Key& key) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) return false;
    entries_.splice(entries_.begin(), entries_, found);
    return true;
  }

  std::mutex mutex_;
  std::list<Entry> entries_;
  size_t bytes_ = 0;
};

LuxRingPrime with_default_root(uint64_t modulus, RingShape shape) {
  return {modulus, math::ring::default_root_var(modulus, shape.root_order())};
}

}  // namespace

RingTransform::RingTransform(const Route& where, RingShape shape, std::vector<LuxRingPrime> primes)
    : queue_(std::make_shared<Queue>(where.queue->backend(), where.queue->device())),
      primes_(std::move(primes)),
      transform_{shape.bits,     static_cast<uint32_t>(primes_.size()),
                 primes_.data(), shape.negacyclic,
                 shape.inverse,  {}} {
  check(where.table.ring->plan(queue_->handle(), &transform_));
  transform_.tables = tables_.emplace(queue_, LUX_MEMORY_DEVICE, transform_.tables.size).buffer();
  check(where.table.ring->fill(queue_->handle(), &transform_));
}

RingTransform::~RingTransform() {
  error_of([&] { queue_->sync_with_streams(); }, [](const char*) {});
}

const LuxRingTransform* RingTransform::use_on(const Route& where) const {
  queue_->adopt(where.queue);
  return &transform_;
}

void RingTransform::run(const Route& where, bool natural, const LuxBuffer& input,
                        const LuxBuffer& output) const {
  check(where.table.ring->transform(where.handle(), use_on(where), natural, input, output));
}

uint32_t checked_bits(size_t size, const char* name) {
  require(std::has_single_bit(size), name, " ", size, " is not a power of two");
  byte_size(size, 64, name);  // The tables take several words for each.
  return std::countr_zero(size);
}

std::shared_ptr<const RingTransform> prime_transform(const Route& where, RingShape shape, uint64_t modulus) {
  if (modulus < 2 || ((modulus - 1) & (shape.root_order() - 1)) != 0) return nullptr;
  const TransformCache::Key key{&where.queue->backend(), where.queue->device(), shape, modulus, 0};
  return per_process<TransformCache>().get(key, [&]() -> std::shared_ptr<const RingTransform> {
    if (!math::ring::is_prime_var(modulus)) return nullptr;
    return std::make_shared<RingTransform>(where, shape, std::vector{with_default_root(modulus, shape)});
  });
}

std::shared_ptr<const RingTransform> joined_transform(const Route& where, RingShape shape, uint32_t primes) {
  const TransformCache::Key key{&where.queue->backend(), where.queue->device(), shape, 0, primes};
  return per_process<TransformCache>().get(key, [&] {
    constexpr uint64_t kStep = uint64_t{2} << kMostJoinedBits;
    std::vector<LuxRingPrime> found;
    for (uint64_t p = (uint64_t{1} << kJoinedPrimeBits) - kStep + 1; found.size() < primes; p -= kStep) {
      if (math::ring::is_prime_var(p)) found.push_back(with_default_root(p, shape));
    }
    return std::make_shared<const RingTransform>(where, shape, std::move(found));
  });
}

size_t ring_piece(const Route& where, size_t bytes) {
  // On the CPU a piece should stay in the threads' caches from step to step.
  if (where.table.backend == LUX_BACKEND_CPU) return std::max<size_t>((thread_count() << 19) / bytes, 1);
  // WebGPU promises no buffer of more than 256 MiB, which must hold the shared operands too.
  const size_t room = size_t{where.table.backend == LUX_BACKEND_CUDA ? 256U : 96U} << 20;
  return std::max<size_t>(room / bytes, 1);
}

}  // namespace lux::core
