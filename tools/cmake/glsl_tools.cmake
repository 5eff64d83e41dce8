# glslang and LLVM, as the target octaray_glsl_tools. Their own CMake files need their programs to be installed,
# and LLVM's needs a C compiler.

add_library(octaray_glsl_tools INTERFACE IMPORTED)

find_program(LLVM_CONFIG llvm-config REQUIRED)
foreach(query includedir libfiles)
  execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${LLVM_CONFIG} --link-shared --${query}
    OUTPUT_VARIABLE llvm_${query} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_path(GLSLANG_INCLUDE glslang/SPIRV/GlslangToSpv.h REQUIRED)
find_path(SPIRV_INCLUDE spirv/unified1/spirv.hpp REQUIRED)
target_include_directories(octaray_glsl_tools INTERFACE ${llvm_includedir} ${GLSLANG_INCLUDE} ${SPIRV_INCLUDE})
target_compile_definitions(octaray_glsl_tools INTERFACE SPV_ENABLE_UTILITY_CODE)

# Which of these exist depends on the version, and on whether it is linked statically.
find_library(GLSLANG_glslang glslang REQUIRED)
foreach(name SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent
    glslang-default-resource-limits SPIRV-Tools-opt SPIRV-Tools)
  find_library(GLSLANG_${name} ${name})
  if(GLSLANG_${name})
    target_link_libraries(octaray_glsl_tools INTERFACE ${GLSLANG_${name}})
  endif()
endforeach()
target_link_libraries(octaray_glsl_tools INTERFACE ${llvm_libfiles})
