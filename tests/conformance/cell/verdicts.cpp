// A run's verdict, whatever its shape and its neighbours.
#include "conformance/cell/fixture.hpp"

namespace lux::test {
namespace {

// Runs are checked in groups, so every pattern of bad ones among neighbours must occur.
TEST_P(Cells, HaveTheirOwnVerdictsInEveryPattern) {
  for (const size_t length : {1, 7}) {
    const size_t width = length == 1 || is_fast() ? 4 : 3;
    CellList list;
    Bytes expected;
    for (size_t run = 0; run < width << width; ++run) {
      for (size_t i = 0; i < length; ++i) list.add(samples()[i % samples().size()], 3 * run % kCellCount);
      list.close();
      expected.push_back(run / width >> run % width & 1);
    }
    EXPECT_EQ(verify(list), Bytes(expected.size(), 1));
    for (size_t run = 0; run < expected.size(); ++run) {
      if (expected[run] == 0) list.spoil(run * length + run % length);
    }
    EXPECT_EQ(verify(list), expected) << "in runs of " << length;
  }
}

TEST_P(Cells, AreVerifiedInRunsOfAnyShape) {
  Random random(3);
  CellList list;
  list.add(samples()[0], 0);
  list.spoil(0);
  list.offsets = {1};  // The cells before the first run do not count.
  for (const auto& [length, columns] :
       {std::pair{0U, 1U}, {300, 1}, {0, 1}, {40, 2}, {150, 128}, {5, 3}, {0, 1}}) {
    for (size_t i = 0; i < length; ++i)
      list.add(samples()[random() % samples().size()], 127 - random() % columns);
    list.close();
  }
  EXPECT_EQ(verify(list), Bytes(list.count(), 1));
  for (const size_t run : {1, 4}) list.spoil(list.offsets[run + 1] - 1);
  EXPECT_EQ(verify(list), (Bytes{1, 0, 1, 1, 0, 1, 1}));
}

TEST_P(Cells, WhoseErrorsCancelAreRefused) {
  for (const size_t length : {1, 2}) {
    CellList list;
    for (size_t i = 0; i < 12; ++i) {
      list.add(samples()[i % 2], 9);
      if ((i + 1) % length == 0) list.close();
    }
    // Each pair has the right sums.
    CellList exchanged = list;
    for (size_t i = 0; i < list.indices.size(); i += 2) {
      std::ranges::swap_ranges(item(exchanged.proofs, i, kProofBytes),
                               item(exchanged.proofs, i + 1, kProofBytes));
      std::ranges::swap_ranges(item(list.cells, i, kCellBytes), item(list.cells, i + 1, kCellBytes));
    }
    EXPECT_EQ(verify(exchanged), Bytes(list.count(), 0));
    EXPECT_EQ(verify(list), Bytes(list.count(), 0));
  }
}

// Every claim of the zero blob would hold if what is malformed counted as 0.
TEST_P(Cells, ThatAreMalformedSpoilOnlyTheirRuns) {
  const ProvedBlob zero = proved(Bytes(LUX_ETH_BLOB_BYTES));
  CellList list;
  Bytes expected;
  const auto add = [&](const auto& change) {
    list.add(samples()[0], expected.size());
    list.add(zero, 0);
    change(list.indices.size() - 1);
    list.close();
    list.add(zero, 0);
    list.close();
    append(expected, Bytes{0, 1});
  };
  for (const Bytes& point : malformed_points()) {
    add([&](size_t i) { std::ranges::copy(point, &list.proofs[i * kProofBytes]); });
    add([&](size_t i) { std::ranges::copy(point, &list.commitments[i * kProofBytes]); });
  }
  for (const uint64_t index : {uint64_t{kCellCount}, uint64_t{1} << 32, UINT64_MAX})
    add([&](size_t i) { list.indices[i] = index; });
  for (const size_t at : {size_t{0}, kCellBytes - LUX_ETH_ELEMENT_BYTES}) {
    add([&](size_t i) {
      field_order().to_big_endian(item(list.cells, i, kCellBytes).subspan(at, LUX_ETH_ELEMENT_BYTES));
    });
  }
  EXPECT_EQ(verify(list), expected);

  list.offsets = {0, 2};
  EXPECT_EQ(verify(list), Bytes{0});
}

TEST_P(Cells, AreVerifiedAcrossPieces) {
  if ((backend() == LUX_BACKEND_CPU || !is_fast()) && !long_tests()) GTEST_SKIP() << "a long test";
  constexpr size_t kPiece = 32768;
  CellList list;
  for (size_t i = 0; i < 2 * kPiece + 100; ++i)
    list.add(samples()[i % samples().size()], i / 50 % kCellCount);
  list.offsets = {0, 10, kPiece, kPiece, kPiece + 5, 2 * kPiece + 50, list.indices.size()};
  EXPECT_EQ(verify(list), Bytes(list.count(), 1));
  for (const size_t cell : {2 * kPiece - 1, 2 * kPiece}) {
    list.spoil(cell);
    EXPECT_EQ(verify(list), (Bytes{1, 1, 1, 1, 0, 1}));
    list.spoil(cell);
  }

  Bytes expected(kPiece + 9, 1);
  list.offsets.clear();
  for (size_t i = 0; i <= expected.size(); ++i) list.offsets.push_back(i);
  for (size_t i = 0; i < expected.size(); i += 1 + i % 7) {
    list.spoil(i);
    expected[i] = 0;
  }
  EXPECT_TRUE(verify(list) == expected);
}

}  // namespace
}  // namespace lux::test
