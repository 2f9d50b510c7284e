# tandem_locate_probe(INTEROP PROBE)
#
# Compiles the path of the target PROBE into every executable that links the target INTEROP, so that a
# program finds tandem-probe wherever Tandem was built or installed.
function(tandem_locate_probe interop probe)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/generated/tandem_probe_path_$<CONFIG>.cpp")
  # Windows has no weak symbols, so there the library looks the name up among the program's exports.
  set(export "$<$<PLATFORM_ID:Windows>:__declspec(dllexport) >")
  file(GENERATE OUTPUT "${source}"
    CONTENT "extern \"C\" ${export}const char tandem_probe_path[] = R\"path($<TARGET_FILE:${probe}>)path\";\n")
  # The probe itself is left out: programs wait for it to be built, and Ninja would see a cycle.
  set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
  set(is_probe "$<STREQUAL:$<TARGET_PROPERTY:NAME>,${probe}>")
  set_property(TARGET ${interop} APPEND PROPERTY INTERFACE_SOURCES
    "$<BUILD_INTERFACE:$<$<AND:${is_program},$<NOT:${is_probe}>>:${source}>>")
endfunction()
