# Most of the time that a file takes to compile goes into its headers, so files are compiled in groups.

# octaray_compile_in_groups(TARGET PATTERN...): each source joins the group of the first pattern that it matches.
function(octaray_compile_in_groups target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${OCTARAY_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(pattern IN LISTS ARGN)
    set(members ${sources})
    list(FILTER members INCLUDE REGEX ${pattern})
    list(FILTER sources EXCLUDE REGEX ${pattern})
    string(MAKE_C_IDENTIFIER ${pattern} group)
    set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
