// The Crew of math/slhdsa/verify.hpp with one hash to each thread of a GPU's block. A backend's Block has
//
//   Word<T>                its Word for a suite's Scalar
//   thread(), threads()    this thread's number, and how many there are
//   wait()                 a barrier
//   add(counter, value)    an atomic addition, which gives the old value
//   take(counter, trip)    the next Turn; the counter is the block's, and starts at 0
#pragma once

#include <bit>

#include "common/host.hpp"
#include "math/slhdsa/verify.hpp"

namespace lux::slhdsa {

// A run of jobs that neighbouring threads share, and this thread's place in it.
struct Turn {
  uint32_t first, lane;
};

// A larger group wastes fewer lanes. These fill a device in even waves of `blocks`, if `count` signatures run
// at once.
inline uint32_t group_size(size_t count, size_t blocks, uint32_t most) {
  const size_t each = divide_up(count, blocks);
  return divide_up(each, divide_up(each, most));
}

// For groups of at most MostWalks signatures. It lives in shared memory, and all threads make each call.
template <class Suite, uint32_t MostWalks, class Block>
class BlockCrew {
  using Job = math::slhdsa::Job<Suite>;
  using Node = math::slhdsa::Node<Suite>;
  static constexpr uint32_t kLastStep = math::slhdsa::kLastStep;

 public:
  using Word = typename Block::template Word<typename Suite::Scalar>;

  template <class Body>
  LUX_INLINE void each(uint32_t jobs, const Body& body) {
    LUX_NO_UNROLL
    for (uint32_t i = Block::thread(); i < jobs; i += Block::threads()) body(i);
    Block::wait();
  }

  template <class JobAt>
  LUX_INLINE void hash(uint32_t jobs, uint32_t count, const JobAt& job_at) {
    each(jobs, [&](uint32_t i) {
      Node pair[2];
      math::Flow<Word>::template call<run>(job_at(i, pair), count);
    });
  }

  // The longest chains go first.
  template <class Start, class JobAt>
  LUX_INLINE void chains(uint32_t jobs, const Start& start, const JobAt& job_at) {
    each(kLastStep + 1, [&](uint32_t step) { tallies_[step] = 0; });
    each(jobs, [&](uint32_t i) { Block::add(&tallies_[start(i)], 1); });
    each(kLastStep + 1, [&](uint32_t step) {
      uint32_t earlier = 0;
      for (uint32_t i = 0; i < step; ++i) earlier += tallies_[i];
      places_[step] = earlier;
      if (step == 0) taken_ = 0;
    });
    each(jobs, [&](uint32_t i) { order_[Block::add(&places_[start(i)], 1)] = i; });

    const uint32_t unfinished = places_[kLastStep - 1];
    for (uint32_t trip = 0;; ++trip) {
      const auto [first, lane] = Block::take(&taken_, trip);
      if (first >= unfinished) break;
      if (first + lane >= unfinished) continue;
      const uint32_t i = order_[first + lane];
      const Job job = job_at(i);
      const auto tweak = std::bit_cast<Tweak>(job.tweak);
      auto node = std::bit_cast<typename Suite::template Node<Word>>(*job.input);
      LUX_NO_UNROLL
      for (uint32_t step = start(i); step < kLastStep; ++step) node = Suite::step(tweak, step, node);
      *job.output = std::bit_cast<Node>(node);
    }
    Block::wait();
  }

 private:
  using Tweak = typename Suite::template Tweak<Word>;

  static LUX_INLINE void run(Job job, uint32_t count) {
    constexpr uint32_t kWords = std::tuple_size_v<Node>;
    const auto word_at = [&](uint32_t i) { return Word(job.input[i / kWords][i % kWords]); };
    *job.output = std::bit_cast<Node>(Suite::hash(std::bit_cast<Tweak>(job.tweak), count, word_at));
  }

  uint32_t tallies_[kLastStep + 1], places_[kLastStep + 1], taken_;
  uint16_t order_[MostWalks * math::slhdsa::kChains];
};

}  // namespace lux::slhdsa
