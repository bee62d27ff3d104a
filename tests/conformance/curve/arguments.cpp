// Where the arrays may lie, and what the calls refuse.
#include <algorithm>
#include <thread>

#include "fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

constexpr uint8_t kGap = 0x5A;

// `count` multiples of the generator, which repeat after seven, and times(k) of each.
struct Multiples {
  const Group& group;
  size_t count;

  Bytes times(uint64_t k, LuxPointFormat format) const {
    Bytes bytes;
    for (uint64_t i = 0; i < 7; ++i) append(bytes, encoded(group, group.times_generator(i * k), format));
    return tiled(bytes, count * bytes.size() / 7);
  }
  Bytes logarithms() const {
    Bytes bytes;
    for (uint64_t i = 0; i < 7; ++i) append(bytes, scalar_bytes(i));
    return tiled(bytes, count * LUX_SCALAR_BYTES);
  }
};

// The items `stride` bytes apart, with one byte before the first and one after the last.
Bytes spread(const Bytes& items, size_t count, size_t stride) {
  const size_t size = items.size() / count;
  Bytes bytes((count - 1) * stride + size + 2, kGap);
  for (size_t i = 0; i < count; ++i) std::copy_n(&items[i * size], size, &bytes[1 + i * stride]);
  return bytes;
}

LuxBuffer inner(const LuxBuffer& buffer) { return lux_buffer_slice(buffer, 1, buffer.size - 2); }

TEST_P(Curves, StridesInEveryMixOfUnalignedMemory) {
  constexpr LuxMemory kMemories[] = {LUX_MEMORY_HOST, LUX_MEMORY_PINNED, LUX_MEMORY_DEVICE};
  const size_t count = on_real_gpu() ? 20'001 : 11;
  LuxStream* stream = lux_stream_create(gpu);
  size_t turn = 0;
  for (const LuxMemory from : kMemories) {
    for (const LuxMemory to : kMemories) {
      const Multiples multiples{Group::of(kGroups[++turn % std::size(kGroups)]), count};
      const LuxGroup id = multiples.group.id;
      const auto formats = formats_of(multiples.group);
      const auto placed = [&](LuxMemory memory, const Bytes& items, size_t stride) {
        const Bytes bytes = spread(items, count, stride);
        return upload(memory, bytes.data(), bytes.size());
      };
      const auto points = [&](LuxMemory memory, uint64_t k, LuxPointFormat format, size_t gap) {
        const size_t stride = lux_point_bytes(id, format) + gap;
        return LuxPoints{inner(placed(memory, multiples.times(k, format), stride)), format, stride};
      };
      const LuxPoints a = points(from, 1, formats[turn % formats.size()], 3),
                      b = points(to, 2, formats.back(), 0);
      const LuxScalars threes{inner(placed(from, tiled(scalar_bytes(3), count * 32), 32)), LUX_SCALARS_PLAIN};
      const LuxScalars logarithms{inner(placed(from, multiples.logarithms(), 32)), LUX_SCALARS_PLAIN};
      const LuxPoints generator{lux_buffer_slice(a.data, a.stride, a.stride), a.format, 0};

      const LuxPointFormat format = formats[(turn / 2) % formats.size()];
      const size_t size = lux_point_bytes(id, format), stride = size + (turn % 2 == 0 ? 0 : 7);
      const LuxBuffer room = placed(to, Bytes(count * size), stride),
                      verdicts = placed(from, Bytes(count), 1);
      const LuxPoints out{inner(room), format, stride};
      const auto expect_times = [&](uint64_t k, LuxError status) {
        ASSERT_OK(status);
        EXPECT_TRUE(download(room, stream) == spread(multiples.times(k, format), count, stride))
            << from << " to " << to;
      };
      expect_times(3, lux_points_add(gpu, id, a, b, count, out, stream));
      expect_times(1, lux_points_mul_fixed(gpu, id, generator, logarithms, count, out, stream));
      expect_times(6, lux_points_mul(gpu, id, b, threes, count, out, stream));
      expect_times(1, lux_points_convert(gpu, id, a, count, 0, out, inner(verdicts), stream));
      EXPECT_TRUE(download(verdicts, stream) == spread(Bytes(count, 1), count, 1));
      // In place.
      expect_times(3, lux_points_add(gpu, id, b, out, count, out, stream));
      expect_times(6, lux_points_add(gpu, id, out, out, count, out, stream));
      expect_times(18, lux_points_mul(gpu, id, out, threes, count, out, stream));
    }
  }
  lux_stream_destroy(stream);
}

TEST_P(Curves, AConversionInPlaceAndAVeryLongStride) {
  const Multiples multiples{Group::of(LUX_GROUP_BLS12_381_G1), 3};
  for (const size_t stride : {size_t{144}, size_t{5} << 20}) {
    Bytes bytes = spread(multiples.times(1, LUX_POINTS_ZCASH_COMPRESSED), 3, stride);
    bytes.resize(bytes.size() + 96, kGap);
    const LuxBuffer all = inner(in_host(bytes));
    ASSERT_OK(lux_points_convert(gpu, multiples.group.id, {all, LUX_POINTS_ZCASH_COMPRESSED, stride}, 3, 0,
                                 {all, LUX_POINTS_JACOBIAN, stride}, {}, nullptr));
    EXPECT_TRUE(bytes == spread(multiples.times(1, LUX_POINTS_JACOBIAN), 3, stride));
  }
}

TEST_P(Curves, TheMessageGivesTheLowestBadIndex) {
  const Group& group = Group::of(LUX_GROUP_BLS12_381_G1);
  constexpr LuxPointFormat kFormat = LUX_POINTS_JACOBIAN;
  const size_t count = on_real_gpu() ? 600'000 : 400, size = lux_point_bytes(group.id, kFormat);
  const Bytes good = Multiples{group, count}.times(1, kFormat), scalars(count * LUX_SCALAR_BYTES);
  const Bytes off = off_the_curve(group, kFormat),
              outside = encoded(group, samples(group).back().point, kFormat);
  const auto with = [&](Bytes points, size_t index, const Bytes& bad) {
    std::ranges::copy(bad, &points[index * size]);
    return points;
  };
  const auto at = [](const char* name, size_t index, const char* what) {
    return std::string(name) + '[' + std::to_string(index) + "] is " + what;
  };
  const char* const kOff = "not a point of the curve";
  Bytes out(good.size());
  for (const size_t index : {size_t{0}, size_t{13}, count - 3}) {
    const Bytes late = with(good, count - 1, off), bad = with(with(late, index + 1, off), index, off);
    const Bytes foreign = with(with(late, index + 1, off), index, outside);
    EXPECT_TRUE(refused(lux_bls12_381_add(gpu, bad.data(), bad.data(), out.data(), count, false),
                        "lux_bls12_381_add", at("a", index, kOff).c_str()));
    EXPECT_TRUE(refused(lux_bls12_381_add(gpu, foreign.data(), bad.data(), out.data(), count, false),
                        "lux_bls12_381_add", at("b", index, kOff).c_str()));
    EXPECT_TRUE(refused(lux_bls12_381_mul(gpu, foreign.data(), scalars.data(), out.data(), count, false),
                        "lux_bls12_381_mul", at("points", index + 1, kOff).c_str()));
    const LuxPoints resident{upload(LUX_MEMORY_DEVICE, foreign.data(), foreign.size()), kFormat, 0};
    EXPECT_TRUE(refused(lux_points_check(gpu, group.id, resident, count, {}, nullptr), "lux_points_check",
                        at("points", index, "outside the subgroup").c_str()));
    EXPECT_TRUE(refused(lux_points_convert(gpu, group.id, resident, count, LUX_POINTS_ANY_SUBGROUP,
                                           dense(out, kFormat), {}, nullptr),
                        "lux_points_convert", at("points", index + 1, kOff).c_str()));
  }
  for (const size_t multiples : {size_t{1}, count}) {
    EXPECT_TRUE(refused(lux_points_mul_fixed(gpu, group.id, dense(off, kFormat), plain_scalars(scalars),
                                             multiples, dense(out, kFormat), nullptr),
                        "lux_points_mul_fixed", at("base", 0, kOff).c_str()));
  }
}

TEST_P(Curves, AnEmptyBatchNeedsNoBuffers) {
  for (const auto call : {lux_bls12_381_add, lux_bls12_381_mul, lux_bn254_add, lux_bn254_mul}) {
    ASSERT_OK(call(gpu, nullptr, nullptr, nullptr, 0, true));
  }
  ASSERT_OK(lux_points_convert(gpu, LUX_GROUP_BN254_G2, {}, 0, 0, {}, {}, nullptr));
  ASSERT_OK(lux_points_check(gpu, LUX_GROUP_ED25519, {}, 0, {}, nullptr));
  ASSERT_OK(lux_points_mul_fixed(gpu, LUX_GROUP_SECP256K1, {}, {}, 0, {}, nullptr));
}

TEST_P(Curves, BadArgumentsLeaveTheOutputAlone) {
  constexpr LuxGroup kId = LUX_GROUP_BN254_G1;
  const Bytes bytes = Multiples{Group::of(kId), 3}.times(1, LUX_POINTS_JACOBIAN),
              scalars(3 * LUX_SCALAR_BYTES);
  Bytes room(bytes.size(), kGap);
  const LuxPoints in = dense(bytes, LUX_POINTS_JACOBIAN), out = dense(room, LUX_POINTS_JACOBIAN);
  const LuxScalars k = plain_scalars(scalars);
  const auto cut = [](LuxPoints points, size_t offset) {
    points.data = lux_buffer_slice(points.data, offset, points.data.size - offset);
    return points;
  };
  const auto add = [&](LuxGroup id, const LuxPoints& a, const LuxPoints& b, size_t count, const LuxPoints& to,
                       const char* argument) {
    EXPECT_TRUE(refused(lux_points_add(gpu, id, a, b, count, to, nullptr), "lux_points_add", argument));
  };
  add(static_cast<LuxGroup>(6), in, in, 2, out, "group");
  add(kId, cut(in, 1), in, 3, out, "a has");
  add(kId, in, {in.data, LUX_POINTS_EIP2537, 0}, 1, out, "b.format");
  add(kId, in, in, 2, {out.data, out.format, 95}, "out.stride");
  add(kId, in, in, 3, cut(out, 1), "out has");
  add(kId, in, in, SIZE_MAX / 8, out, "count");
  add(kId, in, cut(out, 96), 2, out, "out overlaps b");
  add(kId, {out.data, LUX_POINTS_XY, 0}, in, 2, out, "out overlaps a");
  EXPECT_TRUE(refused(lux_points_mul(gpu, kId, in, {k.data, static_cast<LuxScalarForm>(2)}, 3, out, nullptr),
                      "lux_points_mul", "scalars.form"));
  EXPECT_TRUE(refused(lux_points_mul(gpu, kId, in, {out.data, k.form}, 3, out, nullptr), "lux_points_mul",
                      "out overlaps scalars"));
  EXPECT_TRUE(refused(lux_points_mul_fixed(gpu, kId, out, k, 3, out, nullptr), "lux_points_mul_fixed",
                      "out overlaps base"));
  EXPECT_TRUE(
      refused(lux_points_convert(gpu, kId, in, 3, 0, {}, {}, nullptr), "lux_points_convert", "out is NULL"));
  EXPECT_TRUE(refused(lux_bn254_add(gpu, bytes.data(), nullptr, room.data(), 3, false), "lux_bn254_add",
                      "b is NULL"));
  EXPECT_TRUE(refused(lux_bn254_mul(gpu, bytes.data(), nullptr, room.data(), 3, false), "lux_bn254_mul",
                      "scalars is NULL"));
  EXPECT_TRUE(refused(lux_bn254_mul(nullptr, bytes.data(), scalars.data(), room.data(), 3, false),
                      "lux_bn254_mul", "gpu"));
  EXPECT_EQ(room, Bytes(room.size(), kGap));

  for (const LuxMemory memory : {LUX_MEMORY_HOST, LUX_MEMORY_DEVICE}) {
    const LuxBuffer first = upload(memory, room.data(), 3), second = upload(memory, room.data(), 3),
                    small = upload(memory, room.data(), 2);
    EXPECT_TRUE(
        refused(lux_points_convert(gpu, kId, in, 3, 2, out, first, nullptr), "lux_points_convert", "flags"));
    EXPECT_TRUE(
        refused(lux_points_check(gpu, kId, {}, 3, second, nullptr), "lux_points_check", "points is NULL"));
    EXPECT_TRUE(
        refused(lux_points_check(gpu, kId, in, 3, small, nullptr), "lux_points_check", "verdicts has"));
    EXPECT_EQ(download(first), Bytes(3, 0));
    EXPECT_EQ(download(second), Bytes(3, 0));
    EXPECT_EQ(download(small), Bytes(2, kGap));
  }
  EXPECT_TRUE(refused(lux_points_convert(gpu, kId, in, 3, 0, out, out.data, nullptr), "lux_points_convert",
                      "verdicts overlaps out"));
  EXPECT_TRUE(refused(lux_points_check(gpu, kId, out, 3, out.data, nullptr), "lux_points_check",
                      "verdicts overlaps points"));
}

TEST_P(Curves, ManyThreadsAndASmallStack) {
  const Multiples multiples{Group::of(LUX_GROUP_BLS12_381_G2), 17};
  constexpr LuxPointFormat kFormat = LUX_POINTS_ZCASH_COMPRESSED;
  const Bytes points = multiples.times(1, kFormat), expected = multiples.times(5, kFormat);
  const Bytes fives = tiled(scalar_bytes(5), multiples.count * LUX_SCALAR_BYTES);
  const auto body = [&] { EXPECT_EQ(multiply(multiples.group, points, fives, kFormat), expected); };
  {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) thread = std::jthread(body);
  }
  run_on_small_stack(body);
}

}  // namespace
}  // namespace lux::test
