// What a batch asks of the pairing. Verdicts cannot show it: a group that fails by mistake is put right when
// its items are checked one by one.
#include <lux/gpu/plugin/pairing.h>

#include "api/bls/claims.hpp"
#include "conformance/bls/signer.hpp"
#include "support/target.hpp"

namespace lux::test::bls {
namespace {

struct Work {
  size_t pairs, products;
  bool operator==(const Work&) const = default;
};

void PrintTo(const Work& work, std::ostream* out) {
  *out << work.pairs << " pairs in " << work.products << " products";
}

// A backend's pairing, with a tally, and a price that makes every batch go in groups.
struct Meter {
  static inline const LuxPairingOps* real;
  static inline Work work;
  static inline Bytes keys;  // of the last task

  static LuxError products(LuxQueue* queue, const LuxPairingTask* task) {
    work = {work.pairs + task->offsets[task->count], work.products + task->count};
    keys = steps->download(task->g1);
    return real->products(queue, task);
  }
  static double seconds(LuxQueue*, LuxCurve, size_t, size_t products) {
    return static_cast<double>(products);
  }

  static inline const core::Steps* steps;
  static constexpr LuxPairingOps kOps{sizeof(LuxPairingOps), products, seconds};
};

class BlsWork : public OnTarget {
 protected:
  // For items of `terms` terms each, whose signatures lie at the first of those.
  Work work_of(const std::vector<Signed>& items, const Bytes& expected, size_t terms = 1) {
    const std::shared_ptr<core::Queue>& queue = core::queue_of(gpu, nullptr);
    LuxBackendPlugin table = queue->backend().table();
    const core::Steps steps({table, queue}, {});
    Meter::real = std::exchange(table.pairing, &Meter::kOps);
    Meter::steps = &steps;
    Meter::work = {};

    const Flat keys(items, &Signed::key), signatures(items, &Signed::signature);
    const auto text = [&](size_t i) {
      return std::string_view(reinterpret_cast<const char*>(items[i].message.data()),
                              items[i].message.size());
    };
    const core::bls::Claims claims{
        core::checked_tag(kBasic.data(), kBasic.size()),
        core::Runs{expected.size(), terms},
        core::bls::given_keys({keys.points().data, LUX_POINTS_ZCASH_COMPRESSED, 48}),
        text,
        {signatures.points().data, LUX_POINTS_ZCASH_COMPRESSED, 96 * terms}};
    EXPECT_EQ(core::bls::verify(steps, claims), expected);
    return Meter::work;
  }
};
LUX_ON_EVERY_TARGET(BlsWork);

TEST_P(BlsWork, TrueItemsTakeOneProductForEachGroup) {
  for (const size_t count : {2, 3, 9, 130}) {
    const size_t groups = divide_up(count, 128);
    EXPECT_EQ(work_of(true_items(count), Bytes(count, 1)), (Work{count + groups, groups}));
  }
}

TEST_P(BlsWork, EqualMessagesShareAPair) {
  EXPECT_EQ(work_of(items_sharing(4, 256), Bytes(256, 1)), (Work{4 + 2, 2}));
}

TEST_P(BlsWork, TrueAggregatesTakeOneProduct) {
  std::vector<Signed> items = items_sharing(5, 20);
  for (size_t i = 0; i < items.size(); i += 2) {
    items[i].signature = sum_of_signatures({items[i].signature, items[i + 1].signature});
  }
  EXPECT_EQ(work_of(items, Bytes(10, 1), 2), (Work{5 + 1, 1}));
}

TEST_P(BlsWork, AFalseItemCostsItsGroupAndAMalformedOneNothing) {
  std::vector<Signed> items = true_items(132);
  Bytes expected = falsify(items, {7});
  items[8].key = key_of(0);
  items[9].signature = outside_subgroup(items[9].signature);
  expected[8] = expected[9] = 0;
  EXPECT_EQ(work_of(items, expected), (Work{130 + 2 + 2 * 65, 2 + 65}));
}

TEST_P(BlsWork, WeightsAreFreshForEachCall) {
  const std::vector<Signed> items = true_items(8);
  std::set<Bytes> weighted;
  for (int call = 0; call < 3; ++call) {
    work_of(items, Bytes(8, 1));
    for (size_t i = 0; i < 8; ++i) weighted.emplace(&Meter::keys.at(96 * i), &Meter::keys.at(96 * (i + 1)));
  }
  EXPECT_EQ(weighted.size(), 3 * 8);
}

}  // namespace
}  // namespace lux::test::bls
