find_package(GTest CONFIG REQUIRED)

# The one that has the system's packages, or the conda environment's.
find_program(OCTARAY_PYTHON python3 PATHS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES bin NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

add_executable(octaray_tests
  cli/authoring_test.cpp
  cli/cli_test.cpp
  cli/slurm_test.cpp
  glsl/control_flow_test.cpp
  glsl/functions_test.cpp
  glsl/refusals_test.cpp
  glsl/shader_test.cpp
  glsl/shape_test.cpp
  import/image_test.cpp
  import/ply_test.cpp
  output/checkpoint_test.cpp
  output/color_test.cpp
  output/files_test.cpp
  output/passes_test.cpp
  output/sequences_test.cpp
  output/shards_test.cpp
  parallel/parallel_test.cpp
  quadric/quadric_test.cpp
  render/camera_test.cpp
  render/denoiser_test.cpp
  render/determinism_test.cpp
  render/light_test.cpp
  render/pictures_test.cpp
  render/plates_test.cpp
  render/sink_test.cpp
  scene/as_saved_test.cpp
  scene/examples_test.cpp
  scene/keyframes_test.cpp
  scene/loader_test.cpp
  scene/references_test.cpp
  sdf/conformance_test.cpp
  sdf/marching_test.cpp
  sdf/pruning_test.cpp
  shading/sampling_test.cpp
  shading/texture_test.cpp
  simd/simd_test.cpp
  support/files.cpp
  support/scenes.cpp)
target_include_directories(octaray_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(octaray_tests PRIVATE octaray_static fmt::fmt nlohmann_json::nlohmann_json PkgConfig::OpenImageIO
  OpenEXR::OpenEXR TBB::tbb GTest::gmock GTest::gtest_main)
# Tests spend their time in the library, and compile far faster like this.
target_compile_options(octaray_tests PRIVATE -O1)
if(OCTARAY_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Sanitizers bring false alarms in <regex>.
  target_compile_options(octaray_tests PRIVATE -Wno-maybe-uninitialized)
endif()
set_target_properties(octaray_tests PROPERTIES UNITY_BUILD "${OCTARAY_UNITY}" UNITY_BUILD_BATCH_SIZE 6)
string(REGEX REPLACE ",.*" "" first_sanitizer "${OCTARAY_SANITIZE}")
target_compile_definitions(octaray_tests PRIVATE
  OCTARAY_PROGRAM="$<TARGET_FILE:octaray_cli>"
  OCTARAY_PYTHON="${OCTARAY_PYTHON}"
  OCTARAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  OCTARAY_HAS_DENOISER=$<BOOL:${OpenImageDenoise_FOUND}>
  OCTARAY_SANITIZED=$<BOOL:${first_sanitizer}>)
add_dependencies(octaray_tests octaray_cli)
add_test(NAME octaray_tests COMMAND octaray_tests)

# The tests reach inside each instruction set's kernels through a probe that is sealed in with them.
set(built_isas "")
foreach(isa IN LISTS OCTARAY_ISAS)
  octaray_add_kernels(probe_${isa} ${isa} octaray_probe_${isa} support/probe.cpp)
  target_include_directories(probe_${isa} PRIVATE .)
  octaray_seal(sealed octaray_probe_${isa} probe_${isa} kernels_${isa})
  target_sources(octaray_tests PRIVATE ${sealed})
  string(APPEND built_isas "ISA(${isa})")
endforeach()
target_compile_definitions(octaray_tests PRIVATE "OCTARAY_BUILT_ISAS=${built_isas}")
