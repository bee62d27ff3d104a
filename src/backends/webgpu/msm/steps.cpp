#define LUX_SMALL_CODE

#include "backends/webgpu/msm/steps.hpp"

#include "backends/groups.hpp"
#include "backends/webgpu/curve/jobs.hpp"
#include "backends/webgpu/msm/accumulate.hpp"
#include "backends/webgpu/msm/fold.hpp"
#include "backends/webgpu/runtime/kernel.hpp"

namespace lux::webgpu::msm {

double Steps::addition_cost() const { return kAdditionProducts * coordinate_product_cost(group_); }

void Steps::cut(const void* points, const ScalarRows& scalars, const Buckets& buckets,
                uint32_t* digits) const {
  constexpr double kDigitCost = 100;
  with_curve(group_, [&]<class Curve>(Curve) {
    for_each(device_, size_t{scalars.terms} * buckets.batch,
             CutScalars<Curve>{static_cast<const Point<Curve>*>(points), scalars, buckets.windows, digits},
             kDigitCost * buckets.windows.rows * buckets.windows.count);
  });
}

void Steps::accumulate(const void* points, Entries entries, uint32_t terms, const Buckets& buckets) const {
  const size_t longest_bucket = size_t{terms} * buckets.windows.rows, most = longest_bucket * buckets.sets();
  const Spans spans{entries, static_cast<uint32_t>(buckets.size()),
                    static_cast<uint32_t>(Spans::threads_for(most))};
  const size_t most_heads =
      std::min<size_t>(divide_up(longest_bucket - 1, Spans::kShortest), spans.threads - 1);
  with_curve(group_, [&]<class Curve>(Curve) {
    auto* sums = static_cast<Sum<Curve>*>(buckets.sums);
    for_each(device_, spans.threads, Accumulate<Curve>{static_cast<const Point<Curve>*>(points), spans, sums},
             addition_cost() * static_cast<double>(most) / spans.threads);
    for (uint32_t step = 1; step <= most_heads; step *= MergeLevel::kChildren)
      for_each(device_, spans.threads, AddSums<Curve>{sums, {spans, step}, {}},
               addition_cost() * MergeLevel::kChildren / step);
  });
}

void Steps::fold(const Buckets& buckets, void* folded) const {
  with_curve(group_, [&]<class Curve>(Curve) {
    for (uint32_t parts = 1; parts <= buckets.bits(); ++parts) {
      const AddSums<Curve> step{
          static_cast<Sum<Curve>*>(buckets.sums), {}, {buckets, buckets.bits() - parts}};
      for_each(device_, (buckets.size() >> parts) * parts, step, addition_cost());
    }
    constexpr uint32_t kQuads = sizeof(Sum<Curve>) / sizeof(GatherParts::Quad);
    for_each(device_, buckets.folded_size() * kQuads,
             GatherParts{buckets, static_cast<GatherParts::Quad*>(folded), kQuads}, 100);
  });
}

void Steps::combine(const Buckets& buckets, void* folded, void* results) const {
  const Windows& windows = buckets.windows;
  with_curve(group_, [&]<class Curve>(Curve) {
    auto* parts = static_cast<Sum<Curve>*>(folded);
    for_each(device_, buckets.sets(), Double<Curve>{Chain::kWindow, windows, parts, nullptr, nullptr},
             addition_cost() * 2 * windows.widest());
    for_each(device_, buckets.batch, Double<Curve>{Chain::kSum, windows, parts, nullptr, results},
             addition_cost() * windows.row_bits);
  });
}

void Steps::double_points(const void* points, size_t count, uint32_t step, uint32_t bits,
                          void* results) const {
  with_curve(group_, [&]<class Curve>(Curve) {
    const Double<Curve> rows{
        Chain::kRow, {step, bits, 1}, nullptr, static_cast<const Point<Curve>*>(points), results};
    for_each(device_, count, rows, addition_cost() * bits);
  });
}

}  // namespace lux::webgpu::msm
