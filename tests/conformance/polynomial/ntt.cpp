// The transform's values, at every size and in every order.
#include <map>

#include "conformance/polynomial/fixture.hpp"

namespace lux::test {
namespace {

struct Known {
  Scalar shift;
  Array coefficients, reduced, values;
};

// Direct evaluation vouches for the reference: at every point of a small transform, and at a few of a large
// one.
Known make_known(const Field& field, uint32_t bits, bool coset) {
  Random random(2 * bits + (coset ? 1 : 0));
  const size_t size = size_t{1} << bits;
  const Number shift = coset ? Number::random(random) : 1, root = field.root(bits);
  Known known{scalar(shift), field.random(random, size), {}, {}};
  known.reduced = field.reduced(known.coefficients);
  known.values = field.transform(known.coefficients, root, shift);
  for (size_t spot = 0; spot < std::min(size, (size_t{1} << 17) / size + 1); ++spot) {
    const size_t i = bits <= 8 ? spot : random() % size;
    EXPECT_EQ(known.values[i], field.evaluate(known.coefficients, shift * field.power(root, i) % field.r));
  }
  return known;
}

// All targets share it.
const Known& known(LuxField field, uint32_t bits, bool coset) {
  static std::map<std::tuple<LuxField, uint32_t, bool>, Known> made;
  const std::tuple key{field, bits, coset};
  if (!made.contains(key)) made[key] = make_known(Field::of(field), bits, coset);
  return made[key];
}

class Ntt : public Polynomials {
 protected:
  // The bits of `variant` choose the direction, the two orders, and whether it runs in place.
  void check(LuxField field, uint32_t bits, bool coset, uint32_t variant) {
    const Known& answer = known(field, bits, coset);
    const bool inverse = (variant & 1) != 0;
    const LuxNttOptions options{field,
                                answer.values.size(),
                                inverse,
                                kOrders[variant >> 1 & 1],
                                kOrders[variant >> 2 & 1],
                                nullptr,
                                coset ? &answer.shift : nullptr,
                                LUX_SCALARS_PLAIN};
    const Array input = in_order(inverse ? answer.values : answer.coefficients, options.input_order);
    EXPECT_TRUE(same(transformed(options, input, (variant & 8) != 0),
                     in_order(inverse ? answer.reduced : answer.values, options.output_order)))
        << "field " << field << ", 2^" << bits << ", coset " << coset << ", variant " << variant % 16;
  }
};
LUX_ON_EVERY_TARGET(Ntt);

TEST_P(Ntt, SmallSizesInEveryVariant) {
  for (const LuxField field : kFields) {
    for (uint32_t bits = 0; bits <= 12; ++bits) {
      for (uint32_t variant = 0; variant < 32; ++variant) check(field, bits, variant >= 16, variant);
    }
  }
}

TEST_P(Ntt, CosetsInEveryOrdering) {
  for (const LuxField field : kFields) {
    for (const uint32_t bits : {13, 14, 16, 19}) {
      // At the largest size, a CPU level's two fields share the variants out.
      for (uint32_t variant = 0; variant < 8; ++variant) {
        const bool its_turn = std::popcount(variant) % 2 == field;
        if (bits < 19 || its_turn || on_real_gpu() || long_tests())
          check(field, bits, true, variant + 8 * (bits % 2));
      }
    }
  }
}

TEST_P(Ntt, LargeSizes) {
  const bool all = on_real_gpu() || long_tests();
  for (uint32_t bits = 13; bits <= 20; ++bits) {
    for (uint32_t i = 0; i < (all ? 16 : 2); ++i)
      check(kFields[(bits + 1) % 2], bits, false, 2 * bits + 3 * i);
  }
}

TEST_P(Ntt, OwnRootsInEitherForm) {
  Random random(2);
  for (const LuxField id : kFields) {
    const Field& field = Field::of(id);
    for (const uint32_t bits : {0, 1, 2, 5, 11}) {
      for (const LuxScalarForm form : kForms) {
        const Number root = field.power(field.root(bits), random() | 3), shift = Number::random(random);
        // Neither need be below r.
        const Scalar own_root = scalar(number(field.in_form(root, form)) + field.r);
        const Scalar own_shift = scalar(number(field.in_form(shift, form)) + field.r);
        LuxNttOptions options{id, size_t{1} << bits, false, {}, {}, &own_root, &own_shift, form};
        const Array input = field.random(random, options.size), values = field.transform(input, root, shift);
        EXPECT_TRUE(same(transformed(options, input, false), values)) << bits;
        options.inverse = true;
        EXPECT_TRUE(same(transformed(options, values, false), field.reduced(input))) << bits;
      }
    }
  }
}

// Results near 0 and r, and sums of the largest integers, meet every reduction at its edge.
TEST_P(Ntt, ConstantsAndSmallValues) {
  for (const LuxField id : kFields) {
    const Field& field = Field::of(id);
    LuxNttOptions options{id, 2048, false, {}, {}, nullptr, nullptr, {}};
    for (const Scalar& edge : field.edges()) {
      Array sum(options.size);
      sum[0] = scalar(number(edge) * options.size % field.r);
      EXPECT_TRUE(same(transformed(options, Array(options.size, edge), true), sum)) << number(edge);
    }
    const Scalar shift = scalar(7);
    const Array small = field.reduced(repeated(field.edges(), options.size));
    options.inverse = true;
    options.shift = &shift;
    EXPECT_TRUE(same(transformed(options, field.transform(small, field.root(11), 7), true), small));
  }
}

TEST_P(Ntt, Batches) {
  const Field& field = Field::of(LUX_FIELD_BN254_FR);
  const Scalar shift = scalar(5);
  Random random(3);
  for (const auto& [bits, batch] :
       {std::pair{0, 1001}, {1, 67}, {3, 4099}, {6, 3}, {7, 37}, {11, 9}, {13, 5}}) {
    std::vector<std::array<Array, 2>> distinct(std::min(batch, 7));
    for (auto& [input, values] : distinct) {
      input = field.reduced(field.random(random, size_t{1} << bits));
      values = field.transform(input, field.root(bits), 5);
    }
    const auto joined = [&](size_t side, LuxNttOrder order) {
      Array all;
      for (const auto& each : distinct)
        std::ranges::copy(in_order(each[side], order), std::back_inserter(all));
      return repeated(all, size_t{1} * batch << bits);
    };
    for (uint32_t variant = 0; variant < 16; ++variant) {
      const size_t side = variant & 1;
      const LuxNttOptions options{field.id,
                                  size_t{1} << bits,
                                  side == 1,
                                  kOrders[variant >> 1 & 1],
                                  kOrders[variant >> 2 & 1],
                                  nullptr,
                                  &shift,
                                  {}};
      EXPECT_TRUE(same(transformed(options, joined(side, options.input_order), variant >= 8),
                       joined(1 - side, options.output_order)))
          << batch << " of 2^" << bits << ", variant " << variant;
    }
  }
}

TEST(FieldRoots, AreThoseOfArkworksAndGnark) {
  for (const LuxField id : kFields) {
    const Field& field = Field::of(id);
    for (uint32_t bits = 0; bits <= field.most_bits; ++bits) {
      for (const LuxScalarForm form : kForms) {
        Scalar root;
        ASSERT_EQ(lux_field_root(id, size_t{1} << bits, form, &root), LUX_OK);
        EXPECT_EQ(root, field.in_form(field.root(bits), form)) << bits;
      }
    }
  }
}

}  // namespace
}  // namespace lux::test
