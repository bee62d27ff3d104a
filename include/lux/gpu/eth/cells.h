/**
 * @file
 * EIP-7594: a blob's cells and their proofs, verification, and recovery. Part of lux/gpu/eth.h.
 *
 * Each call is c-kzg's of that name, for `count` items. Values lie end to end in their arrays, with the sizes
 * here and in lux/gpu/eth/setup.h; a cell's index is a uint64_t. Input is *malformed* if c-kzg refuses it: a
 * field element that is not below r, a commitment or proof that is no point of the subgroup, or an index past
 * 127. Cells and proofs that are written overlap no other array. These calls wait for the stream.
 */
#ifndef LUX_GPU_ETH_CELLS_H
#define LUX_GPU_ETH_CELLS_H

#include <lux/gpu/eth/setup.h>
#include <lux/gpu/runs.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LUX_ETH_CELL_ELEMENTS 64
#define LUX_ETH_CELL_BYTES 2048
/** The cells of an extended blob. The first half of them are the blob itself. */
#define LUX_ETH_CELLS 128

/** Makes the tables of these calls now, so that the first of them does not. That for computing proofs takes
    96 MiB, and the rest about 5. */
LUX_API LuxError lux_eth_prepare_cells(LuxGPU* gpu, const LuxEthSetup* setup);

/**
 * Writes LUX_ETH_CELLS cells and as many proofs for each blob. Either output may be left out, but not both.
 * A malformed blob makes the call invalid, and the message gives the blob and the element. The outputs are
 * then unspecified.
 */
LUX_API LuxError lux_eth_compute_cells_and_kzg_proofs(LuxGPU* gpu, const LuxEthSetup* setup, LuxBuffer blobs,
                                                      size_t count, LuxBuffer cells, LuxBuffer proofs,
                                                      LuxStream* stream);

/**
 * Verifies `count` runs of cells, such as columns or rows; a run of one gives a cell its own verdict. Each
 * cell has its blob's commitment, its index and its proof, in any order and with any repeats. Under AUTO the
 * call may run on the CPU, whichever device has the setup.
 * @param verdicts Out: a byte for each run, which is 1 if every cell of it is valid, or if it has none, and 0
 *                 for a wrong proof or malformed input.
 */
LUX_API LuxError lux_eth_verify_cell_kzg_proof_batch(LuxGPU* gpu, const LuxEthSetup* setup,
                                                     LuxBuffer commitments, LuxBuffer cell_indices,
                                                     LuxBuffer cells, LuxBuffer proofs, LuxRuns runs,
                                                     size_t count, LuxBuffer verdicts, LuxStream* stream);

/**
 * Recovers `count` extended blobs, each from its run of `cells` and `cell_indices`. Like c-kzg, it does not
 * check that the cells belong to one blob.
 * @param recovered_cells  Out: LUX_ETH_CELLS for each blob. It may be `cells` if every run is that long.
 * @param recovered_proofs Out: the same; it may be left out.
 * @param verdicts Out: a byte for each blob, which is 1 if its run has 64 to 128 cells, in strictly ascending
 *                 order of index, and none is malformed. Otherwise it is 0, and so is every byte of that
 *                 blob's cells and proofs.
 */
LUX_API LuxError lux_eth_recover_cells_and_kzg_proofs(LuxGPU* gpu, const LuxEthSetup* setup,
                                                      LuxBuffer cell_indices, LuxBuffer cells, LuxRuns runs,
                                                      size_t count, LuxBuffer recovered_cells,
                                                      LuxBuffer recovered_proofs, LuxBuffer verdicts,
                                                      LuxStream* stream);

#ifdef __cplusplus
}
#endif

#endif
