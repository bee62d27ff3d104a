// An item is true if the product of e(key, hash) over its terms, times e(-G, signature), is 1. A group of
// items takes one such product, with each item's keys and signature times its random weight. The items of a
// group that fails are then checked one by one, which bounds the cost of any number of false ones.
#include "api/bls/claims.hpp"

#include "api/pairing/products.hpp"
#include "common/host.hpp"
#include "math/curve/bls12_381.hpp"
#include "math/curve/generator.hpp"
#include "os/os.hpp"

namespace lux::core::bls {
namespace {

constexpr LuxCurve kCurve = LUX_CURVE_BLS12_381;
// A group's own pair and final exponentiation cost about as much as one item.
constexpr size_t kGroupItems = 128;

using Indices = std::vector<uint32_t>;

// Enough for a group in each lane. The upper bound limits the memory.
size_t piece_terms(const Route& where) {
  constexpr size_t kFewest = size_t{1} << 10, kMost = size_t{1} << 17;
  return std::clamp(kGroupItems * where.table.bls->width(where.handle()), kFewest, kMost);
}

// A piece copies its messages, so it also ends with the item that takes them past a budget.
size_t items_that_fit(const Claims& claims, size_t first, size_t end) {
  constexpr size_t kMessageBudget = size_t{64} << 20;
  size_t item = first;
  for (size_t bytes = 0; item < end && bytes < kMessageBudget; ++item) {
    for (size_t term = claims.terms.start(item); term < claims.terms.start(item + 1); ++term)
      bytes += claims.messages(term).size();
  }
  return item - first;
}

double alone_seconds(const Route& where, size_t items, size_t terms) {
  return where.table.pairing->seconds(where.handle(), kCurve, terms + items, items);
}

double grouped_seconds(const Route& where, size_t items, size_t terms) {
  const size_t groups = divide_up(items, kGroupItems);
  return weigh_seconds(where, kKeyGroup, terms) + weigh_seconds(where, kSignatureGroup, items) +
         sum_seconds(where, kSignatureGroup, groups, items) + alone_seconds(where, groups, terms);
}

// Each branch has a thread and a queue of its own, so that a small batch waits only for the longest.
void side_by_side(const Steps& steps, std::initializer_list<std::function<void(const Steps&)>> branches) {
  steps.queue->sync();
  parallel_for(branches.size(), [&](size_t i) {
    const auto queue = std::make_shared<Queue>(steps.queue->backend(), steps.queue->device());
    branches.begin()[i](Steps({steps.table, queue}, {}));
    queue->sync();
  });
}

// Room for `count` keys, followed by -G.
Temporary room_for_keys(const Steps& steps, size_t count) {
  const std::array opposite{math::opposite(math::generator<math::Bls12381G1>())};
  Temporary room = steps.allocate(xy_bytes(kKeyGroup, count + 1));
  steps.copy(xy_points(kKeyGroup, room.buffer(), count, 1).data, host_array(opposite));
  return room;
}

// `count` items from `first`. In here, items and terms count from the piece's first.
class Piece {
 public:
  Piece(const Steps& steps, const Claims& claims, size_t first, size_t count, std::span<uint8_t> verdicts)
      : steps_(steps),
        claims_(claims),
        first_(first),
        items_(count),
        offsets_(offsets_of(claims.terms, first, count)),
        terms_(offsets_.back()),
        verdicts_(verdicts),
        grouped_(count > 1 && grouped_seconds(steps, items_, terms_) < alone_seconds(steps, items_, terms_)) {
  }

  void verify() {
    read();
    const Indices candidates = well_formed_items();
    check_alone(grouped_ ? check_groups(candidates) : candidates);
  }

 private:
  // Where g2_ holds each kind of point.
  uint32_t hash_place(uint32_t term) const { return items_ + messages_.number[term]; }
  uint32_t sum_place(size_t group) const { return items_ + terms_ + group; }

  void read() {
    owners_.resize(terms_);
    for (uint32_t item = 0; item < items_; ++item)
      std::fill(owners_.begin() + offsets_[item], owners_.begin() + offsets_[item + 1], item);
    good_keys_.resize(terms_);
    keys_ = room_for_keys(steps_, terms_);
    g2_ = steps_.allocate(xy_bytes(kSignatureGroup, sum_place(divide_up(items_, kGroupItems))));
    if (grouped_) {
      weights_.resize(items_);
      os::fill_random(weights_.data(), items_ * sizeof weights_[0]);
      weighted_keys_ = room_for_keys(steps_, terms_);
      weighted_signatures_ = steps_.allocate(xy_bytes(kSignatureGroup, items_));
    }
    side_by_side(steps_, {[&](const Steps& steps) { hash_messages(steps); },
                          [&](const Steps& steps) { read_signatures(steps); },
                          [&](const Steps& steps) { read_keys(steps); }});
  }

  void hash_messages(const Steps& steps) {
    messages_ = DistinctMessages(claims_.messages, claims_.terms.start(first_), terms_);
    hash_to_points(steps, kSignatureGroup, claims_.tag, host_array(messages_.data), messages_.runs,
                   xy_points(kSignatureGroup, g2_.buffer(), items_, messages_.runs.count));
  }

  void read_signatures(const Steps& steps) {
    const LuxPoints signatures = xy_points(kSignatureGroup, g2_.buffer(), 0, items_);
    steps.convert(LUX_STEP_SUBGROUP, kSignatureGroup,
                  some_points(kSignatureGroup, claims_.signatures, first_, items_), items_, signatures,
                  host_array(verdicts_));
    if (!grouped_) return;
    weigh(steps, kSignatureGroup, signatures.data, weights_,
          dense_points(kSignatureGroup, weighted_signatures_.buffer()));
  }

  void read_keys(const Steps& steps) {
    claims_.keys(steps, claims_.terms.start(first_), xy_points(kKeyGroup, keys_.buffer(), 0, terms_),
                 good_keys_);
    if (!grouped_) return;
    std::vector<uint64_t> weights(terms_);
    std::ranges::transform(owners_, weights.begin(), [&](uint32_t item) { return weights_[item]; });
    weigh(steps, kKeyGroup, keys_.buffer(), weights,
          xy_points(kKeyGroup, weighted_keys_.buffer(), 0, terms_));
  }

  // Those that only the pairing can refute, with equal messages together. It clears every verdict.
  Indices well_formed_items() {
    Indices last_message(items_, UINT32_MAX), items;
    for (const uint32_t term : messages_.in_order) {
      const uint32_t item = owners_[term], message = messages_.number[term];
      const bool repeated = std::exchange(last_message[item], message) == message;
      if (good_keys_[term] == 0 || (repeated && !claims_.may_repeat_messages)) verdicts_[item] = 0;
    }
    for (const uint32_t term : messages_.in_order) {
      if (std::exchange(verdicts_[owners_[term]], 0) != 0) items.push_back(owners_[term]);
    }
    std::ranges::fill(verdicts_, 0);
    return items;
  }

  // Settles the items of the groups that pass, and gives the rest.
  Indices check_groups(const Indices& items) {
    const size_t groups = divide_up(items.size(), kGroupItems);
    Indices bounds{0}, group_of(items_, UINT32_MAX);
    for (uint32_t group = 0; group < groups; ++group) {
      bounds.push_back((group + 1) * items.size() / groups);
      for (size_t i = bounds[group]; i < bounds.back(); ++i) group_of[items[i]] = group;
    }
    sum_runs(steps_, kSignatureGroup, weighted_signatures_.buffer(), host_array(items), bounds,
             xy_points(kSignatureGroup, g2_.buffer(), sum_place(0), groups));

    std::vector<Indices> terms(groups);
    for (const uint32_t term : messages_.in_order) {
      if (const uint32_t group = group_of[owners_[term]]; group < groups) terms[group].push_back(term);
    }
    const std::vector<uint8_t> passed = check_merged(terms);
    Indices suspects;
    for (const uint32_t item : items) {
      verdicts_[item] = passed[group_of[item]];
      if (verdicts_[item] == 0) suspects.push_back(item);
    }
    return suspects;
  }

  // Each group's terms are in order of their messages. Those of one message share a pair.
  std::vector<uint8_t> check_merged(const std::vector<Indices>& groups) const {
    Indices keys, key_offsets, partners;
    Runs pairs{groups.size(), 0, {0}};
    const auto add_key = [&](uint32_t key, uint32_t partner) {
      if (partners.empty() || partners.back() != partner) {
        partners.push_back(partner);
        key_offsets.push_back(keys.size());
      }
      keys.push_back(key);
    };
    for (size_t group = 0; group < groups.size(); ++group) {
      for (const uint32_t term : groups[group]) add_key(term, hash_place(term));
      add_key(terms_, sum_place(group));
      pairs.offsets.push_back(partners.size());
    }
    key_offsets.push_back(keys.size());
    const Temporary g1 = steps_.allocate(xy_bytes(kKeyGroup, partners.size()));
    sum_runs(steps_, kKeyGroup, weighted_keys_.buffer(), host_array(keys), std::move(key_offsets),
             dense_points(kKeyGroup, g1.buffer()));
    return are_one(g1, partners, pairs);
  }

  void check_alone(const Indices& items) {
    Indices keys, partners;
    Runs pairs{items.size(), 0, {0}};
    for (const uint32_t item : items) {
      for (uint32_t term = offsets_[item]; term < offsets_[item + 1]; ++term) {
        keys.push_back(term);
        partners.push_back(hash_place(term));
      }
      keys.push_back(terms_);
      partners.push_back(item);
      pairs.offsets.push_back(keys.size());
    }
    const std::vector<uint8_t> passed =
        are_one(gather(steps_, kKeyGroup, keys_.buffer(), keys), partners, pairs);
    for (size_t i = 0; i < items.size(); ++i) verdicts_[items[i]] = passed[i];
  }

  std::vector<uint8_t> are_one(const Temporary& g1, const Indices& partners, const Runs& pairs) const {
    const Temporary g2 = gather(steps_, kSignatureGroup, g2_.buffer(), partners);
    return products_are_one(steps_, kCurve, g1.buffer(), g2.buffer(), pairs);
  }

  const Steps& steps_;
  const Claims& claims_;
  size_t first_;
  uint32_t items_;
  Indices offsets_;  // of each item's terms
  uint32_t terms_;
  std::span<uint8_t> verdicts_;
  bool grouped_;  // whether that is the faster way to check true items

  Indices owners_;  // each term's item
  std::vector<uint8_t> good_keys_;
  std::vector<uint64_t> weights_;
  DistinctMessages messages_;
  Temporary keys_, weighted_keys_, weighted_signatures_;
  Temporary g2_;  // the signatures, the hashes, and each group's sum of weighted signatures
};

}  // namespace

Keys given_keys(const LuxPoints& keys) {
  return [keys](const Steps& steps, size_t first, const LuxPoints& out, std::span<uint8_t> verdicts) {
    steps.convert(LUX_STEP_GENERATOR, kKeyGroup, some_points(kKeyGroup, keys, first, verdicts.size()),
                  verdicts.size(), out, host_array(verdicts));
  };
}

std::vector<uint8_t> verify(const Steps& steps, const Claims& claims) {
  std::vector<uint8_t> verdicts(claims.terms.count);
  for_each_piece(claims.terms, 0, verdicts.size(), piece_terms(steps), [&](size_t first, size_t count) {
    for (const size_t end = first + count; first < end; first += count) {
      count = items_that_fit(claims, first, end);
      Piece(steps, claims, first, count, std::span(verdicts).subspan(first, count)).verify();
    }
  });
  return verdicts;
}

double verify_seconds(const Route& where, const LuxPoints& keys, const Runs& messages,
                      const LuxPoints& signatures, size_t items) {
  const size_t terms = messages.count;
  // The time of one point hides behind the hashing.
  const auto reading = [&](LuxGroup group, const LuxPoints& points, size_t count) {
    return Steps::convert_seconds(where, LUX_STEP_SUBGROUP, group, points, count) -
           Steps::convert_seconds(where, LUX_STEP_SUBGROUP, group, points, std::min<size_t>(count, 1));
  };
  return reading(kKeyGroup, keys, terms) + reading(kSignatureGroup, signatures, items) +
         hash_to_points_seconds(where, kSignatureGroup, messages) +
         std::min(alone_seconds(where, items, terms), grouped_seconds(where, items, terms));
}

}  // namespace lux::core::bls
