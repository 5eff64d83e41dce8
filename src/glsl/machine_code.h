#pragma once

#include "glsl/emitter.h"
#include "glsl/loaded_code.h"

namespace octaray::glsl {

/// An assembler's function, compiled and loaded for as long as this lives. It depends on the instruction set
/// and not on the CPU, so that shards from different machines agree.
class MachineCode {
 public:
  explicit MachineCode(const Assembler& assembler);

  [[nodiscard]] NativeFunction* function() const {
    return reinterpret_cast<NativeFunction*>(function_.address);
  }

 private:
  LoadedFunction function_;
};

}  // namespace octaray::glsl
