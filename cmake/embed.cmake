# tandem_embed(TARGET FUNCTION ns::name [BASE DIR] FILES FILE...)
#
# Compiles files into TARGET and defines `std::span<const tandem::EmbeddedFile> ns::name()`, which the
# target declares itself. Each FILE is relative to BASE (by default the current source folder), and that
# relative path is its name.
function(tandem_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION;BASE" FILES)
  if(NOT arg_BASE)
    set(arg_BASE "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_BASE NORMALIZE)
  string(MAKE_C_IDENTIFIER "${target}_${arg_FUNCTION}" stem)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/generated/${stem}.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_files.cmake")
  list(TRANSFORM arg_FILES PREPEND "${arg_BASE}/" OUTPUT_VARIABLE inputs)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${arg_FUNCTION}" "-DBASE=${arg_BASE}" "-DFILES=${arg_FILES}"
      "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${inputs} "${script}"
    COMMENT "Embedding files in ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -w)
endfunction()
