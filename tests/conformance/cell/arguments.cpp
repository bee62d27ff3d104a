// Kinds of memory, threads, and arguments that are refused.
#include <thread>

#include "conformance/cell/fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

constexpr const char *kCompute = "lux_eth_compute_cells_and_kzg_proofs",
                     *kVerify = "lux_eth_verify_cell_kzg_proof_batch",
                     *kRecover = "lux_eth_recover_cells_and_kzg_proofs";

// One run.
CellList last_cells(const ProvedBlob& blob, size_t count) {
  CellList list;
  for (size_t cell = kCellCount - count; cell < kCellCount; ++cell) list.add(blob, cell);
  list.close();
  return list;
}

LuxBuffer shorter(const LuxBuffer& buffer) { return lux_buffer_slice(buffer, 0, buffer.size - 1); }

TEST_P(Cells, MayLieInAnyMemoryAtAnyAddress) {
  const ProvedBlob& sample = samples()[1];
  const CellList half = last_cells(sample, 64);
  const std::unique_ptr<LuxStream, void (*)(LuxStream*)> owned(lux_stream_create(gpu), lux_stream_destroy);
  LuxStream* const stream = owned.get();
  for (const LuxMemory memory : {LUX_MEMORY_DEVICE, LUX_MEMORY_PINNED}) {
    const auto placed = [&](const LuxBuffer& host) {
      Bytes shifted(1);
      append(shifted, {static_cast<const uint8_t*>(host.data), host.size});
      return lux_buffer_slice(upload(memory, shifted.data(), shifted.size()), 1, host.size);
    };
    const Extended blank(1);
    const LuxBuffer given = placed(view(half.cells)), indices = placed(half.index_buffer()),
                    verdicts = placed(view(Bytes(2)));
    LuxBuffer cells = placed(view(blank.cells)), proofs = placed(view(blank.proofs));
    ASSERT_OK(lux_eth_compute_cells_and_kzg_proofs(gpu, setup, placed(view(sample.blob)), 1, cells, proofs,
                                                   stream));
    EXPECT_TRUE(download(cells) == sample.cells && download(proofs) == sample.proofs);

    cells = placed(view(blank.cells));
    proofs = placed(view(blank.proofs));
    ASSERT_OK(lux_eth_recover_cells_and_kzg_proofs(
        gpu, setup, indices, given, {placed(half.runs().offsets), 0}, 1, cells, proofs, verdicts, stream));
    EXPECT_TRUE(download(cells) == sample.cells && download(proofs) == sample.proofs);
    EXPECT_EQ(download(verdicts), (Bytes{1, 0}));

    CellList spoilt = half;
    spoilt.spoil(0);
    ASSERT_OK(lux_eth_verify_cell_kzg_proof_batch(gpu, setup, placed(view(half.commitments)), indices,
                                                  placed(view(spoilt.cells)), placed(view(half.proofs)),
                                                  {{}, 32}, 2, verdicts, stream));
    EXPECT_EQ(download(verdicts), (Bytes{0, 1}));
  }
}

TEST_P(Cells, AreRecoveredInPlace) {
  const CellList all = last_cells(samples()[0], kCellCount);
  Bytes cells = all.cells, verdict(1);
  ASSERT_OK(lux_eth_recover_cells_and_kzg_proofs(gpu, setup, all.index_buffer(), view(cells), all.runs(), 1,
                                                 view(cells), {}, view(verdict), nullptr));
  EXPECT_TRUE(cells == all.cells && verdict == Bytes{1});
}

TEST_P(Cells, NeedLittleStack) {
  const ProvedBlob& sample = samples()[2];
  const CellList half = last_cells(sample, 64);
  run_on_small_stack([&] {
    // A new setup makes its tables on this thread.
    const std::string text = SetupPoints::mainnet().text();
    LuxEthSetup* own = nullptr;
    if (is_fast()) {
      ASSERT_OK(lux_eth_setup_parse(gpu, text.data(), text.size(), &own));
    }
    const OwnedSetup owned(own, lux_eth_setup_destroy);
    if (own != nullptr) setup = own;
    ASSERT_OK(lux_eth_prepare_cells(gpu, setup));
    EXPECT_TRUE(extend(sample.blob) == sample);
    EXPECT_TRUE(recover(half, {1}) == sample);
    EXPECT_EQ(verify(half), Bytes{1});
  });
}

TEST_P(Cells, ServeSeveralThreads) {
  std::vector<std::jthread> threads;
  for (const ProvedBlob& sample : samples()) {
    threads.emplace_back([&] {
      EXPECT_TRUE(recover(last_cells(sample, 70), {1}) == sample);
      EXPECT_EQ(verify(last_cells(sample, 3)), Bytes{1});
    });
  }
}

// With a GPU's setup, so small a batch goes to the CPU.
TEST_P(Cells, AreVerifiedUnderAuto) {
  const std::unique_ptr<LuxGPU, void (*)(LuxGPU*)> automatic(lux_gpu_create(), lux_gpu_destroy);
  if (lux_gpu_backend(automatic.get()) != backend()) GTEST_SKIP() << "AUTO picks another backend";
  CellList list = last_cells(samples()[0], 2);
  list.offsets = {0, 1, 2};
  list.spoil(1);
  LuxGPU* const named = std::exchange(gpu, automatic.get());
  EXPECT_EQ(verify(list), (Bytes{1, 0}));
  EXPECT_EQ(lux_gpu_last_backend(gpu), LUX_BACKEND_CPU);
  gpu = named;
}

TEST_P(Cells, AcceptEmptyBatchesAndRuns) {
  ASSERT_OK(lux_eth_compute_cells_and_kzg_proofs(gpu, setup, {}, 0, {}, {}, nullptr));
  ASSERT_OK(lux_eth_verify_cell_kzg_proof_batch(gpu, setup, {}, {}, {}, {}, {}, 0, {}, nullptr));
  ASSERT_OK(lux_eth_recover_cells_and_kzg_proofs(gpu, setup, {}, {}, {}, 0, {}, {}, {}, nullptr));
  CellList none;
  none.close();
  EXPECT_EQ(verify(none), Bytes{1});
  EXPECT_TRUE(recover(none, {0}) == Extended(1, 0));
}

TEST_P(Cells, OfAMalformedBlobAreRefused) {
  Bytes blobs(size_t{20} * LUX_ETH_BLOB_BYTES);
  field_order().to_big_endian(item(blobs, 19 * LUX_ETH_BLOB_ELEMENTS + 4095, LUX_ETH_ELEMENT_BYTES));
  const Extended out(20);
  EXPECT_TRUE(
      refused(lux_eth_compute_cells_and_kzg_proofs(gpu, setup, view(blobs), 20, view(out.cells), {}, nullptr),
              kCompute, "element 4095 of blobs[19]"));
}

TEST_P(Cells, AreNotComputedForBadArguments) {
  Extended out(1);
  const LuxBuffer blob = view(samples()[0].blob), cells = view(out.cells), proofs = view(out.proofs);
  const auto refuses = [&](const char* name, const LuxEthSetup* with, const auto&... arguments) {
    return refused(lux_eth_compute_cells_and_kzg_proofs(gpu, with, arguments..., nullptr), kCompute, name);
  };
  EXPECT_TRUE(refuses("setup", nullptr, blob, 1, cells, proofs));
  EXPECT_TRUE(refuses("blobs", setup, shorter(blob), 1, cells, proofs));
  EXPECT_TRUE(refuses("count", setup, blob, SIZE_MAX, cells, proofs));
  EXPECT_TRUE(refuses("cells", setup, blob, 1, shorter(cells), proofs));
  EXPECT_TRUE(refuses("proofs", setup, blob, 1, cells, shorter(proofs)));
  EXPECT_TRUE(refuses("both left out", setup, blob, 1, LuxBuffer{}, LuxBuffer{}));
  EXPECT_TRUE(refuses("cells overlaps blobs", setup, cells, 1, cells, proofs));
  EXPECT_TRUE(refuses("proofs overlaps cells", setup, blob, 1, cells, cells));
  EXPECT_TRUE(refused(lux_eth_prepare_cells(gpu, nullptr), "lux_eth_prepare_cells", "setup"));
  EXPECT_TRUE(out == Extended(1));
}

TEST_P(Cells, GetFalseVerdictsForBadArguments) {
  const CellList half = last_cells(samples()[0], 64);
  Extended out(1);
  const std::array<std::pair<const char*, LuxBuffer>, 7> good{{{"commitments", view(half.commitments)},
                                                               {"proofs", view(half.proofs)},
                                                               {"cell_indices", half.index_buffer()},
                                                               {"cells", view(half.cells)},
                                                               {"runs", half.runs().offsets},
                                                               {"recovered_cells", view(out.cells)},
                                                               {"recovered_proofs", view(out.proofs)}}};
  for (size_t bad = 0; bad < good.size(); ++bad) {
    const auto at = [&](size_t i) { return i == bad ? shorter(good[i].second) : good[i].second; };
    Bytes verified{1}, recovered{1};
    if (bad < 5) {
      EXPECT_TRUE(refused(lux_eth_verify_cell_kzg_proof_batch(gpu, setup, at(0), at(2), at(3), at(1),
                                                              {at(4), 0}, 1, view(verified), nullptr),
                          kVerify, good[bad].first));
      EXPECT_EQ(verified, Bytes{0});
    }
    if (bad >= 2) {
      EXPECT_TRUE(refused(lux_eth_recover_cells_and_kzg_proofs(gpu, setup, at(2), at(3), {at(4), 0}, 1, at(5),
                                                               at(6), view(recovered), nullptr),
                          kRecover, good[bad].first));
      EXPECT_EQ(recovered, Bytes{0});
    }
  }
  Bytes verdict{1};
  EXPECT_TRUE(refused(
      lux_eth_recover_cells_and_kzg_proofs(gpu, setup, half.index_buffer(), view(out.cells), half.runs(), 1,
                                           view(out.cells), {}, view(verdict), nullptr),
      kRecover, "recovered_cells overlaps cells"));
  EXPECT_TRUE(out == Extended(1));
}

}  // namespace
}  // namespace lux::test
