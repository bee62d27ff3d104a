// usage: lux_wgsl INPUT.bc OUTPUT.cpp
//
// Translates the kernels in clang's bitcode of one source to WGSL, and writes the C++ that defines their
// Shaders. src/backends/webgpu/runtime/kernel.hpp says how a kernel is written.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "calls.hpp"
#include "lower.hpp"
#include "optimize.hpp"
#include "structure.hpp"

namespace lux::wgsl {
namespace {

using namespace llvm;

// WebGPU's default limits, which every kernel keeps.
constexpr uint64_t kMostThreads = 256, kMostBuffers = 8, kMostWorkgroupBytes = 16384,
                   kMostUniformBytes = 65536;

struct Kernel {
  Function* function;
  std::string shader, parameters;  // their symbols
  uint64_t threads;
};

// Each has one call wgsl_kernel(&shader, &parameters, threads).
std::vector<Kernel> take_kernels(Module& module) {
  std::vector<Kernel> kernels;
  Function* marker = module.getFunction(text(kPrefix, "kernel"));
  while (marker != nullptr && !marker->use_empty()) {
    auto* call = cast<CallInst>(marker->user_back());
    cast<GlobalVariable>(call->getArgOperand(1))->setConstant(true);
    kernels.push_back({call->getFunction(), call->getArgOperand(0)->getName().str(),
                       call->getArgOperand(1)->getName().str(),
                       cast<ConstantInt>(call->getArgOperand(2))->getZExtValue()});
    call->eraseFromParent();
  }
  return kernels;
}

// Leaves plain instructions on scalars, apart from loads and stores of 16 aligned bytes.
void simplify(Module& module, const GlobalVariable& parameters) {
  lower_block_operations(module);
  run_passes(module,
             "function(sroa,infer-alignment,instcombine<no-verify-fixpoint>,scalarizer<load-store>,"
             "early-cse<memssa>,dse,simplifycfg,lower-switch)");
  separate_loads(module);
  run_passes(module, "function(sroa,early-cse<memssa>)");
  // Read apart, each pointer is known to be its own buffer's.
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (load != nullptr && Displaced(load->getPointerOperand(), module.getDataLayout()).base == &parameters)
        load->setVolatile(true);
    }
  }
  run_passes(module, "function(load-store-vectorizer,dce)");
  lower_arithmetic(module);
  for (Function& function : module) {
    if (!function.isDeclaration()) EliminateUnreachableBlocks(function);
  }
}

void check_limit(uint64_t used, uint64_t most, const char* what) {
  if (used > most) refuse("it has ", used, ' ', what, ", and WebGPU promises only ", most);
}

// The members of a Shader from `bound` on. The arrays that they refer to are added to `arrays`.
std::string describe_memory(const Regions& regions, const Memory& memory, std::string& arrays) {
  uint64_t buffers = 0, buffer_count = 0, workgroup_bytes = 0;
  bool has_tables = false;
  check_limit(regions.pointers().size(), 64, "pointers");
  for (const Region& region : regions.all()) {
    if (!memory.is_used(region)) continue;
    if (region.kind == Region::kBuffer) buffers |= uint64_t{1} << (region.number - 1);
    buffer_count += region.kind == Region::kBuffer ? 1 : 0;
    workgroup_bytes += region.kind == Region::kWorkgroup ? alignTo(region.size, 16) : 0;
    has_tables |= region.kind == Region::kTables;
  }
  check_limit(buffer_count, kMostBuffers, "buffers");
  check_limit(workgroup_bytes, kMostWorkgroupBytes, "bytes of workgroup memory");
  check_limit(4 * regions.tables().size(), kMostUniformBytes, "bytes of constants");
  const auto list = [&](const std::vector<uint32_t>& words) -> std::string {
    if (words.empty()) return "{}";
    std::string name = text("kWords", arrays.size());
    arrays += text("constexpr uint32_t ", name, "[]{", join(map_range(words, literal), ","), "};\n");
    return name;
  };
  return text(buffers, "u,\n", list(regions.pointers()), ",\n", has_tables ? list(regions.tables()) : "{}");
}

std::string translate(const Kernel& kernel, const std::string& name, std::string& arrays) {
  check_limit(kernel.threads, kMostThreads, "threads to a group");
  const std::unique_ptr<Module> module = isolate(*kernel.function);
  Function& function = *module->getFunction(kernel.function->getName());
  const GlobalVariable* parameters = module->getGlobalVariable(kernel.parameters);
  if (parameters == nullptr) refuse("it does nothing");
  simplify(*module, *parameters);
  const bool merges = makes_calls(function);
  if (merges) {
    run_passes(*module, "function(loop-simplify)");
    shorten_lifetimes(*module);
  }
  Regions regions(*module, *parameters);
  if (merges) {
    for (const GlobalVariable* variable : merge_calls(function)) regions.add_private(*variable);
  }
  if (verifyFunction(function, &errs())) refuse("its translation went wrong");
  run_passes(*module, "function(lower-switch,fix-irreducible,loop-simplify,lcssa)");

  Code code;
  Memory memory(function, regions, code);
  Statements statements(module->getDataLayout(), regions, memory, code);
  const std::string body = structured_body(function, statements, code);
  return text(
      "extern \"C\" constinit const lux::webgpu::Shader ", kernel.shader, "{\nR\"(", name, ")\",\nR\"(\n",
      memory.declarations(), "@compute @workgroup_size(", kernel.threads, ")\n",
      "fn main(@builtin(workgroup_id) group:vec3<u32>,@builtin(local_invocation_index) thread:u32){\n",
      "let this_group=group.x;let this_thread=thread;\n", memory.locals(), body, "}\n)\",\n",
      module->getDataLayout().getTypeAllocSize(parameters->getValueType()).getFixedValue(), ",\n",
      describe_memory(regions, memory, arrays), "};\n");
}

void translate_file(const char* input, const char* output) {
  LLVMContext context;
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseIRFile(input, problem, context);
  if (!module) refuse(problem.getMessage());
  const std::vector<Kernel> kernels = take_kernels(*module);
  optimize(*module, to_vector(map_range(kernels, [](const Kernel& kernel) { return kernel.function; })));
  std::string arrays, shaders;
  for (const Kernel& kernel : kernels) {
    const std::string symbol = demangle(kernel.shader);
    const std::string name = symbol.substr(symbol.find('<') + 1, symbol.size() - symbol.find('<') - 2);
    try {
      shaders += translate(kernel, name, arrays);
    } catch (const std::runtime_error& error) {
      refuse(name, " cannot be a shader: ", error.what());
    }
  }
  if (Error error = writeToOutput(output, [&](raw_ostream& out) {
        out << "#include \"backends/webgpu/runtime/shader.hpp\"\n" << arrays << shaders;
        return Error::success();
      })) {
    refuse(toString(std::move(error)));
  }
}

}  // namespace
}  // namespace lux::wgsl

int main(int argc, char** argv) {
  try {
    if (argc != 3) lux::wgsl::refuse("usage: lux_wgsl INPUT.bc OUTPUT.cpp");
    lux::wgsl::translate_file(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    llvm::errs() << "error: " << error.what() << '\n';
    return 1;
  }
}
