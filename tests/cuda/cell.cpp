// The calls of lux/gpu/eth.h wait for their stream, before they read host memory and before they return.
#include <cuda_runtime.h>
#include <lux/gpu/eth.h>

#include <chrono>
#include <cstring>
#include <functional>
#include <numeric>
#include <thread>

#include "conformance/blob/mainnet.hpp"

namespace lux::test {
namespace {

constexpr size_t kCells = 128;

LuxBuffer view(const auto& items) { return lux_host_buffer(items.data(), items.size() * sizeof items[0]); }

class CudaEth : public WithSetup {
 protected:
  void SetUp() override {
    WithSetup::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    stream.reset(lux_stream_create(gpu), lux_stream_destroy);
    native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream.get()));
    for (size_t i = 0; i < LUX_ETH_BLOB_ELEMENTS; ++i)
      blob[i * LUX_ETH_ELEMENT_BYTES + 1 + i % 31] = 1 + i % 251;
    std::iota(indices.begin(), indices.end(), 0);
    ASSERT_OK(lux_eth_blob_to_kzg_commitment(gpu, setup, view(blob), 1, view(commitment), nullptr));
    ASSERT_OK(
        lux_eth_compute_blob_kzg_proof(gpu, setup, view(blob), view(commitment), 1, view(proof), nullptr));
    ASSERT_OK(lux_eth_compute_cells_and_kzg_proofs(gpu, setup, view(blob), 1, view(cells), view(cell_proofs),
                                                   nullptr));
  }

  // Zeroes `bytes`, and queues slow work that restores them.
  void restore_late(Bytes& bytes) {
    const auto restore = [](void* work) {
      const std::unique_ptr<std::pair<Bytes*, Bytes>> pair(static_cast<std::pair<Bytes*, Bytes>*>(work));
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      std::ranges::copy(pair->second, pair->first->begin());
    };
    auto* work = new std::pair(&bytes, bytes);
    std::ranges::fill(bytes, 0);
    ASSERT_EQ(cudaLaunchHostFunc(native, restore, work), cudaSuccess);
  }

  std::shared_ptr<LuxStream> stream;
  cudaStream_t native = nullptr;
  Bytes blob = Bytes(LUX_ETH_BLOB_BYTES), commitment = Bytes(LUX_ETH_G1_BYTES), proof = commitment;
  Bytes cells = Bytes(2 * LUX_ETH_BLOB_BYTES), cell_proofs = Bytes(kCells * LUX_ETH_G1_BYTES), verdict{0};
  std::vector<uint64_t> indices = std::vector<uint64_t>(kCells);
};
LUX_ON_CUDA(CudaEth);

TEST_P(CudaEth, HostInputIsReadAfterTheQueuedWork) {
  for (Bytes* late : {&blob, &commitment}) {
    Bytes again(proof.size());
    restore_late(*late);
    ASSERT_OK(lux_eth_compute_blob_kzg_proof(gpu, setup, view(blob), view(commitment), 1, view(again),
                                             stream.get()));
    EXPECT_EQ(again, proof);
  }
  for (Bytes* late : {&blob, &commitment, &proof}) {
    restore_late(*late);
    ASSERT_OK(lux_eth_verify_blob_kzg_proof(gpu, setup, view(blob), view(commitment), view(proof), 1,
                                            view(verdict), stream.get()));
    EXPECT_EQ(verdict[0], 1);
  }
  for (Bytes* late : {&commitment, &cells, &cell_proofs}) {
    restore_late(*late);
    ASSERT_OK(lux_eth_verify_cell_kzg_proof_batch(gpu, setup, view(commitment), view(indices), view(cells),
                                                  view(cell_proofs), {{}, 1}, 1, view(verdict),
                                                  stream.get()));
    EXPECT_EQ(verdict[0], 1);
  }
}

TEST_P(CudaEth, RecoveryToTheDeviceLeavesNothingQueued) {
  const LuxBuffer recovered = allocate(LUX_MEMORY_DEVICE, cells.size());
  restore_late(cells);
  ASSERT_OK(lux_eth_recover_cells_and_kzg_proofs(gpu, setup, view(indices), view(cells), {{}, kCells / 2}, 1,
                                                 recovered, {}, view(verdict), stream.get()));
  EXPECT_EQ(cudaStreamQuery(native), cudaSuccess);
  EXPECT_EQ(download(recovered), cells);
}

}  // namespace
}  // namespace lux::test
