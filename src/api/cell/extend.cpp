#include "api/cell/extender.hpp"

namespace lux::eth::cell {

using namespace core;

Extender::Extender(const Steps& steps)
    : to_coefficients_(steps, Transform::kToCoefficients, kExtendedBits - 1),
      to_second_half_(steps, Transform::kToValues, kExtendedBits - 1,
                      math::root_of_unity<Fr>(kExtendedBits)) {}

void Extender::extend(const Steps& steps, const LuxBuffer& blobs, size_t first,
                      const CellOutputs& out) const {
  const Temporary values = steps.allocate(2 * blobs.size);
  const LuxBuffer given = slice(values.buffer(), 0, blobs.size),
                  added = slice(values.buffer(), blobs.size, blobs.size);
  refuse_faults(read_elements(steps, blobs, LUX_ETH_BLOB_ELEMENTS, given), "blobs", first);
  to_coefficients_.run(steps, given, added);
  to_second_half_.run(steps, added, added);

  const Extensions extensions{values.buffer(), blobs.size / LUX_ETH_BLOB_BYTES, true};
  if (out.cells.size != 0) {
    RowSums by_blob;
    for (size_t i = 0; i < extensions.count * kCells; ++i) {
      by_blob.add(extensions.row(i / kCells, i % kCells));
      by_blob.close();
    }
    check(steps.table.blob->write_elements(steps.handle(), by_blob.run(steps, values.buffer()).buffer(),
                                           out.cells));
  }
  if (out.prover != nullptr) out.prover->prove(steps, extensions, out.proofs);
}

}  // namespace lux::eth::cell
