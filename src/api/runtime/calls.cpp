// The compute calls by name, and what each needs from a backend.
#include <lux/gpu/runtime.h>

#include <algorithm>
#include <string_view>

#include "core/backend.hpp"
#include "core/messages.hpp"

using namespace lux::core;

namespace {

struct Call {
  const char* name;
  unsigned operations;  // bit i stands for LuxOperation i
};

constexpr unsigned kTensor = 1U << LUX_OP_TENSOR, kKeccak = 1U << LUX_OP_KECCAK256,
                   kBlake3 = 1U << LUX_OP_BLAKE3, kHashes = kKeccak | kBlake3 | 1U << LUX_OP_SHA256,
                   kEcrecover = 1U << LUX_OP_ECRECOVER;

constexpr Call kCalls[] = {
    {"lux_tensor_zeros", kTensor},
    {"lux_tensor_ones", kTensor},
    {"lux_tensor_full", kTensor},
    {"lux_tensor_from_data", kTensor},
    {"lux_tensor_add", kTensor},
    {"lux_tensor_sub", kTensor},
    {"lux_tensor_mul", kTensor},
    {"lux_tensor_div", kTensor},
    {"lux_tensor_matmul", kTensor},
    {"lux_tensor_neg", kTensor},
    {"lux_tensor_exp", kTensor},
    {"lux_tensor_log", kTensor},
    {"lux_tensor_sqrt", kTensor},
    {"lux_tensor_abs", kTensor},
    {"lux_tensor_tanh", kTensor},
    {"lux_tensor_sigmoid", kTensor},
    {"lux_tensor_relu", kTensor},
    {"lux_tensor_gelu", kTensor},
    {"lux_tensor_reduce_sum", kTensor},
    {"lux_tensor_reduce_max", kTensor},
    {"lux_tensor_reduce_min", kTensor},
    {"lux_tensor_reduce_mean", kTensor},
    {"lux_tensor_sum", kTensor},
    {"lux_tensor_mean", kTensor},
    {"lux_tensor_max", kTensor},
    {"lux_tensor_min", kTensor},
    {"lux_tensor_softmax", kTensor},
    {"lux_tensor_log_softmax", kTensor},
    {"lux_tensor_layer_norm", kTensor},
    {"lux_tensor_rms_norm", kTensor},
    {"lux_tensor_transpose", kTensor},
    {"lux_tensor_copy", kTensor},
    {"lux_tensor_cast", kTensor},
    {"lux_tensor_reshape", kTensor},
    {"lux_gpu_keccak256_batch", kKeccak},
    {"lux_blake3_hash", kBlake3},
    {"lux_hash_batch", kHashes},
    {"lux_hash_uniform", kHashes},
    {"lux_gpu_ecrecover_batch", kEcrecover},
    {"lux_ecrecover", kEcrecover},
};

bool supports_all(const Backend& backend, unsigned operations) {
  for (int operation = 0; operations >> operation != 0; ++operation) {
    if ((operations >> operation & 1) != 0 && !backend.supports(static_cast<LuxOperation>(operation))) {
      return false;
    }
  }
  return true;
}

}  // namespace

const char* lux_call_name(size_t index) { return index < std::size(kCalls) ? kCalls[index].name : nullptr; }

bool lux_backend_supports(LuxBackend backend, const char* call) {
  return guard_value(__func__, false, [&] {
    const auto* match = std::ranges::find(kCalls, std::string_view(&not_null(call, "call")), &Call::name);
    return match != std::end(kCalls) && supports_all(choose_backend(backend).backend, match->operations);
  });
}
