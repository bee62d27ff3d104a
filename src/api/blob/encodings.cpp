#include "api/blob/encodings.hpp"

#include "backends/blob_layout.hpp"

namespace lux::eth {

using namespace core;

void transfer(const Steps& steps, const LuxBuffer& destination, const LuxBuffer& source) {
  if (on_device(destination) || on_device(source)) return steps.copy(destination, source);
  steps.queue->sync();
  std::copy_n(bytes_of(source), source.size, bytes_of(destination));
}

std::vector<G1> read_points(const Steps& steps, const LuxBuffer& compressed, Flags& well_formed) {
  std::vector<G1> points(compressed.size / LUX_ETH_G1_BYTES);
  Flags good(points.size());
  steps.convert(LUX_STEP_SUBGROUP, kG1, dense_points(kG1, compressed, LUX_POINTS_ZCASH_COMPRESSED),
                points.size(), dense_points(kG1, host_array(points)), host_array(good));
  for (size_t i = 0; i < points.size(); ++i) {
    if (good[i] != 0) continue;
    points[i] = {};
    well_formed[i % well_formed.size()] = 0;
  }
  return points;
}

std::vector<Scalar> read_scalars(const Steps& steps, const LuxBuffer& elements, Flags& well_formed) {
  std::vector<Scalar> scalars(well_formed.size());
  transfer(steps, host_array(scalars), elements);
  for (size_t i = 0; i < scalars.size(); ++i) {
    if (blob::read_element(&scalars[i], scalars[i])) continue;
    scalars[i] = {};
    well_formed[i] = 0;
  }
  return scalars;
}

std::vector<uint32_t> read_elements(const Steps& steps, const LuxBuffer& elements, size_t length,
                                    const LuxBuffer& scalars) {
  std::vector<uint32_t> faults(elements.size / (length * LUX_ETH_ELEMENT_BYTES));
  if (!faults.empty()) {
    check(steps.table.blob->read_elements(steps.handle(), elements, length, scalars, faults.data()));
  }
  return faults;
}

void refuse_faults(std::span<const uint32_t> faults, const char* name, size_t first) {
  for (size_t i = 0; i < faults.size(); ++i) {
    require(faults[i] == LUX_NO_FAULT, "element ", faults[i], " of ", name, "[", first + i,
            "] is not below the field's modulus");
  }
}

void refuse_malformed_points(const Flags& well_formed, const char* name) {
  for (size_t i = 0; i < well_formed.size(); ++i) {
    require(well_formed[i] != 0, name, "[", i, "] is not a compressed point of G1's subgroup");
  }
}

void write_points(const Steps& steps, const LuxPoints& points, const LuxBuffer& out) {
  std::vector<uint8_t> compressed(out.size);
  host_steps().convert(LUX_STEP_KEEP, kG1, points, out.size / LUX_ETH_G1_BYTES,
                       dense_points(kG1, host_array(compressed), LUX_POINTS_ZCASH_COMPRESSED), {});
  transfer(steps, out, host_array(compressed));
}

}  // namespace lux::eth
