/* A CUDA plugin with one device and no family. MOCK_FAULT makes it misbehave. */
#include <lux/gpu/backend_plugin.h>
#include <lux/gpu/plugin/signature.h>
#include <stdlib.h>
#include <string.h>

static const LuxHostServices* services;

static bool has_fault(const char* name) {
  const char* fault = getenv("MOCK_FAULT");
  return fault != NULL && strcmp(fault, name) == 0;
}

static LuxError device_count(int* count) {
  *count = 1;
  return LUX_OK;
}

static LuxError queue_create(int device, LuxQueue** queue) {
  (void)device;
  *queue = NULL;
  if (!has_fault("full")) return LUX_OK;
  services->set_error("the mock device is full");
  return LUX_ERROR_OUT_OF_MEMORY;
}

static LuxError do_nothing(LuxQueue* queue) {
  (void)queue;
  return LUX_OK;
}

/* Or marks all valid, and then fails with a code that does not exist. */
static LuxError reject_all(LuxQueue* queue, LuxBuffer signatures, size_t count, uint32_t flags,
                           LuxBuffer addresses, LuxBuffer public_keys) {
  (void)queue, (void)signatures, (void)count, (void)flags, (void)public_keys;
  memset(addresses.data, has_fault("breaks"), addresses.size);
  return has_fault("breaks") ? (LuxError)77 : LUX_OK;
}

/* Each call saves a little over a second, and the first would take two and a half. */
static double recovery_seconds(LuxQueue* queue, size_t count) {
  (void)queue, (void)count;
  return -1;
}

static double start_seconds(int operation) {
  (void)operation;
  return 2.5;
}

static bool supports(LuxOperation operation) {
  if (has_fault("slow-start") || has_fault("breaks") || has_fault("boasts"))
    return operation == LUX_OP_ECRECOVER;
  return has_fault("early-tensors") && operation == LUX_OP_TENSOR;
}

const LuxBackendPlugin* lux_gpu_backend_init(const LuxHostServices* host) {
  static const LuxRuntimeOps runtime = {.size = sizeof runtime,
                                        .device_count = device_count,
                                        .queue_create = queue_create,
                                        .queue_destroy = do_nothing,
                                        .queue_sync = do_nothing,
                                        .start_seconds = start_seconds};
  /* As from a release before any family. */
  static LuxBackendPlugin table = {.size = offsetof(LuxBackendPlugin, tensor), .supports = supports};
  /* As from a release whose tensor table ended before the layers. */
  static const LuxTensorOps early_tensors = {.size = offsetof(LuxTensorOps, topk)};
  if (has_fault("early-tensors")) {
    table.size = offsetof(LuxBackendPlugin, hash);
    table.tensor = &early_tensors;
  }
  static const LuxSignatureOps signature = {
      .size = sizeof signature, .ecrecover = reject_all, .ecrecover_seconds = recovery_seconds};
  if (has_fault("slow-start") || has_fault("breaks")) {
    table.size = offsetof(LuxBackendPlugin, curve);
    table.signature = &signature;
  }
  services = host;
  table.abi = LUX_BACKEND_ABI + has_fault("abi");
  table.backend = has_fault("backend") ? LUX_BACKEND_METAL : LUX_BACKEND_CUDA;
  table.runtime = has_fault("incomplete") ? NULL : &runtime;
  return &table;
}
