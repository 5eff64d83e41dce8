# The package `octaray`, which is put together in python/ of the build folder.

set(Python_EXECUTABLE ${OCTARAY_PYTHON})
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/octaray)
Python_add_library(octaray_python MODULE WITH_SOABI job.cpp module.cpp values.cpp)
set_target_properties(octaray_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden)
octaray_compile_in_groups(octaray_python cpp)
target_compile_options(octaray_python PRIVATE -O1)
target_compile_definitions(octaray_python PRIVATE OCTARAY_VERSION="${PROJECT_VERSION}")
target_include_directories(octaray_python PRIVATE ..)
target_link_libraries(octaray_python PRIVATE octaray pybind11::headers)

file(GLOB package_files CONFIGURE_DEPENDS octaray/*.py octaray/*.pyi octaray/py.typed)
add_custom_command(
  OUTPUT ${package}/keys.py
  COMMAND ${CMAKE_COMMAND} -E copy ${package_files} ${package}
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_keys.py ${package}
  DEPENDS octaray_python write_keys.py ${package_files}
  VERBATIM)
add_custom_target(octaray_python_package ALL DEPENDS ${package}/keys.py)

# Debian's Python looks here under both /usr and /usr/local.
cmake_path(GET Python_SITEARCH FILENAME site_name)
set(destination lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/${site_name}/octaray)
file(RELATIVE_PATH to_library /${destination} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(octaray_python PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS octaray_python DESTINATION ${destination})
install(FILES ${package_files} ${package}/keys.py DESTINATION ${destination})
