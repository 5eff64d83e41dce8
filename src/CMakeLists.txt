add_library(octaray_objects OBJECT
  glsl/arithmetic.cpp
  glsl/assembler.cpp
  glsl/channel.cpp
  glsl/emitter.cpp
  glsl/entry.cpp
  glsl/expressions.cpp
  glsl/flow.cpp
  glsl/front_end.cpp
  glsl/functions.cpp
  glsl/graph.cpp
  glsl/inliner.cpp
  glsl/loaded_code.cpp
  glsl/machine_code.cpp
  glsl/macros.cpp
  glsl/operation.cpp
  glsl/operators.cpp
  glsl/plan.cpp
  glsl/routine.cpp
  glsl/source.cpp
  glsl/spirv.cpp
  glsl/storage.cpp
  glsl/uniforms.cpp
  glsl/values.cpp
  glsl/word_lines.cpp
  glsl/zeroed_locals.cpp
  image/color_encoding.cpp
  image/icc_profile.cpp
  image/linear_image.cpp
  image/mipmap.cpp
  import/exr_layouts.cpp
  import/image_layers.cpp
  import/image_reader.cpp
  import/image_source.cpp
  import/input_file.cpp
  import/ply.cpp
  import/ply_colors.cpp
  import/ply_header.cpp
  import/ply_rows.cpp
  import/stated_encoding.cpp
  math/affine.cpp
  math/digest.cpp
  output/checkpoint.cpp
  output/color.cpp
  output/display_encoding.cpp
  output/exr_encoding.cpp
  output/exr_header.cpp
  output/file_sink.cpp
  output/image_file.cpp
  output/merge.cpp
  output/protected_inputs.cpp
  output/recipe.cpp
  output/render_to_files.cpp
  output/safe_file.cpp
  output/seal.cpp
  output/tile_log.cpp
  parallel/bands.cpp
  parallel/cpu_quota.cpp
  parallel/parallel.cpp
  quadric/bvh.cpp
  quadric/forms.cpp
  quadric/quadric_set.cpp
  quadric/split.cpp
  render/cryptomatte.cpp
  render/isa.cpp
  render/memory_sink.cpp
  render/pass_plan.cpp
  render/render.cpp
  render/scheduler.cpp
  render/stage.cpp
  render/view.cpp
  scene/assets.cpp
  scene/document.cpp
  scene/keyframes.cpp
  scene/reader.cpp
  scene/reference.cpp
  scene/scalars.cpp
  scene/scene.cpp
  scene/schema.cpp
  scene/validate.cpp
  scene/wanted_images.cpp
  scene/writer.cpp
  sdf/chains.cpp
  sdf/compile.cpp
  sdf/extent.cpp
  sdf/glsl_field.cpp
  sdf/lower.cpp
  sdf/program.cpp
  shading/environment.cpp
  shading/light_table.cpp
  shading/material_table.cpp
  text/plain_text.cpp
  text/suggest.cpp)
target_include_directories(octaray_objects PRIVATE . ${PROJECT_SOURCE_DIR}/include)
set(dependencies fmt::fmt Imath::Imath PkgConfig::OpenImageIO PkgConfig::YamlCpp TBB::tbb PkgConfig::OpenColorIO
  PkgConfig::Zstd PkgConfig::Lcms OpenEXR::OpenEXR ZLIB::ZLIB nlohmann_json::nlohmann_json octaray_glsl_tools ${CMAKE_DL_LIBS})
set_source_files_properties(output/exr_header.cpp PROPERTIES COMPILE_DEFINITIONS OCTARAY_VERSION="${PROJECT_VERSION}")
# Or the compiler would not vectorise a clamp.
set_source_files_properties(output/display_encoding.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# glslang is built without it, and LLVM may be.
set_source_files_properties(glsl/front_end.cpp glsl/loaded_code.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)

if(OpenImageDenoise_FOUND)
  target_sources(octaray_objects PRIVATE render/denoiser.cpp)
  list(APPEND dependencies OpenImageDenoise)
else()
  target_sources(octaray_objects PRIVATE render/no_denoiser.cpp)
endif()
target_link_libraries(octaray_objects PRIVATE ${dependencies})

set(kernel_sources
  quadric/tracer.cpp
  render/camera.cpp
  render/film.cpp
  render/image_shader.cpp
  render/mattes.cpp
  render/pass_recorder.cpp
  render/pass_sums.cpp
  render/path_shader.cpp
  render/phong_shader.cpp
  render/preview_shader.cpp
  render/ray_sorter.cpp
  render/shadow_catcher.cpp
  render/tile_worker.cpp
  render/world.cpp
  sdf/cell_draft.cpp
  sdf/cell_tree.cpp
  sdf/cone_marcher.cpp
  sdf/evaluator.cpp
  sdf/painter.cpp
  sdf/pruner.cpp
  sdf/stepper.cpp
  sdf/stream_marcher.cpp
  sdf/tape.cpp
  shading/albedo_tables.cpp
  shading/bsdf.cpp
  shading/lights.cpp
  shading/look_up.cpp
  shading/textures.cpp)
foreach(isa IN LISTS OCTARAY_ISAS)
  octaray_add_kernels(kernels_${isa} ${isa} octaray_kernels_${isa} ${kernel_sources})
  # One file for each folder: xsimd is parsed once, and small functions are inlined across files.
  set_target_properties(kernels_${isa} PROPERTIES UNITY_BUILD "${OCTARAY_UNITY}" UNITY_BUILD_MODE GROUP)
  octaray_seal(sealed octaray_kernels_${isa} kernels_${isa})
  list(APPEND sealed_kernels ${sealed})
  string(APPEND built_isas "ISA(${isa})")
endforeach()
set_source_files_properties(render/isa.cpp PROPERTIES COMPILE_DEFINITIONS "OCTARAY_BUILT_ISAS=${built_isas}")
foreach(source IN LISTS kernel_sources)
  get_filename_component(folder ${source} DIRECTORY)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# Other projects get a shared library, and so need none of its dependencies' headers. The program is linked
# statically, so that it is one file to copy to a farm.
add_library(octaray_static STATIC $<TARGET_OBJECTS:octaray_objects> ${sealed_kernels})
add_library(octaray SHARED $<TARGET_OBJECTS:octaray_objects> ${sealed_kernels})
add_library(octaray::octaray ALIAS octaray)
add_dependencies(octaray octaray_static)  # Or Make would seal the kernels for both at once.
foreach(library octaray octaray_static)
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${dependencies})
endforeach()
if(OpenImageDenoise_FOUND)
  # One from conda-forge needs the newer C++ library that lies beside it.
  get_target_property(denoiser_file OpenImageDenoise LOCATION)
  cmake_path(GET denoiser_file PARENT_PATH denoiser_folder)
  target_link_options(octaray INTERFACE -L${denoiser_folder} LINKER:-rpath,${denoiser_folder})
  set(CMAKE_INSTALL_RPATH ${denoiser_folder})
  set_target_properties(octaray PROPERTIES INSTALL_RPATH ${denoiser_folder})
endif()
target_link_options(octaray PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(octaray PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(PROJECT_IS_TOP_LEVEL)
  find_package(CLI11 CONFIG REQUIRED)
  add_executable(octaray_cli cli/arguments.cpp cli/bench.cpp cli/interrupt.cpp cli/main.cpp cli/progress_bar.cpp
    cli/suite.cpp cli/watch.cpp cli/write_files.cpp)
  set_target_properties(octaray_cli PROPERTIES OUTPUT_NAME octaray)
  target_include_directories(octaray_cli PRIVATE .)
  target_compile_definitions(octaray_cli PRIVATE OCTARAY_VERSION="${PROJECT_VERSION}")
  target_link_libraries(octaray_cli PRIVATE octaray_static CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
endif()
