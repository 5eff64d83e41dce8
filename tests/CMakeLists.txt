find_package(GTest CONFIG REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(octaray_tests ${test_sources} support/files.cpp support/meshes.cpp support/scenes.cpp)
target_include_directories(octaray_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(octaray_tests PRIVATE octaray_static fmt::fmt nlohmann_json::nlohmann_json PkgConfig::OpenImageIO
  ${DRACO_LIBRARY} OpenEXR::OpenEXR TBB::tbb GTest::gmock GTest::gtest_main)
# Tests spend their time in the library, and compile far faster like this.
target_compile_options(octaray_tests PRIVATE -Og)
if(OCTARAY_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Sanitizers bring false alarms in <regex>.
  target_compile_options(octaray_tests PRIVATE -Wno-maybe-uninitialized)
endif()
set_target_properties(octaray_tests PROPERTIES UNITY_BUILD "${OCTARAY_UNITY}" UNITY_BUILD_BATCH_SIZE 10)
string(REGEX REPLACE ",.*" "" first_sanitizer "${OCTARAY_SANITIZE}")
target_compile_definitions(octaray_tests PRIVATE
  OCTARAY_PROGRAM="$<TARGET_FILE:octaray_cli>"
  OCTARAY_PYTHON="${OCTARAY_PYTHON}"
  OCTARAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  OCTARAY_HAS_DENOISER=$<BOOL:${OpenImageDenoise_FOUND}>
  OCTARAY_SANITIZED=$<BOOL:${first_sanitizer}>)
add_dependencies(octaray_tests octaray_cli)
add_test(NAME octaray_tests COMMAND octaray_tests)
if(OCTARAY_PYTHON_MODULE)
  add_test(NAME python COMMAND ${OCTARAY_PYTHON} -B -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR}/python *_test.py)
  set_tests_properties(python PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OCTARAY=$<TARGET_FILE:octaray_cli>")
endif()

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
