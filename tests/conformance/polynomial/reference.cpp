#include "conformance/polynomial/reference.hpp"

#include <algorithm>

namespace lux::test {
namespace {

using Big = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

// Arithmetic in place, for arrays on which Number is too slow.
class Arithmetic {
 public:
  explicit Arithmetic(const Number& r) : r_(big(scalar(r))) {
    BN_MONT_CTX_set(montgomery_.get(), r_.get(), scratch_.get());
  }

  static Big big(const Scalar& value) { return {BN_lebin2bn(value.data(), sizeof value, nullptr), BN_free}; }

  Big read(const Scalar& value) const {
    Big a = big(value);
    while (BN_cmp(a.get(), r_.get()) >= 0) BN_usub(a.get(), a.get(), r_.get());
    return a;
  }

  static Scalar write(const Big& a) {
    Scalar value;
    BN_bn2lebinpad(a.get(), value.data(), sizeof value);
    return value;
  }

  // What multiply() takes second.
  Big factor(const Number& value) const {
    Big a = read(scalar(value));
    BN_to_montgomery(a.get(), a.get(), montgomery_.get(), scratch_.get());
    return a;
  }

  void multiply(const Big& out, const Big& a, const Big& factor) const {
    BN_mod_mul_montgomery(out.get(), a.get(), factor.get(), montgomery_.get(), scratch_.get());
  }
  void add(const Big& out, const Big& a, const Big& b) const {
    BN_mod_add_quick(out.get(), a.get(), b.get(), r_.get());
  }
  void sub(const Big& out, const Big& a, const Big& b) const {
    BN_mod_sub_quick(out.get(), a.get(), b.get(), r_.get());
  }

 private:
  Big r_;
  std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> scratch_{BN_CTX_new(), BN_CTX_free};
  std::unique_ptr<BN_MONT_CTX, decltype(&BN_MONT_CTX_free)> montgomery_{BN_MONT_CTX_new(), BN_MONT_CTX_free};
};

// `values` starts as the coefficients in bit-reversed order. `levels` has shift and root, squared ever more.
void combine(const Arithmetic& field, std::span<const Big> values, const std::array<Big, 2>* levels,
             const Big& point, const Big& odd) {
  const size_t half = values.size() / 2;
  if (half == 0) return;
  combine(field, values.first(half), levels + 1, point, odd);
  combine(field, values.last(half), levels + 1, point, odd);
  const auto& [shift, root] = *levels;
  BN_copy(point.get(), shift.get());
  for (size_t i = 0; i < half; ++i) {
    field.multiply(odd, values[half + i], point);
    field.sub(values[half + i], values[i], odd);
    field.add(values[i], values[i], odd);
    field.multiply(point, point, root);
  }
}

}  // namespace

// The roots are the published constants of arkworks and gnark.
const Field& Field::of(LuxField id) {
  static const Field kKnown[] = {
      {LUX_FIELD_BLS12_381_FR,
       Number::hex("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001"), 32,
       Number::hex("16a2a19edfe81f20d09b681922c813b4b63683508c2280b93829971f439f0d2b")},
      {LUX_FIELD_BN254_FR, Number::hex("30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001"),
       28, Number::hex("2a3c09f0a58a7e8500e0a7eb8ef62abc402d111e41112ed49bd61b6e725b19f0")}};
  return kKnown[id];
}

Number Field::root(uint32_t bits) const { return power(top_root, uint64_t{1} << (most_bits - bits)); }

Number Field::power(const Number& base, uint64_t exponent) const {
  return exponent == 0 ? 1 : power(base * base % r, exponent / 2) * (exponent % 2 != 0 ? base : 1) % r;
}

Scalar Field::in_form(const Number& value, LuxScalarForm form) const {
  return scalar(value * Number::power_of_two(form == LUX_SCALARS_PLAIN ? 0 : 256) % r);
}

Number Field::value(const Scalar& stored, LuxScalarForm form) const {
  return number(stored) * (form == LUX_SCALARS_PLAIN ? 1 : Number::power_of_two(256).inverse(r)) % r;
}

Array Field::edges() const {
  const Number top = Number::power_of_two(256), last_multiple = top - top % r;
  Array all{scalar(0), scalar(1), scalar(2), scalar(top - 1)};
  for (const Number& near : {r, r * 2, last_multiple, Number::power_of_two(208), Number::power_of_two(255)}) {
    all.insert(all.end(), {scalar(near - 1), scalar(near), scalar(near + 1)});
  }
  return all;
}

Array Field::random(Random& random, size_t count) const {
  Array array(count);
  fill_random(random, {reinterpret_cast<uint8_t*>(array.data()), count * sizeof(Scalar)});
  const Array special = edges();
  for (size_t i = 0; i < count / 4; ++i) array[random() % count] = special[random() % special.size()];
  return array;
}

Array Field::reduced(Array array) const {
  const Arithmetic field(r);
  for (Scalar& each : array) each = Arithmetic::write(field.read(each));
  return array;
}

Scalar Field::evaluate(std::span<const Scalar> coefficients, const Number& z, Array* quotient) const {
  const Arithmetic field(r);
  const Big sum = Arithmetic::big({}), point = field.factor(z);
  if (quotient != nullptr) quotient->resize(coefficients.size() - 1);
  for (size_t i = coefficients.size(); i-- > 0;) {
    field.multiply(sum, sum, point);
    field.add(sum, sum, field.read(coefficients[i]));
    if (quotient != nullptr && i > 0) (*quotient)[i - 1] = Arithmetic::write(sum);
  }
  return Arithmetic::write(sum);
}

Array Field::transform(const Array& coefficients, const Number& root, const Number& shift) const {
  const Arithmetic field(r);
  std::vector<Big> values;
  for (const Scalar& each : in_order(coefficients, LUX_NTT_BIT_REVERSED)) values.push_back(field.read(each));
  std::vector<std::array<Big, 2>> levels;
  for (size_t step = 1; step < values.size(); step *= 2) {
    levels.push_back({field.factor(power(shift, step)), field.factor(power(root, step))});
  }
  combine(field, values, levels.data(), Arithmetic::big({}), Arithmetic::big({}));
  Array result(values.size());
  std::ranges::transform(values, result.begin(), Arithmetic::write);
  return result;
}

Array in_order(const Array& natural, LuxNttOrder order) {
  if (order == LUX_NTT_NATURAL) return natural;
  Array reversed(natural.size());
  for (size_t i = 0, mirror = 0; i < natural.size(); ++i) {
    reversed[mirror] = natural[i];
    for (size_t bit = natural.size() / 2; bit != 0 && ((mirror ^= bit) & bit) == 0;) bit /= 2;
  }
  return reversed;
}

Array repeated(const Array& pattern, size_t count) {
  Array array(count);
  for (size_t i = 0; i < count; ++i) array[i] = pattern[i % pattern.size()];
  return array;
}

}  // namespace lux::test
