#pragma once

#include <memory>

#include "glsl/emitter.h"

namespace octaray::glsl {

/// An assembler's function, compiled and loaded for as long as this lives. It depends on the instruction set
/// and not on the CPU, so that shards from different machines agree.
class MachineCode {
 public:
  explicit MachineCode(const Assembler& assembler);

  [[nodiscard]] NativeFunction* function() const {
    return reinterpret_cast<NativeFunction*>(function_.get());
  }

 private:
  std::shared_ptr<void> function_;
};

}  // namespace octaray::glsl
