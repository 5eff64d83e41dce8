# Whatever is in a folder called kernels is compiled once for each instruction set.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(kernel_sources ${sources})
list(FILTER kernel_sources INCLUDE REGEX "/kernels/")
set(cli_sources ${sources})
list(FILTER cli_sources INCLUDE REGEX "^(cli|viewer)/")
list(FILTER sources EXCLUDE REGEX "/kernels/|^(cli|python|viewer)/|denoiser")

set(dependencies fmt::fmt Imath::Imath PkgConfig::OpenImageIO PkgConfig::YamlCpp TBB::tbb PkgConfig::OpenColorIO
  PkgConfig::Zstd PkgConfig::Lcms OpenEXR::OpenEXR ZLIB::ZLIB nlohmann_json::nlohmann_json octaray_glsl_tools
  ${OPENVDB_LIBRARY} ${EMBREE_LIBRARY} ${DRACO_LIBRARY} PkgConfig::Drawing ${CMAKE_DL_LIBS})
if(OpenImageDenoise_FOUND)
  list(APPEND sources film/denoiser.cpp)
  list(APPEND dependencies OpenImageDenoise)
else()
  list(APPEND sources film/no_denoiser.cpp)
endif()

foreach(isa IN LISTS OCTARAY_ISAS)
  octaray_add_kernels(kernels_${isa} ${isa} octaray_kernels_${isa} ${kernel_sources})
  octaray_compile_in_groups(kernels_${isa} /double_ ^geometry/ kernels)
  octaray_seal(sealed octaray_kernels_${isa} kernels_${isa})
  list(APPEND objects ${sealed})
  string(APPEND built_isas "ISA(${isa})")
endforeach()

# Code that runs once for each frame, or less, and is mostly templates, compiles several times as fast with less
# optimisation.
set(cold_options -Og)
set(cold_pattern "^(glsl|import/gltf|text)/|^video/(clip|color_tags|encoder|ffmpeg|frames_folder|sequence)|^meshing/glb|^scene/[^m]|^scene/material|^output/(checkpoint|exr_header|merge|protected_inputs|recipe|write_frame)")
set(cold_sources ${sources})
list(FILTER cold_sources INCLUDE REGEX ${cold_pattern})
# These run for each value of a scene.
list(FILTER cold_sources EXCLUDE REGEX "^scene/(document|from_values|scalars)")
list(REMOVE_ITEM sources ${cold_sources})
set(grid_sources ${sources})
list(FILTER grid_sources INCLUDE REGEX ^vdb/)
list(FILTER sources EXCLUDE REGEX ^vdb/)
add_library(octaray_grids OBJECT ${grid_sources})
add_library(octaray_hot OBJECT ${sources})
add_library(octaray_cold OBJECT ${cold_sources})
octaray_compile_in_groups(octaray_hot "^(image|import|output|scene|video)/" "^(meshing|geometry/sdf/glsl)/" cpp)
octaray_compile_in_groups(octaray_cold "^(glsl|import|meshing)/" cpp)
# OpenVDB's headers take long to compile, and its converter longer to optimise.
octaray_compile_in_groups(octaray_grids cpp)
target_compile_options(octaray_grids PRIVATE -O2)
# Or the compiler would not vectorise a clamp.
target_compile_options(octaray_hot PRIVATE -fno-trapping-math)
target_compile_options(octaray_cold PRIVATE ${cold_options})
# glslang is built without it, and LLVM may be.
set_source_files_properties(glsl/front_end.cpp glsl/loaded_code.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
target_compile_definitions(octaray_hot PRIVATE "OCTARAY_BUILT_ISAS=${built_isas}")
# The linker keeps the first copy of an inline function, so the optimised ones come first.
foreach(part octaray_hot octaray_grids octaray_cold)
  target_include_directories(${part} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${part} PRIVATE OCTARAY_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${part} PRIVATE ${dependencies})
  list(APPEND objects $<TARGET_OBJECTS:${part}>)
endforeach()

# Other projects get a shared library, and so need none of its dependencies' headers. The program is linked
# statically, so that it is one file to copy to a farm.
add_library(octaray_static STATIC ${objects})
add_library(octaray SHARED ${objects})
add_library(octaray::octaray ALIAS octaray)
add_dependencies(octaray octaray_static)  # Or Make would seal the kernels for both at once.
foreach(library octaray octaray_static)
  target_compile_features(${library} PUBLIC cxx_std_23)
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
  # Debian's is a library, and conda-forge's a header.
  pkg_check_modules(Http IMPORTED_TARGET cpp-httplib)
  add_executable(octaray_cli ${cli_sources})
  set_target_properties(octaray_cli PROPERTIES OUTPUT_NAME octaray)
  octaray_compile_in_groups(octaray_cli cpp)
  # These two go over every pixel.
  set_source_files_properties(viewer/layers.cpp viewer/smoothing.cpp PROPERTIES COMPILE_OPTIONS -O2)
  target_compile_options(octaray_cli PRIVATE ${cold_options})
  # The page is built in with #embed, which C++ has only from its next standard on.
  set_source_files_properties(viewer/page.cpp PROPERTIES
    COMPILE_OPTIONS $<IF:$<CXX_COMPILER_ID:GNU>,-Wno-c++26-extensions,-Wno-c23-extensions>)
  target_include_directories(octaray_cli PRIVATE .)
  target_compile_definitions(octaray_cli PRIVATE OCTARAY_VERSION="${PROJECT_VERSION}")
  target_link_libraries(octaray_cli PRIVATE octaray_static CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
    $<TARGET_NAME_IF_EXISTS:PkgConfig::Http>)
endif()
if(OCTARAY_PYTHON_MODULE)
  add_subdirectory(python)
endif()
