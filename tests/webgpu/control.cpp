#define LUX_SMALL_CODE

#include "fixture.hpp"
#include "math/flow.hpp"

namespace lux::test {

constexpr uint64_t stirred(uint64_t a) { return (a ^ a >> 29) * 0x9E3779B97F4A7C15 + 1; }

// Loops that are left, continued and entered from everywhere. step() may be a real call.
template <class Step>
LUX_INLINE uint64_t wander(uint64_t state, const Step& step) {
  uint64_t total = 0, other = 1;
  for (uint32_t i = 0; i < 6; ++i) {
    for (uint32_t j = 0; j < (state >> 61); ++j) {
      if (state % 23 == 0) return total + j;
      if (state % 5 == 0) break;
      if (state % 7 == 0) goto next;
      do {
        state = stirred(state % 3 == 0 ? step(state) : state);
        if (state % 31 == 0) goto done;
        std::swap(total, other);
      } while (state % 4 == 0);
      total += state;
    }
    if (state % 2 == 0) goto inside;
    while (state % 3 != 0) {
      other ^= state;
    inside:
      state = stirred(state + i);
    }
    switch (state >> 62) {
      case 0: total *= 3; [[fallthrough]];
      case 1: total += step(other); break;
      case 2: continue;
      default: other = step(total);
    }
  next:
    state = step(state + total);
  }
done:
  return total ^ other ^ state;
}

struct Branches {
  const uint64_t* in;
  uint64_t* out;

  void operator()(uint32_t item) const { out[item] = wander(in[item], stirred); }
};

struct Calls {
  using Words = std::array<uint64_t, 5>;

  const uint64_t* in;
  uint64_t* out;

  static LUX_OUTLINE uint64_t leaf(uint64_t a, bool twice) {
    return twice ? stirred(stirred(a)) : stirred(a);
  }

  static LUX_OUTLINE uint64_t middle(uint64_t a, uint8_t salt) {
    return wander(a + salt, [](uint64_t b) { return leaf(b, b % 2 == 0); }) + a;
  }

  static LUX_OUTLINE void add_to(uint64_t* place, Words words, uint32_t index) {
    words[index] += leaf(*place, false);
    *place += words[index] + words[0];
  }

  static LUX_INLINE Words rotated(const Words& words, uint32_t salt) {
    return {words[1], words[2], words[3], words[4], leaf(words[0] + salt, true)};
  }

  void operator()(uint32_t item) const {
    Words words{in[item], 1, 2, 3, 4};
    for (uint32_t i = 0; i < in[item] % 4; ++i) words = math::Flow<uint32_t>::call<rotated>(words, i);
    uint64_t local = wander(words[4], [&](uint64_t a) { return middle(a, item); });
    add_to(&local, words, item % 5);
    add_to(out + item, math::Flow<uint32_t>::call<rotated>(words, item), local % 5);
    out[item] += local + middle(words[item % 5], 3);
  }
};

// Each group sorts its words, and counts the odd ones.
struct Cooperation {
  static constexpr uint32_t kThreads = 128;

  uint32_t *words, *odd;

  void operator()(uint32_t group, uint32_t thread) const {
    auto& row = workgroup<std::array<uint32_t, kThreads>>();
    row[thread] = words[group * kThreads + thread];
    if (row[thread] % 2 != 0) atomic_add(odd, 1);
    for (uint32_t round = 0; round < kThreads; ++round) {
      barrier();
      if (thread % 2 == round % 2 && thread + 1 < kThreads && row[thread] > row[thread + 1])
        std::swap(row[thread], row[thread + 1]);
    }
    barrier();
    words[group * kThreads + thread] = row[thread];
  }
};

// Each thread reads through a pointer that its neighbour left.
struct SharedPointers {
  static constexpr uint32_t kThreads = 64;

  const uint64_t* in;
  uint64_t* out;

  void operator()(uint32_t, uint32_t thread) const {
    auto& places = workgroup<std::array<const uint64_t*, kThreads>>();
    places[thread] = in + thread;
    barrier();
    out[thread] = *places[(thread + 1) % kThreads];
  }
};

struct CountGroups {
  static constexpr uint32_t kThreads = 1;

  uint32_t* visits;

  void operator()(uint32_t group, uint32_t) const { visits[group] += group + 1; }
};

namespace {

constexpr size_t kCases = 2000;

TEST_F(Shaders, AnyGraphOfBranches) {
  expect_same<Branches>(kCases, awkward_words(kCases), std::vector<uint64_t>(kCases));
}

TEST_F(Shaders, CallsThatAreNotInlined) {
  expect_same<Calls>(kCases, awkward_words(kCases), std::vector<uint64_t>(kCases, 7));
}

TEST_F(Shaders, AGroupSharesMemory) {
  constexpr size_t kGroups = 5;
  const std::vector<uint64_t> wide = awkward_words(kGroups * Cooperation::kThreads);
  std::vector<uint32_t> words(wide.begin(), wide.end()), expected = words, odd(1);
  run_chunks(*device, 1, 1, [&](size_t, size_t, Stage& stage) {
    const auto place = [&](auto& array) {
      return reinterpret_cast<uint32_t*>(stage.in_place(host_array(array)));
    };
    for_groups(*device, kGroups, Cooperation{place(words), place(odd)}, 1000);
  });
  for (auto row = expected.begin(); row != expected.end(); row += Cooperation::kThreads)
    std::sort(row, row + Cooperation::kThreads);
  EXPECT_EQ(words, expected);
  EXPECT_EQ(odd[0], std::ranges::count_if(words, [](uint32_t word) { return word % 2 != 0; }));
}

TEST_F(Shaders, AGroupSharesPointers) {
  std::vector<uint64_t> words = awkward_words(SharedPointers::kThreads), turned(words.size());
  run_chunks(*device, 1, 1, [&](size_t, size_t, Stage& stage) {
    const SharedPointers task{reinterpret_cast<const uint64_t*>(stage.input(host_array(words))),
                              reinterpret_cast<uint64_t*>(stage.output(host_array(turned)))};
    for_groups(*device, 1, task, 100);
  });
  std::ranges::rotate(words, words.begin() + 1);
  EXPECT_EQ(turned, words);
}

TEST_F(Shaders, ALaunchPastTheGroupLimitOrTheWatchdogRunsEachGroupOnce) {
  for (const auto& [groups, cost] : {std::pair(140001, 1.0), std::pair(3001, 1e15)}) {
    std::vector<uint32_t> visits(groups);
    run_chunks(*device, 1, 1, [&, each = cost](size_t, size_t, Stage& stage) {
      for_groups(*device, visits.size(),
                 CountGroups{reinterpret_cast<uint32_t*>(stage.in_place(host_array(visits)))}, each);
    });
    for (size_t i = 0; i < visits.size(); ++i) ASSERT_EQ(visits[i], i + 1);
  }
}

}  // namespace
}  // namespace lux::test
