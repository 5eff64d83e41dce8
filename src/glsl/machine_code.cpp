#include "glsl/machine_code.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

namespace octaray::glsl {
namespace {

template <class T>
auto owned(T* pointer, auto dispose) {
  return std::unique_ptr<T, decltype(dispose)>(pointer, dispose);
}

void require(LLVMErrorRef error) {
  if (error != nullptr)
    throw Error(std::string("LLVM: ") + owned(LLVMGetErrorMessage(error), LLVMDisposeErrorMessage).get());
}

/// For a call that returns whether it failed, and leaves a message.
void require(auto call) {
  char* text = nullptr;
  const bool failed = call(&text) != 0;
  const auto message = owned(text, LLVMDisposeMessage);
  if (failed) throw Error(std::string("LLVM: ") + text);
}

/// The features are those that `supported_isas` asks the CPU for.
auto machine_for(Isa isa) {
  [[maybe_unused]] static const int is_ready =
      LLVMInitializeNativeTarget() | LLVMInitializeNativeAsmPrinter();
  const auto triple = owned(LLVMGetDefaultTargetTriple(), LLVMDisposeMessage);
  LLVMTargetRef target = nullptr;
  require([&](char** message) { return LLVMGetTargetFromTriple(triple.get(), &target, message); });
  constexpr std::array cpus{"x86-64-v2", "x86-64-v3", "x86-64-v4", "generic"};
  const char* features = isa == Isa::avx512 ? "-prefer-256-bit" : "";
  return owned(LLVMCreateTargetMachine(target, triple.get(), cpus[static_cast<std::size_t>(isa)], features,
                                       LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall),
               LLVMDisposeTargetMachine);
}

}  // namespace

MachineCode::MachineCode(const Assembler& assembler) {
  const auto machine = machine_for(assembler.isa);
  LLVMModuleRef module = assembler.module;
  LLVMSetTarget(module, owned(LLVMGetTargetMachineTriple(machine.get()), LLVMDisposeMessage).get());
  LLVMSetModuleDataLayout(module,
                          owned(LLVMCreateTargetDataLayout(machine.get()), LLVMDisposeTargetData).get());
  require([&](char** message) { return LLVMVerifyModule(module, LLVMReturnStatusAction, message); });
  // The graph has done the optimising, so these only tidy up.
  require(LLVMRunPasses(module, "function(simplifycfg,mem2reg,instsimplify,adce,simplifycfg)", machine.get(),
                        owned(LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions).get()));
  LLVMMemoryBufferRef object = nullptr;
  require([&](char** message) {
    return LLVMTargetMachineEmitToMemoryBuffer(machine.get(), module, LLVMObjectFile, message, &object);
  });

  const auto object_file = owned(object, LLVMDisposeMemoryBuffer);
  function_ =
      load_function({LLVMGetBufferStart(object), LLVMGetBufferSize(object)}, Assembler::function_name);
}

}  // namespace octaray::glsl
