#include "optimize.hpp"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>

#include "error.hpp"

namespace lux::wgsl {
namespace {

// The passes take their costs from this target: no vectors, and branches that diverge.
constexpr const char* kTriple = "nvptx64-nvidia-cuda";
// The host's layout of data, with the 32-bit offsets and integers of a shader.
constexpr const char* kLayout = "e-p:64:64:64:32-i64:64-i128:128-n32";

LLVMTargetMachineRef machine() {
  static LLVMTargetMachineRef made = [] {
    // A loop is unrolled wholly or not at all, and always if its source asks for that.
    const char* options[] = {"wgsl",
                             "-unroll-runtime=false",
                             "-unroll-allow-partial=false",
                             "-unroll-allow-peeling=false",
                             "-unroll-threshold=300",
                             "-pragma-unroll-threshold=1000000",
                             "-enable-noalias-to-md-conversion=false"};
    LLVMParseCommandLineOptions(std::size(options), options, nullptr);
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMTargetRef target = nullptr;
    char* problem = nullptr;
    if (LLVMGetTargetFromTriple(kTriple, &target, &problem) != 0) refuse(problem);
    return LLVMCreateTargetMachine(target, kTriple, "sm_80", "+ptx80", LLVMCodeGenLevelDefault,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
  }();
  return made;
}

template <class Keep>
void keep_only(llvm::Module& module, const Keep& keep) {
  for (llvm::GlobalVariable& list : llvm::make_early_inc_range(module.globals())) {
    if (list.hasAppendingLinkage()) list.eraseFromParent();
  }
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclaration()) continue;
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
    value.setLinkage(keep(value) ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage);
  }
  run_passes(module, "globaldce");
}

void force_inline(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::NoInline);
  function.addFnAttr(llvm::Attribute::AlwaysInline);
}

}  // namespace

void run_passes(llvm::Module& module, const char* passes) {
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, decltype(&LLVMDisposePassBuilderOptions)> options(
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  if (LLVMErrorRef error = LLVMRunPasses(llvm::wrap(&module), passes, machine(), options.get())) {
    refuse(LLVMGetErrorMessage(error));
  }
}

void optimize(llvm::Module& module, std::span<llvm::Function* const> kernels) {
  module.setTargetTriple(llvm::Triple(kTriple));
  module.setDataLayout(kLayout);
  keep_only(module, [&](const llvm::GlobalValue& value) { return std::ranges::count(kernels, &value) != 0; });
  for (llvm::Function& function : module) {
    for (const char* host : {"target-cpu", "target-features", "tune-cpu"}) function.removeFnAttr(host);
    if (!function.isDeclaration() && !function.hasFnAttribute(llvm::Attribute::NoInline))
      force_inline(function);
  }
  // Each function shrinks before it is inlined. Otherwise a kernel would first swell to millions of
  // instructions. LLVM's standard pipelines take quadratic time over such long functions, and the driver
  // optimises again.
  run_passes(module,
             "function(lower-expect),cgscc(inline<only-mandatory>,function(sroa,early-cse,simplifycfg,"
             "loop(loop-unroll-full))),globaldce,globalopt,ipsccp,cgscc(function-attrs),"
             "function(lower-constant-intrinsics,sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-"
             "unroll-full),"
             "sroa,early-cse<memssa>,alignment-from-assumptions,instcombine<no-verify-fixpoint>,simplifycfg,"
             "loop(loop-unroll-full),memcpyopt,sroa,sccp,adce,simplifycfg),globaldce");
}

std::unique_ptr<llvm::Module> isolate(const llvm::Function& kernel) {
  std::unique_ptr<llvm::Module> module = llvm::CloneModule(*kernel.getParent());
  keep_only(*module, [&](const llvm::GlobalValue& value) { return value.getName() == kernel.getName(); });
  bool inlines = false;
  for (llvm::Function& function : *module) {
    if (function.isDeclaration() || !function.hasOneUse()) continue;
    force_inline(function);
    inlines = true;
  }
  if (inlines) {
    run_passes(*module,
               "always-inline,globaldce,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,dse,"
               "simplifycfg)");
  }
  return module;
}

}  // namespace lux::wgsl
