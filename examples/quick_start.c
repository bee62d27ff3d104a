/* cc quick_start.c $(pkg-config --cflags --libs luxgpu) */
#include <lux/gpu.h>
#include <stdio.h>

int main(void) {
  LuxGPU* gpu = lux_gpu_create();
  if (gpu == NULL) {
    fprintf(stderr, "%s\n", lux_gpu_error(NULL));
    return 1;
  }

  const int64_t shape[] = {1024, 1024};
  LuxTensor* a = lux_tensor_ones(gpu, shape, 2, LUX_FLOAT32);
  LuxTensor* b = lux_tensor_ones(gpu, shape, 2, LUX_FLOAT32);
  LuxTensor* c = lux_tensor_matmul(gpu, a, b);

  const bool ok = c != NULL && lux_gpu_sync(gpu) == LUX_OK;
  if (ok) {
    printf("The product's mean is %g, on %s.\n", lux_tensor_reduce_mean(gpu, c), lux_gpu_backend_name(gpu));
  } else {
    fprintf(stderr, "%s\n", lux_gpu_error(gpu));
  }

  lux_tensor_destroy(c);
  lux_tensor_destroy(b);
  lux_tensor_destroy(a);
  lux_gpu_destroy(gpu);
  return ok ? 0 : 1;
}
