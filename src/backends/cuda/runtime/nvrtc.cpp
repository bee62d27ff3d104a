#include "backends/cuda/runtime/nvrtc.hpp"

#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <iterator>
#include <memory>

#include "common/cuda_toolkit.hpp"
#include "common/error.hpp"

namespace lux::cuda {
namespace {

SharedLibrary open_library() {
#ifdef _WIN32
  const std::string name = concat("nvrtc64_", CUDA_VERSION / 1000, "0_0.dll");
#else
  const std::string name = concat("libnvrtc.so.", CUDA_VERSION / 1000);
#endif
  try {
    return open_toolkit_library(name, LUX_TOOLKIT_LIBRARY_DIR, "compiling CUDA source", "NVRTC");
  } catch (const std::runtime_error& reason) {
    fail(LUX_ERROR_NOT_SUPPORTED, reason.what());
  }
}

class Nvrtc {
  SharedLibrary library_ = open_library();

  void* find(const char* name) const {
    void* function = library_.find(name);
    if (function == nullptr) fail(LUX_ERROR_NOT_SUPPORTED, "the installed NVRTC lacks ", name);
    return function;
  }

 public:
  // NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define LUX_IMPORT(name) \
  decltype(&nvrtc##name) name = reinterpret_cast<decltype(&nvrtc##name)>(find("nvrtc" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  LUX_IMPORT(AddNameExpression);
  LUX_IMPORT(CompileProgram);
  LUX_IMPORT(CreateProgram);
  LUX_IMPORT(DestroyProgram);
  LUX_IMPORT(GetCUBIN);
  LUX_IMPORT(GetCUBINSize);
  LUX_IMPORT(GetErrorString);
  LUX_IMPORT(GetLoweredName);
  LUX_IMPORT(GetPTX);
  LUX_IMPORT(GetPTXSize);
  LUX_IMPORT(GetProgramLog);
  LUX_IMPORT(GetProgramLogSize);
#undef LUX_IMPORT
};

// After a failure to load, the next call tries again.
const Nvrtc& nvrtc() {
  static const Nvrtc instance;
  return instance;
}

void check_nvrtc(nvrtcResult status, const char* log = "") {
  if (status == NVRTC_SUCCESS) return;
  const bool callers = status == NVRTC_ERROR_COMPILATION || status == NVRTC_ERROR_INVALID_OPTION ||
                       status == NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  const LuxError other =
      status == NVRTC_ERROR_OUT_OF_MEMORY ? LUX_ERROR_OUT_OF_MEMORY : LUX_ERROR_KERNEL_FAILED;
  fail(callers ? LUX_ERROR_INVALID_ARGUMENT : other,
       "NVRTC could not compile the source: ", *log != '\0' ? log : nvrtc().GetErrorString(status));
}

std::vector<char> output_of(nvrtcProgram program, decltype(&nvrtcGetPTXSize) get_size,
                            decltype(&nvrtcGetPTX) get) {
  size_t size = 0;
  check_nvrtc(get_size(program, &size));
  std::vector<char> bytes(size);
  if (size != 0) check_nvrtc(get(program, bytes.data()));
  return bytes;
}

std::vector<std::string> options_of(const LuxCode& code, int architecture) {
  std::istringstream text(code.options);
  std::vector<std::string> options{std::istream_iterator<std::string>(text), {}};
  const auto names_architecture = [](const std::string& option) {
    return option.starts_with("-arch") || option.starts_with("--gpu-architecture");
  };
  if (std::ranges::none_of(options, names_architecture))
    options.insert(options.begin(), concat("--gpu-architecture=sm_", architecture));
  return options;
}

}  // namespace

Image compile_source(const LuxCode& code, int architecture) {
  const Nvrtc& api = nvrtc();
  nvrtcProgram program = nullptr;
  check_nvrtc(api.CreateProgram(&program, code.bytes, *code.path != '\0' ? code.path : "source", 0, nullptr,
                                nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api.DestroyProgram)> owned(&program, api.DestroyProgram);
  check_nvrtc(api.AddNameExpression(program, code.entry_point));

  const std::vector<std::string> options = options_of(code, architecture);
  std::vector<const char*> words(options.size());
  std::ranges::transform(options, words.begin(), [](const std::string& option) { return option.c_str(); });
  const nvrtcResult status = api.CompileProgram(program, static_cast<int>(words.size()), words.data());
  std::vector<char> log = output_of(program, api.GetProgramLogSize, api.GetProgramLog);
  log.push_back('\0');
  code.log(log.data());
  check_nvrtc(status, log.data());

  const char* symbol = nullptr;
  check_nvrtc(api.GetLoweredName(program, code.entry_point, &symbol));
  Image image{output_of(program, api.GetCUBINSize, api.GetCUBIN), symbol};
  if (image.bytes.empty()) image.bytes = output_of(program, api.GetPTXSize, api.GetPTX);
  require(image.bytes.size() > 1, "compile_opts leave no code to run");
  return image;
}

}  // namespace lux::cuda
