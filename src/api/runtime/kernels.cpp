// Compiling and launching the caller's kernels.
#include <lux/gpu/plugin/loader.h>

#include <filesystem>
#include <fstream>
#include <vector>

#include "api/runtime/loader.hpp"
#include "core/route.hpp"

using namespace lux;
using namespace lux::core;

struct LuxKernel {
  std::shared_ptr<Queue> queue;
  std::string entry_point;
  LuxProgram* program = nullptr;
  QueueSet launched_on;
};

namespace {

using Code = std::vector<char>;

thread_local std::string compiler_log;

void append_to_log(const char* text) {
  error_of([&] { compiler_log += text; }, [](const char*) {});
}

const LuxLoaderOps& loader_of(const Queue& queue) {
  const LuxLoaderOps* loader = find_loader(queue.backend());
  if (loader == nullptr) {
    fail(LUX_ERROR_NOT_SUPPORTED, "the ", backend_name(queue.backend().id()),
         " backend runs no kernels of the caller's");
  }
  return *loader;
}

Code read_file(const std::string& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  require(!error, "source \"", path, "\" cannot be read: ", error.message());
  Code code(size);
  std::ifstream file(path, std::ios::binary);
  require(file.read(code.data(), static_cast<std::streamsize>(size)).good(), "source \"", path,
          "\" cannot be read");
  return code;
}

// A C string's terminator may have been counted.
std::string_view checked_text(std::string_view text) {
  if (text.ends_with('\0')) text.remove_suffix(1);
  require(!text.empty(), "source is empty");
  require(text.find('\0') == std::string_view::npos, "source has a zero byte at ", text.find('\0'));
  return text;
}

std::string_view source_field(const LuxKernelSource& source) {
  const char* text = &not_null(source.source, "source");
  return checked_text(source.source_len != 0
                          ? std::string_view(text, byte_size(source.source_len, 1, "source_len"))
                          : std::string_view(text));
}

Code code_of(const LuxKernelSource& source, const std::string& path) {
  if (source.type == LUX_KERNEL_SOURCE_BINARY) {
    const char* bytes = &not_null(static_cast<const char*>(source.binary), "binary");
    require(source.binary_len != 0, "binary is empty");
    return {bytes, bytes + byte_size(source.binary_len, 1, "binary_len")};
  }
  require(source.lang >= LUX_KERNEL_LANG_METAL && source.lang <= LUX_KERNEL_LANG_SPIRV, "lang ", source.lang,
          " is not a LuxKernelLanguage");
  // wgpu's reader of SPIR-V can end the process on a malformed module.
  if (source.lang == LUX_KERNEL_LANG_SPIRV || source.lang == LUX_KERNEL_LANG_METAL)
    fail(LUX_ERROR_NOT_SUPPORTED, "no backend takes SPIR-V or Metal source: WebGPU and Metal take WGSL");
  const Code file = path.empty() ? Code() : read_file(path);
  const std::string_view text =
      path.empty() ? source_field(source) : checked_text({file.data(), file.size()});
  return {text.begin(), text.end()};
}

LuxKernel* load(LuxGPU* gpu, const LuxKernelSource& source) {
  const std::shared_ptr<Queue>& queue = queue_of(gpu, nullptr);
  const LuxLoaderOps& loader = loader_of(*queue);
  require(source.type >= LUX_KERNEL_SOURCE_EMBEDDED && source.type <= LUX_KERNEL_SOURCE_BINARY, "type ",
          source.type, " is not a LuxKernelSourceType");
  require(not_null(source.entry_point, "entry_point") != '\0', "entry_point is empty");
  const bool is_binary = source.type == LUX_KERNEL_SOURCE_BINARY;
  const char* options = source.compile_opts != nullptr ? source.compile_opts : "";
  require(*options == '\0' || (!is_binary && source.lang == LUX_KERNEL_LANG_CUDA),
          "compile_opts are only for CUDA source");
  const std::string path(source.type == LUX_KERNEL_SOURCE_FILE ? source_field(source) : "");
  Code bytes = code_of(source, path);
  bytes.push_back('\0');

  auto kernel = std::make_unique<LuxKernel>();
  kernel->queue = queue;
  kernel->entry_point = source.entry_point;
  const LuxCode code{is_binary,    source.lang,        bytes.data(), bytes.size() - 1,
                     path.c_str(), source.entry_point, options,      append_to_log};
  check(loader.load(queue->handle(), &code, &kernel->program));
  return kernel.release();
}

LuxKernel* guarded_load(const char* function, void* gpu, const LuxKernelSource* source) {
  return guard_value<LuxKernel*>(function, nullptr, [&] {
    compiler_log.clear();
    return load(static_cast<LuxGPU*>(gpu), not_null(source, "source"));
  });
}

void check_argument(const Queue& queue, const LuxKernelArg& arg, const std::string& name) {
  if (arg.value != nullptr || arg.value_size != 0) {
    require(arg.buffer.data == nullptr && arg.buffer.size == 0, name, " is both a buffer and a value");
    require(arg.value != nullptr, name, ".value is NULL");
    require(arg.value_size != 0, name, ".value_size is 0");
    return;
  }
  require(arg.buffer.size != 0, name, " is empty");
  checked_buffer(queue, arg.buffer, arg.buffer.size, name.c_str());
  require(on_device(arg.buffer), name, " is host memory, and a kernel takes only the device's");
}

}  // namespace

LuxKernel* lux_kernel_compile(void* gpu, const LuxKernelSource* source) {
  return guarded_load(__func__, gpu, source);
}

LuxKernel* lux_kernel_load_binary(void* gpu, const void* binary, size_t binary_len, const char* entry_point) {
  const LuxKernelSource source{
      LUX_KERNEL_SOURCE_BINARY, {}, nullptr, 0, binary, binary_len, entry_point, nullptr};
  return guarded_load(__func__, gpu, &source);
}

const char* lux_kernel_log(void) { return compiler_log.c_str(); }

void lux_kernel_destroy(LuxKernel* kernel) {
  const std::unique_ptr<LuxKernel> owned(kernel);
  if (kernel == nullptr || !kernel->queue->backend().available()) return;
  guard(__func__, [&] { kernel->launched_on.sync(); });
  guard(__func__, [&] { check(loader_of(*kernel->queue).unload(kernel->program)); });
}

const char* lux_kernel_entry_point(LuxKernel* kernel) {
  return kernel != nullptr ? kernel->entry_point.c_str() : nullptr;
}

LuxKernelArg lux_kernel_buffer(LuxBuffer buffer) { return {buffer, nullptr, 0}; }
LuxKernelArg lux_kernel_value(const void* value, size_t size) { return {{}, value, size}; }

LuxError lux_kernel_launch(LuxGPU* gpu, LuxKernel* kernel, LuxKernelGrid grid, const LuxKernelArg* args,
                           size_t arg_count, LuxStream* stream) {
  return guard(__func__, [&] {
    const std::shared_ptr<Queue>& queue = queue_of(gpu, stream);
    require(not_null(kernel, "kernel").queue->shares_device(*queue),
            "kernel belongs to another backend or device");
    const LuxLoaderOps& loader = loader_of(*queue);
    if (byte_size(arg_count, sizeof *args, "arg_count") != 0) not_null(args, "args");
    for (size_t i = 0; i < arg_count; ++i) check_argument(*queue, args[i], "args[" + std::to_string(i) + "]");
    kernel->launched_on.add(queue);
    check(loader.launch(queue->handle(), kernel->program, &grid, args, arg_count));
    gpu->record_run(queue->backend().id());
  });
}
