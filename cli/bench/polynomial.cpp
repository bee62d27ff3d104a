#include <lux/gpu/zk/polynomial.h>

#include <array>
#include <map>
#include <random>
#include <vector>

#include "bench/case.hpp"

namespace lux::cli {
namespace {

using Scalar = std::array<uint64_t, 4>;

constexpr LuxScalarForm kForm = LUX_SCALARS_MONTGOMERY;
constexpr size_t kBytes = sizeof(Scalar), kSpots = 8;
constexpr Scalar kPoint{0x9E3779B97F4A7C15, 3, 5, 7};  // also the cosets' shift

LuxBuffer host(const Scalar& one) { return lux_host_buffer(&one, kBytes); }

// Random inputs and an output. A row is checked at some spots, against the CPU's calls on single elements and
// its evaluations.
class Arrays {
 public:
  Arrays(LuxGPU* gpu, LuxField field, size_t inputs, size_t outputs, bool resident)
      : gpu_(gpu), field_(field), input_(inputs), output_(resident ? 0 : outputs) {
    std::mt19937_64 random(inputs);
    for (Scalar& each : input_) each = {random(), random(), random(), random() >> 3};
    input = part(0, inputs);
    output = lux_host_buffer(output_.data(), outputs * kBytes);
    point = {host(kPoint), kForm};
    if (resident) {
      input = *(owned_[0] = upload(gpu, input.data, input.size));
      output = *(owned_[1] = allocate(gpu, LUX_MEMORY_DEVICE, output.size));
      point.data = *(owned_[2] = upload(gpu, &kPoint, kBytes));
    }
  }

  LuxBuffer part(size_t first, size_t count) const {
    return lux_host_buffer(input_.data() + first, count * kBytes);
  }

  // What call(cpu, result) writes.
  template <class Call>
  Scalar on_cpu(const Call& call) const {
    Scalar result{};
    cli::check(cpu_.get(), call(cpu_.get(), host(result)));
    return result;
  }

  Scalar evaluate(LuxBuffer coefficients, const Scalar& z) const {
    return on_cpu([&](LuxGPU* cpu, LuxBuffer value) {
      return lux_polynomial_evaluate(cpu, field_, coefficients, coefficients.size / kBytes, {host(z), kForm},
                                     value, nullptr);
    });
  }

  Scalar times(const Scalar& a, const Scalar& b) const {
    return on_cpu([&](LuxGPU* cpu, LuxBuffer out) {
      return lux_field_mul(cpu, field_, host(a), {host(b), kForm}, 1, out, nullptr);
    });
  }

  // a base^exponent.
  Scalar times_power(Scalar a, Scalar base, size_t exponent) const {
    for (; exponent != 0; exponent /= 2, base = times(base, base)) a = exponent % 2 != 0 ? times(a, base) : a;
    return a;
  }

  void expect(const std::function<Scalar(size_t)>& output_at) {
    std::mt19937_64 random(1);
    const size_t count = output.size / kBytes;
    for (size_t spot = 0; spot < kSpots; ++spot) expected_[spot == 0 ? count - 1 : random() % count] = {};
    for (auto& [i, value] : expected_) value = output_at(i);
  }

  void check() const {
    for (const auto& [i, value] : expected_) {
      const LuxBuffer spot = lux_buffer_slice(output, i * kBytes, kBytes);
      Scalar found{};
      cli::check(gpu_, lux_buffer_copy(gpu_, host(found), spot, nullptr));
      if (found != value) throw std::runtime_error("an element is wrong");
      cli::check(gpu_, lux_buffer_copy(gpu_, spot, host(kPoint), nullptr));
    }
  }

  LuxBuffer input{}, output{};
  LuxScalars point{};

 private:
  LuxGPU* gpu_;
  LuxField field_;
  std::shared_ptr<LuxGPU> cpu_{lux_gpu_create_with_backend(LUX_BACKEND_CPU), lux_gpu_destroy};
  std::vector<Scalar> input_, output_;
  std::array<Buffer, 3> owned_;
  std::map<size_t, Scalar> expected_;
};

Workload workload(LuxGPU* gpu, const std::shared_ptr<Arrays>& arrays, const std::function<LuxError()>& call) {
  return {[=] {
            check(gpu, call());
            check(gpu, lux_gpu_sync(gpu));
          },
          [=] { arrays->check(); }};
}

// Output `index` of the transform of `input`, which is in natural order.
Scalar transformed(const Arrays& arrays, const LuxNttOptions& options, LuxBuffer input, size_t index) {
  const size_t size = options.size;
  size_t k = options.output_order == LUX_NTT_NATURAL ? index : 0;
  for (size_t bit = 1; options.output_order != LUX_NTT_NATURAL && bit < size; bit *= 2)
    k = 2 * k + index / bit % 2;
  Scalar root{}, one{};
  check(nullptr, lux_field_root(options.field, size, kForm, &root));
  check(nullptr, lux_field_root(options.field, 1, kForm, &one));
  const Scalar shift = options.shift != nullptr ? kPoint : one;
  if (!options.inverse) return arrays.evaluate(input, arrays.times_power(shift, root, k));

  const Scalar plain_size{size}, divisor = arrays.times_power(plain_size, shift, k);
  const Scalar factor = arrays.on_cpu([&](LuxGPU* cpu, LuxBuffer out) {
    const LuxError status =
        lux_field_invert(cpu, options.field, {host(divisor), LUX_SCALARS_PLAIN}, 1, out, nullptr);
    return status != LUX_OK
               ? status
               : lux_field_convert(cpu, options.field, {out, LUX_SCALARS_PLAIN}, 1, {out, kForm}, nullptr);
  });
  return arrays.times(arrays.evaluate(input, arrays.times_power(one, root, size - k)), factor);
}

Workload ntt(LuxGPU* gpu, const LuxNttOptions& options, size_t batch, bool resident) {
  const size_t size = options.size;
  const auto arrays = std::make_shared<Arrays>(gpu, options.field, size * batch, size * batch, resident);
  arrays->expect(
      [&](size_t i) { return transformed(*arrays, options, arrays->part(i - i % size, size), i % size); });
  LuxNttPlan* made = nullptr;
  check(gpu, lux_ntt_plan_create(gpu, &options, &made));
  const std::shared_ptr<LuxNttPlan> plan(made, lux_ntt_plan_destroy);
  return workload(gpu, arrays,
                  [=] { return lux_ntt(gpu, plan.get(), arrays->input, batch, arrays->output, nullptr); });
}

// A call on `count` pairs, whose second operands follow the first.
using VectorCall = LuxError (*)(LuxGPU*, LuxBuffer a, LuxBuffer b, size_t count, LuxBuffer output);
constexpr LuxField kBn254 = LUX_FIELD_BN254_FR;

Workload elementwise(LuxGPU* gpu, VectorCall call, size_t count) {
  const auto arrays = std::make_shared<Arrays>(gpu, kBn254, 2 * count, count, true);
  arrays->expect([&](size_t i) {
    return arrays->on_cpu([&](LuxGPU* cpu, LuxBuffer out) {
      return call(cpu, arrays->part(i, 1), arrays->part(count + i, 1), 1, out);
    });
  });
  const LuxBuffer b = lux_buffer_slice(arrays->input, count * kBytes, count * kBytes);
  return workload(gpu, arrays, [=] { return call(gpu, arrays->input, b, count, arrays->output); });
}

Workload horner(LuxGPU* gpu, bool divides, size_t count) {
  const auto arrays = std::make_shared<Arrays>(gpu, kBn254, count, divides ? count - 1 : 1, true);
  arrays->expect([&](size_t i) {
    const size_t first = divides ? i + 1 : 0;
    return arrays->evaluate(arrays->part(first, count - first), kPoint);
  });
  return workload(gpu, arrays, [=] {
    return divides ? lux_polynomial_divide(gpu, kBn254, arrays->input, count, arrays->point, arrays->output,
                                           {}, nullptr)
                   : lux_polynomial_evaluate(gpu, kBn254, arrays->input, count, arrays->point, arrays->output,
                                             nullptr);
  });
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](const std::string& op, size_t count, bool resident,
                       const decltype(Case::prepare)& prepare) {
    cases.push_back({op, count, resident ? "general" : "c", static_cast<double>(count), "items",
                     count > size_t{1} << 20 ? Where::kGpu : Where::kAnywhere, prepare});
  };
  const auto add_ntt = [&](const std::string& op, LuxNttOptions options, size_t bits, size_t batch = 1,
                           bool resident = true) {
    options.size = size_t{1} << bits;
    options.form = kForm;
    add(op, batch << bits, resident, [=](LuxGPU* gpu) { return ntt(gpu, options, batch, resident); });
  };
  const LuxNttOptions bn254{kBn254, 0, false, {}, {}, nullptr, nullptr, {}};
  LuxNttOptions bls = bn254, coset = bn254, inverse = bn254, reversed = bn254;
  bls.field = LUX_FIELD_BLS12_381_FR;
  coset.shift = &kPoint;
  inverse.inverse = true;
  reversed.output_order = LUX_NTT_BIT_REVERSED;
  for (const size_t bits : {16, 20, 22, 24}) add_ntt("ntt/bn254", bn254, bits);
  add_ntt("ntt/bn254", bn254, 24, 1, false);
  for (const size_t bits : {20, 24}) add_ntt("ntt/bls12_381", bls, bits);
  add_ntt("ntt/bls12_381/64x4096", bls, 12, 64);
  add_ntt("ntt/bn254/coset", coset, 20);
  add_ntt("ntt/bn254/inverse", inverse, 20);
  add_ntt("ntt/bn254/reversed", reversed, 20);

  const std::pair<const char*, VectorCall> calls[] = {
      {"add", [](auto gpu, auto a, auto b, auto n,
                 auto out) { return lux_field_add(gpu, kBn254, a, b, n, out, nullptr); }},
      {"mul", [](auto gpu, auto a, auto b, auto n,
                 auto out) { return lux_field_mul(gpu, kBn254, a, {b, kForm}, n, out, nullptr); }},
      {"invert", [](auto gpu, auto a, auto, auto n, auto out) {
         return lux_field_invert(gpu, kBn254, {a, kForm}, n, out, nullptr);
       }}};
  for (const size_t count : {size_t{1} << 16, size_t{1} << 22}) {
    for (const auto& each : calls) {
      add(std::string("field/bn254/") + each.first, count, true,
          [=](LuxGPU* gpu) { return elementwise(gpu, each.second, count); });
    }
    add("field/bn254/evaluate", count, true, [=](LuxGPU* gpu) { return horner(gpu, false, count); });
    add("field/bn254/divide", count, true, [=](LuxGPU* gpu) { return horner(gpu, true, count); });
  }
}};

}  // namespace
}  // namespace lux::cli
