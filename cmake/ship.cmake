# tandem_ship(TARGET FILE...)
#
# Compiles a program's kernels and shaders, with their includes, into it, so that a copy of the executable runs
# anywhere. Each FILE is relative to the current source folder, and App::program and App::shader find it by that
# name. In the build folder each is also linked beside the executable, so saving the source reloads it.
function(tandem_ship target)
  tandem_embed(${target} FUNCTION tandem::shipped_files FILES ${ARGN})
  foreach(file IN LISTS ARGN)
    add_custom_command(TARGET ${target} POST_BUILD
      COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${file}"
        "-DLINK=$<TARGET_FILE_DIR:${target}>/${file}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link_file.cmake"
      VERBATIM)
  endforeach()
endfunction()
