// The server's side, which sees evaluation keys and ciphertexts, and no secret.
#pragma once

#include <lux/gpu/fhe/server.h>

#include <memory>

#include "protocol.hpp"

struct Reply {
  Words ciphertexts;
  size_t bootstraps, batches;
};

class Server {
 public:
  Server(const Words& bootstrap_key, const Words& switch_key, LuxFheMode mode);

  const char* backend() const { return lux_gpu_backend_name(gpu_.get()); }

  // `operands` are pairs of integers, and the reply has a result for each.
  Reply compute(Operation operation, const Words& operands) const;

 private:
  std::unique_ptr<LuxGPU, decltype(&lux_gpu_destroy)> gpu_{lux_gpu_create(), lux_gpu_destroy};
  std::unique_ptr<LuxFheKeys, decltype(&lux_fhe_keys_destroy)> keys_{nullptr, lux_fhe_keys_destroy};
};
