#include "api/bls/aggregate.hpp"

namespace lux::core::bls {
namespace {

constexpr size_t kPieceSignatures = size_t{1} << 18;

// Reads `count` signatures from `first`, and sums the runs that `offsets` cuts them into.
size_t sum_piece(const Steps& steps, const LuxPoints& signatures, size_t first, std::vector<uint32_t> offsets,
                 const LuxPoints& out, const LuxBuffer& verdicts) {
  const size_t count = offsets.back();
  const Temporary points = steps.allocate(xy_bytes(kSignatureGroup, count));
  std::vector<uint8_t> good(count);
  steps.convert(LUX_STEP_SUBGROUP, kSignatureGroup, some_points(kSignatureGroup, signatures, first, count),
                count, dense_points(kSignatureGroup, points.buffer()), host_array(good));
  sum_runs(steps, kSignatureGroup, points.buffer(), {}, std::move(offsets), out, verdicts);
  const size_t bad = first_false(good);
  return bad != count ? first + bad : SIZE_MAX;
}

// The same for one run of any length.
size_t sum_long_run(const Steps& steps, const LuxPoints& signatures, size_t first, size_t count,
                    const LuxPoints& out, const LuxBuffer& verdict) {
  const uint32_t pieces = divide_up(count, kPieceSignatures);
  const Temporary sums = steps.allocate(xy_bytes(kSignatureGroup, pieces));
  size_t bad = SIZE_MAX;
  for (size_t piece = 0; piece < pieces; ++piece) {
    const size_t done = piece * kPieceSignatures;
    const uint32_t size = std::min(kPieceSignatures, count - done);
    bad = std::min(bad, sum_piece(steps, signatures, first + done, {0, size},
                                  xy_points(kSignatureGroup, sums.buffer(), piece, 1), {}));
  }
  sum_runs(steps, kSignatureGroup, sums.buffer(), {}, {0, pieces}, out, verdict);
  return bad;
}

}  // namespace

size_t sum_signatures(const Steps& steps, const LuxPoints& signatures, const Runs& runs, const LuxPoints& out,
                      const LuxBuffer& verdicts) {
  size_t bad = SIZE_MAX;
  for_each_piece(runs, 0, runs.count, kPieceSignatures, [&](size_t first, size_t count) {
    const LuxPoints sums = some_points(kSignatureGroup, out, first, count);
    const LuxBuffer theirs = slice(verdicts, first, count);
    const size_t start = runs.start(first), length = runs.length(first);
    bad = std::min(bad,
                   length > kPieceSignatures
                       ? sum_long_run(steps, signatures, start, length, sums, theirs)
                       : sum_piece(steps, signatures, start, offsets_of(runs, first, count), sums, theirs));
  });
  return bad;
}

double sum_signatures_seconds(const Route& where, const LuxPoints& signatures, const Runs& runs) {
  const size_t count = runs.end() - runs.start(0);
  return Steps::convert_seconds(where, LUX_STEP_SUBGROUP, kSignatureGroup, signatures, count) +
         sum_seconds(where, kSignatureGroup, runs.count, count);
}

}  // namespace lux::core::bls
