/* A C99 user of every public header. It creates a context on the backend numbered argv[1], and reports on the
   steps that the other arguments name. */
#define _GNU_SOURCE

#include <lux/gpu/backend_plugin.h>
#include <lux/gpu/hash.h>
#include <lux/gpu/nn.h>
#include <lux/gpu/signature/secp256k1.h>
#include <lux/gpu/zk.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kBytes = 16 << 20 };

static LuxGPU* gpu;
static LuxBuffer live_buffer;
static LuxStream* live_stream;

static void report(LuxError status) {
  if (status == LUX_OK) {
    printf("ok\n");
  } else {
    printf("error %d: %s\n", (int)status, lux_gpu_error(gpu));
  }
}

/* Large enough to use the threads and the pool. */
static void copy(void) {
  LuxBuffer buffer = {0};
  void* zeros = calloc(kBytes, 1);
  LuxError status = lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, kBytes, &buffer);
  if (status == LUX_OK) status = lux_buffer_copy(gpu, buffer, lux_host_buffer(zeros, kBytes), NULL);
  report(status);
  lux_buffer_free(&buffer);
  free(zeros);
}

static void recover(void) {
#ifdef LUX_HAS_SIGNATURE
  LuxEcrecoverInput input = {.r = {[31] = 1}, .s = {1}};
  LuxEcrecoverOutput output;
  const LuxError status = lux_gpu_ecrecover_batch(gpu, &input, &output, 1);
  if (status == LUX_OK || output.valid != 0)
    printf("%d on %s: ", output.valid, lux_backend_name(lux_gpu_last_backend(gpu)));
  report(status);
#endif
}

static void layers(void) {
#ifdef LUX_HAS_TENSOR
  const LuxBackend backend = lux_gpu_backend(gpu);
  LuxTensor* indices = NULL;
  printf("%d %d\n", lux_backend_supports(backend, "lux_tensor_add"),
         lux_backend_supports(backend, "lux_tensor_topk"));
  if (lux_tensor_topk(gpu, NULL, 1, &indices) == NULL) printf("%s\n", lux_gpu_error(gpu));
#endif
}

static void create(LuxBackend backend) {
  gpu = lux_gpu_create_with_backend(backend);
  printf("%s\n", gpu != NULL ? lux_gpu_backend_name(gpu) : lux_gpu_error(NULL));
}

/* The child takes the remaining steps. */
static void continue_in_child(void) {
  int status = 0;
  fflush(stdout);
  if (fork() == 0) {
    alarm(60);
    return;
  }
  wait(&status);
  exit(status == 0 ? 0 : 1);
}

static void pin(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

/* A thread of the library that took the signal would end the process. */
static void take_signal(void) {
  sigset_t set;
  int taken = 0;
  sigemptyset(&set);
  sigaddset(&set, SIGTERM);
  sigprocmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGTERM);
  sigwait(&set, &taken);
  printf("%s\n", taken == SIGTERM ? "taken" : "lost");
}

static void destroy(void) {
  lux_stream_destroy(live_stream);
  lux_buffer_free(&live_buffer);
  lux_gpu_destroy(gpu);
}

int main(int argc, char** argv) {
  const LuxBackend backend = (LuxBackend)strtol(argv[1], NULL, 10);
  /* Registered before the library's first use, so it runs after the exit handlers of the library and CUDA. */
  if (strcmp(argv[argc - 1], "destroy-at-exit") == 0) atexit(destroy);
  create(backend);
  for (int i = 2; i < argc; ++i) {
    const char* step = argv[i];
    if (strcmp(step, "settings") == 0)
      printf("%s %d\n", lux_cpu_level_name(lux_cpu_level()), lux_cpu_threads());
    if (strcmp(step, "copy") == 0) copy();
    if (strcmp(step, "recover") == 0) recover();
    if (strcmp(step, "layers") == 0) layers();
    if (strcmp(step, "fork") == 0) continue_in_child();
    if (strcmp(step, "pin") == 0) pin();
    if (strcmp(step, "signal") == 0) take_signal();
    if (strcmp(step, "sync") == 0) report(lux_gpu_sync(gpu));
    if (strcmp(step, "set-auto") == 0) report(lux_gpu_set_backend(gpu, LUX_BACKEND_AUTO));
    if (strcmp(step, "destroy") == 0) destroy();
    if (strcmp(step, "create") == 0) create(backend);
    if (strcmp(step, "create-auto") == 0) create(LUX_BACKEND_AUTO);
    if (strcmp(step, "hold") == 0) {
      live_stream = lux_stream_create(gpu);
      report(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, kBytes, &live_buffer));
    }
  }
  return 0;
}
