#pragma once

#include <llvm-c/LLJIT.h>

#include <memory>

#include "glsl/emitter.h"

namespace octaray::glsl {

/// An assembler's function, compiled and loaded for as long as this lives. It depends on the instruction set
/// and not on the CPU, so that shards from different machines agree.
class MachineCode {
 public:
  explicit MachineCode(const Assembler& assembler);

  [[nodiscard]] NativeFunction* function() const { return function_; }

 private:
  std::shared_ptr<LLVMOrcOpaqueLLJIT> loader_;
  NativeFunction* function_ = nullptr;
};

}  // namespace octaray::glsl
