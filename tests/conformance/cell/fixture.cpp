#include "conformance/cell/fixture.hpp"

#include <map>

namespace lux::test {

void CellList::add(const ProvedBlob& from, size_t index) {
  append(commitments, from.commitment);
  append(cells, std::span(from.cells).subspan(index * kCellBytes, kCellBytes));
  append(proofs, std::span(from.proofs).subspan(index * kProofBytes, kProofBytes));
  indices.push_back(index);
}

const std::vector<Number>& extended_points() {
  static const std::vector<Number> points = [] {
    const Number exponent = (field_order() - 1) / (kCellCount * LUX_ETH_CELL_ELEMENTS);
    Number root = 1;
    for (int bit = exponent.bit_length(); bit-- > 0;)
      root = root * root * (exponent.bit(bit) ? 7 : 1) % field_order();
    std::vector<Number> all{1};
    for (; all.size() < kCellCount * LUX_ETH_CELL_ELEMENTS; root = root * root % field_order()) {
      std::vector<Number> twice;
      for (const Number& point : all) twice.insert(twice.end(), {point, point * root % field_order()});
      all = twice;
    }
    return all;
  }();
  return points;
}

Extended Cells::extend(const Bytes& blobs) {
  const size_t count = blobs.size() / LUX_ETH_BLOB_BYTES;
  Extended out(count);
  EXPECT_EQ(lux_eth_compute_cells_and_kzg_proofs(gpu, setup, view(blobs), count, view(out.cells),
                                                 view(out.proofs), nullptr),
            LUX_OK)
      << message();
  return out;
}

ProvedBlob Cells::proved(const Bytes& blob) {
  ProvedBlob out{extend(blob), blob, Bytes(kProofBytes)};
  EXPECT_EQ(lux_eth_blob_to_kzg_commitment(gpu, setup, view(blob), 1, view(out.commitment), nullptr), LUX_OK)
      << message();
  return out;
}

const std::vector<ProvedBlob>& Cells::samples() {
  static std::map<LuxBackend, std::vector<ProvedBlob>> all;
  std::vector<ProvedBlob>& own = all[backend()];
  Random random(1);
  while (own.size() < 3) own.push_back(proved(random_blobs(random, 1)));
  return own;
}

Bytes Cells::verify(const CellList& list) {
  Bytes verdicts(list.count(), 0xAA);
  EXPECT_EQ(lux_eth_verify_cell_kzg_proof_batch(gpu, setup, view(list.commitments), list.index_buffer(),
                                                view(list.cells), view(list.proofs), list.runs(),
                                                list.count(), view(verdicts), nullptr),
            LUX_OK)
      << message();
  return verdicts;
}

Extended Cells::recover(const CellList& list, const Bytes& expected) {
  Extended out(list.count());
  Bytes verdicts(list.count(), 0xAA);
  EXPECT_EQ(lux_eth_recover_cells_and_kzg_proofs(gpu, setup, list.index_buffer(), view(list.cells),
                                                 list.runs(), list.count(), view(out.cells), view(out.proofs),
                                                 view(verdicts), nullptr),
            LUX_OK)
      << message();
  EXPECT_EQ(verdicts, expected);
  return out;
}

LUX_ON_EVERY_TARGET(Cells);

}  // namespace lux::test
