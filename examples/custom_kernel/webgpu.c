/* A WGSL kernel: cc webgpu.c $(pkg-config --cflags --libs luxgpu) */
#include <lux/gpu/kernel_loader.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 1000, kThreads = 64 };

static const char kText[] =
    "@group(0) @binding(0) var<storage, read_write> data: array<f32>;\n"
    "@group(0) @binding(1) var<uniform> factor: f32;\n"
    "@compute @workgroup_size(64) fn scale(@builtin(global_invocation_id) id: vec3u) {\n"
    "  if (id.x < arrayLength(&data)) { data[id.x] *= factor; }\n"
    "}\n";

static void need(bool success) {
  if (success) return;
  fprintf(stderr, "%s\n", lux_last_message());
  exit(1);
}

int main(void) {
  LuxGPU* gpu = lux_gpu_create_with_backend(LUX_BACKEND_DAWN);
  need(gpu != NULL);
  const LuxKernelSource source = {.lang = LUX_KERNEL_LANG_WGSL, .source = kText, .entry_point = "scale"};
  LuxKernel* kernel = lux_kernel_compile(gpu, &source);
  need(kernel != NULL);

  float numbers[kCount];
  for (int i = 0; i < kCount; ++i) numbers[i] = (float)i;
  const LuxBuffer host = lux_host_buffer(numbers, sizeof numbers);
  LuxBuffer data;
  need(lux_buffer_alloc(gpu, LUX_MEMORY_DEVICE, host.size, &data) == LUX_OK);
  need(lux_buffer_copy(gpu, data, host, NULL) == LUX_OK);

  const float factor = 2.5F;
  const LuxKernelArg args[] = {lux_kernel_buffer(data), lux_kernel_value(&factor, sizeof factor)};
  const LuxKernelGrid grid = {.groups = {(kCount + kThreads - 1) / kThreads, 1, 1}};
  need(lux_kernel_launch(gpu, kernel, grid, args, sizeof args / sizeof *args, NULL) == LUX_OK);
  need(lux_buffer_copy(gpu, host, data, NULL) == LUX_OK);
  printf("%d times %g is %g, on %s.\n", kCount - 1, factor, numbers[kCount - 1], lux_gpu_backend_name(gpu));

  lux_buffer_free(&data);
  lux_kernel_destroy(kernel);
  lux_gpu_destroy(gpu);
  return 0;
}
