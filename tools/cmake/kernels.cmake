# Compiles the kernels once for each instruction set.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(all_isas sse42 avx2 avx512)
else()
  set(all_isas neon)
endif()
if(OCTARAY_FOR_LINT)
  list(POP_BACK all_isas best_isa)
  set(all_isas ${best_isa})
endif()
set(OCTARAY_ISAS all CACHE STRING "The instruction sets to build, with the best last, or all; one builds fastest")
if(OCTARAY_ISAS STREQUAL all)
  set(OCTARAY_ISAS ${all_isas})
endif()

# src/session/isa.cpp asks the CPU for exactly these.
set(OCTARAY_FLAGS_sse42 -msse4.2 -mpopcnt)
set(OCTARAY_FLAGS_avx2 ${OCTARAY_FLAGS_sse42} -mavx2 -mfma -mbmi -mbmi2 -mtune=haswell)
set(OCTARAY_FLAGS_avx512 ${OCTARAY_FLAGS_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
set(OCTARAY_FLAGS_neon "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT OCTARAY_FOR_LINT)
  # GCC would copy structs 16 bytes at a time, and loading a packet that was stored in parts stalls.
  list(APPEND OCTARAY_FLAGS_avx2 -mmove-max=256)
  list(APPEND OCTARAY_FLAGS_avx512 -mmove-max=512)
endif()

# An object library for one instruction set, in which the macro OCTARAY_ENTRY is `entry`.
function(octaray_add_kernels target isa entry)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE xsimd)
  target_compile_definitions(${target} PRIVATE OCTARAY_ENTRY=${entry})
  target_compile_options(${target} PRIVATE ${OCTARAY_FLAGS_${isa}} -ffp-contract=fast -fno-lto)
  if(OCTARAY_SANITIZE)
    # Tracking the scope of every temporary packet keeps it in memory, which makes the kernels 30 times as slow.
    target_compile_options(${target} PRIVATE -O1 -fno-sanitize-address-use-after-scope)
    # Clang's usual list of globals relies on one symbol for the whole program, which sealing would hide.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize-address-globals-dead-stripping>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT OCTARAY_FOR_LINT)
    # By default it stops inlining once a group of files has grown by 40%.
    target_compile_options(${target} PRIVATE --param=inline-unit-growth=400)
    # GCC's own AVX-512 headers read undefined registers on purpose.
    target_compile_options(${target} PRIVATE -fno-gnu-unique -Wno-psabi -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
endfunction()

# With Clang, CMake may find LLD, which cannot dissolve section groups.
set(OCTARAY_GNU_LD ${CMAKE_LINKER})
if(CMAKE_LINKER MATCHES "lld")
  set(OCTARAY_GNU_LD ld.bfd)
endif()

# Links object libraries into one object file whose only global symbol is `entry`, and names the file in
# `result`. Otherwise the linker could keep, say, the AVX-512 copy of std::max for the whole program.
function(octaray_seal result entry)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${entry}.o)
  set(objects "")
  foreach(target IN LISTS ARGN)
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
  endforeach()
  add_custom_command(
    OUTPUT ${file}
    COMMAND ${OCTARAY_GNU_LD} -r --force-group-allocation -o ${file} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=${entry} ${file}
    DEPENDS ${ARGN} ${objects}
    # Or the program could not be compiled until all of the library is.
    DEPENDS_EXPLICIT_ONLY
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${result} ${file} PARENT_SCOPE)
endfunction()
