// The caller's own CUDA kernels.
#include <lux/gpu/plugin/loader.h>

#include <algorithm>
#include <vector>

#include "backends/cuda/runtime/binary_format.hpp"
#include "backends/cuda/runtime/driver.hpp"
#include "backends/cuda/runtime/nvrtc.hpp"
#include "backends/cuda/runtime/queue.hpp"
#include "backends/launch_extent.hpp"

struct LuxProgram {
  lux::cuda::Device& device;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  std::vector<size_t> parameter_sizes{};
  uint32_t most_threads = 0, most_shared_bytes = 0;
};

namespace lux::cuda {
namespace {

// The widest load. A misaligned one would end all work on the device.
constexpr uintptr_t kPointerAlignment = 16;

// A module, unlike the runtime's libraries, is compiled when it is loaded, so its errors come then.
struct Modules {
  PFN_cuModuleLoadDataEx_v2010 load = driver_function<decltype(load)>("cuModuleLoadDataEx");
  PFN_cuModuleUnload_v2000 unload = driver_function<decltype(unload)>("cuModuleUnload");
  PFN_cuModuleGetFunction_v2000 find = driver_function<decltype(find)>("cuModuleGetFunction");
  PFN_cuFuncGetParamInfo_v12040 parameter = driver_function<decltype(parameter)>("cuFuncGetParamInfo");
  PFN_cuFuncGetAttribute_v2020 get = driver_function<decltype(get)>("cuFuncGetAttribute");
  PFN_cuFuncSetAttribute_v9000 set = driver_function<decltype(set)>("cuFuncSetAttribute");
  PFN_cuLaunchKernel_v4000 launch = driver_function<decltype(launch)>("cuLaunchKernel");
};

const Modules& modules() {
  static const Modules instance;
  return instance;
}

const char* text_of(CUresult status) { return cudaGetErrorString(static_cast<cudaError_t>(status)); }

CUmodule load_module(const char* image, const LuxCode& code) {
  std::vector<char> log(64 << 10);
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in a pointer's place.
  void* values[] = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CUmodule module = nullptr;
  const CUresult status = modules().load(&module, image, std::size(options), options, values);
  code.log(log.data());
  constexpr CUresult kBadCode[] = {CUDA_ERROR_INVALID_PTX,       CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                                   CUDA_ERROR_INVALID_IMAGE,     CUDA_ERROR_INVALID_SOURCE,
                                   CUDA_ERROR_NO_BINARY_FOR_GPU, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND};
  require(std::ranges::count(kBadCode, status) == 0, "CUDA could not load the code: ", text_of(status),
          log[0] != '\0' ? ": " : "", log.data());
  check_driver(status, "load the code");
  return module;
}

std::vector<size_t> parameter_sizes_of(CUfunction function) {
  std::vector<size_t> sizes;
  for (;;) {
    size_t offset = 0, size = 0;
    const CUresult status = modules().parameter(function, sizes.size(), &offset, &size);
    if (status == CUDA_ERROR_INVALID_VALUE) return sizes;  // past the last
    check_driver(status, "query a kernel's parameters");
    sizes.push_back(size);
  }
}

uint32_t attribute_of(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  check_driver(modules().get(&value, which, function), "query a kernel");
  return value;
}

void load(LuxQueue& queue, const LuxCode* code, LuxProgram** result) {
  const cudaDeviceProp& properties = queue.device.properties();
  Image compiled{{}, code->entry_point};
  if (code->is_binary) {
    require_whole_binary({code->bytes, code->size});
  } else if (code->lang == LUX_KERNEL_LANG_CUDA) {
    compiled = compile_source(*code, 10 * properties.major + properties.minor);
  } else if (code->lang != LUX_KERNEL_LANG_PTX) {
    fail(LUX_ERROR_NOT_SUPPORTED, "the cuda backend takes CUDA source and PTX, and not WGSL");
  }
  std::unique_ptr<CUmod_st, decltype(Modules::unload)> module(
      load_module(compiled.bytes.empty() ? code->bytes : compiled.bytes.data(), *code), modules().unload);

  auto program = std::make_unique<LuxProgram>(LuxProgram{queue.device});
  const CUresult found = modules().find(&program->function, module.get(), compiled.symbol.c_str());
  require(found != CUDA_ERROR_NOT_FOUND, "entry_point \"", code->entry_point, "\" is no kernel of this code");
  check_driver(found, "find the entry point");
  program->parameter_sizes = parameter_sizes_of(program->function);
  program->most_threads = attribute_of(program->function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  program->most_shared_bytes = properties.sharedMemPerBlockOptin -
                               attribute_of(program->function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  check_driver(modules().set(program->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             static_cast<int>(program->most_shared_bytes)),
               "allow a kernel its shared memory");
  program->module = module.release();
  *result = program.release();
}

void unload(LuxProgram* program) {
  const std::unique_ptr<LuxProgram> owned(program);
  const DeviceScope scope(program->device);
  check_driver(modules().unload(program->module), "unload a kernel");
}

void check_grid(const LuxProgram& program, const LuxKernelGrid& grid) {
  const auto& groups = program.device.properties().maxGridSize;
  const auto& threads = program.device.properties().maxThreadsDim;
  require_extent("groups", grid.groups, {groups[0], groups[1], groups[2]});
  require_extent("threads", grid.threads, {threads[0], threads[1], threads[2]});
  const uint32_t block = grid.threads[0] * grid.threads[1] * grid.threads[2];
  require(block <= program.most_threads, "grid.threads make ", block, ", and this kernel takes at most ",
          program.most_threads);
  require(grid.shared_bytes <= program.most_shared_bytes, "grid.shared_bytes is ", grid.shared_bytes,
          ", and this kernel takes at most ", program.most_shared_bytes);
}

// Where the driver reads each parameter.
std::vector<void*> parameters_of(const LuxProgram& program, const LuxKernelArg* args, size_t count) {
  require(count == program.parameter_sizes.size(), "arg_count is ", count, ", and the kernel has ",
          program.parameter_sizes.size(), " parameters");
  std::vector<void*> parameters(count);
  for (size_t i = 0; i < count; ++i) {
    const LuxKernelArg& arg = args[i];
    const bool is_value = arg.value != nullptr;
    const size_t size = is_value ? arg.value_size : sizeof arg.buffer.data;
    require(size == program.parameter_sizes[i], "args[", i, "] is a ", is_value ? "value" : "pointer", " of ",
            size, " bytes, and the kernel's parameter has ", program.parameter_sizes[i]);
    require(reinterpret_cast<uintptr_t>(arg.buffer.data) % kPointerAlignment == 0, "args[", i, "] is not ",
            kPointerAlignment, "-byte aligned");
    parameters[i] = const_cast<void*>(is_value ? arg.value : static_cast<const void*>(&arg.buffer.data));
  }
  return parameters;
}

void launch(LuxQueue& queue, LuxProgram* program, const LuxKernelGrid* grid, const LuxKernelArg* args,
            size_t count) {
  check_grid(*program, *grid);
  std::vector<void*> parameters = parameters_of(*program, args, count);
  const auto& [groups, threads, shared_bytes] = *grid;
  const CUresult status =
      modules().launch(program->function, groups[0], groups[1], groups[2], threads[0], threads[1], threads[2],
                       shared_bytes, queue.stream, parameters.data(), nullptr);
  // The kernel may state its own block or cluster.
  require(status != CUDA_ERROR_INVALID_VALUE && status != CUDA_ERROR_INVALID_CLUSTER_SIZE &&
              status != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
          "grid does not suit the kernel: ", text_of(status));
  check_driver(status, "launch a kernel");
}

}  // namespace

extern const LuxLoaderOps loader_ops{sizeof(LuxLoaderOps), queue_entry<load>, entry<unload>,
                                     queue_entry<launch>};

}  // namespace lux::cuda
