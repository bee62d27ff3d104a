#include "terms.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <sstream>

namespace lux::test {
namespace {

using Wide = unsigned __int128;

// k mod the order.
Scalar residue(Scalar k, const Scalar& order) {
  while (!std::lexicographical_compare(k.rbegin(), k.rend(), order.rbegin(), order.rend())) {
    Wide difference = 0;
    for (size_t i = 0; i < k.size(); ++i) {
      difference = Wide{k[i]} - order[i] - (difference >> 127);
      k[i] = static_cast<uint64_t>(difference);
    }
  }
  return k;
}

// A sum of scalars, word by word.
struct Total {
  std::array<Wide, 4> words{};

  Number value() const {
    Number sum;
    for (size_t i = words.size(); i-- > 0;)
      sum = sum * Number::power_of_two(64) + Number::from_limbs(words[i]);
    return sum;
  }
};

// log G + weight T, as a result. Every target asks for the same ones, so they are kept.
Bytes result_of(const Pool& pool, const Number& log, const Number& weight) {
  static std::mutex mutex;
  static std::map<std::string, Bytes> known;
  const Group& group = pool.group;
  std::ostringstream key;
  key << group.name << log % group.order << (weight.is_negative() ? '-' : '+') << weight << ' '
      << to_hex(pool.entries[Pool::kStray].affine);
  const std::scoped_lock lock(mutex);
  Bytes& result = known[key.str()];
  if (result.empty()) {
    result = group.bytes(group.add(group.times_generator(log), group.times(weight, pool.stray)),
                         LUX_POINTS_JACOBIAN);
  }
  return result;
}

}  // namespace

Pool::Pool(const Group& of, Point t, size_t size) : group(of), stray(std::move(t)) {
  std::vector<Point> points;
  const auto append = [&](const Number& log, const Number& weight, const Point& p) {
    entries.push_back({log, weight, group.bytes(p, LUX_POINTS_AFFINE)});
    entries.push_back({0 - log, 0 - weight, group.bytes(group.negate(p), LUX_POINTS_AFFINE)});
    points.push_back(p);
  };
  Random random(size);
  const Number first = Number::random(random);
  append(0, 0, group.identity());
  append(1, 0, group.generator);
  append(0, 1, stray);
  append(first, 1, group.add(group.times_generator(first), stray));
  while (entries.size() < size) {
    const size_t last = points.size() - 1, other = 1 + random() % last;
    append((entries[2 * last].log + entries[2 * other].log) % group.order,
           entries[2 * last].weight + entries[2 * other].weight, group.add(points[last], points[other]));
  }
}

const Pool& Pool::in_subgroup(LuxGroup id) {
  static std::map<LuxGroup, Pool> pools;
  return pools.try_emplace(id, Group::of(id), Group::of(id).identity(), 2048).first->second;
}

const Pool& Pool::on_curve(LuxGroup id) {
  static std::map<LuxGroup, Pool> pools;
  Random random(id);
  if (!pools.contains(id)) pools.try_emplace(id, Group::of(id), Group::of(id).random_point(random), 256);
  return pools.at(id);
}

std::vector<Scalar> random_scalars(size_t count) {
  Random random(count);
  std::vector<Scalar> scalars(count);
  for (Scalar& k : scalars) k = {random(), random(), random(), random()};
  return scalars;
}

Terms::Terms(const Pool& from, size_t count) : pool(from), picks(count), scalars(random_scalars(count)) {
  Random random(count + 1);
  for (uint32_t& pick : picks) pick = random() % pool.entries.size();
}

Terms::Terms(const Pool& from, std::vector<uint32_t> entries, const std::vector<Number>& integers)
    : pool(from), picks(std::move(entries)) {
  for (const Number& k : integers) scalars.push_back(k.limbs<Scalar>());
}

Bytes Terms::points(LuxPointFormat format, size_t stride) const {
  const size_t point = pool.entries[0].affine.size() - (format == LUX_POINTS_XY ? 8 : 0);
  if (stride == 0) stride = point;
  Bytes bytes(picks.empty() ? 0 : (size() - 1) * stride + point, 0xFF);
  for (size_t i = 0; i < size(); ++i)
    std::memcpy(&bytes[i * stride], pool.entries[picks[i]].affine.data(), point);
  return bytes;
}

Bytes Terms::scalar_bytes(LuxScalarForm form) const {
  const auto* first = reinterpret_cast<const uint8_t*>(scalars.data());
  Bytes bytes(first, first + scalars.size() * sizeof(Scalar));
  if (form == LUX_SCALARS_PLAIN) return bytes;
  const Number& order = pool.group.order;
  for (size_t i = 0; i < scalars.size(); ++i) {
    const Number least = Number::from_limbs(scalars[i]) * Number::power_of_two(256) % order,
                 next = least + order;
    const auto limbs = (i % 3 == 0 && next.bit_length() <= 256 ? next : least).limbs<Scalar>();
    std::memcpy(&bytes[i * sizeof limbs], &limbs, sizeof limbs);
  }
  return bytes;
}

Bytes Terms::sums(size_t first, size_t count, size_t batch) const {
  const Group& group = pool.group;
  const auto order = group.order.limbs<Scalar>();
  const bool reduces = pool.stray != group.identity() && !group.is_edwards();  // elsewhere it changes nothing
  Bytes results;
  for (size_t b = 0; b < batch; ++b) {
    std::vector<Total> totals(pool.entries.size());
    for (size_t i = 0; i < count; ++i) {
      const Scalar k = reduces ? residue(scalars.at(b * count + i), order) : scalars.at(b * count + i);
      for (size_t j = 0; j < k.size(); ++j) totals[picks.at(first + i)].words[j] += k[j];
    }
    Number log, weight;
    for (size_t j = 0; j < totals.size(); ++j) {
      if (totals[j].words == Total{}.words) continue;
      const Number total = totals[j].value();
      log = log + total * pool.entries[j].log;
      weight = weight + total * pool.entries[j].weight;
    }
    const Bytes result = result_of(pool, log, weight);
    results.insert(results.end(), result.begin(), result.end());
  }
  return results;
}

}  // namespace lux::test
