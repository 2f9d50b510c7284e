find_package(CLI11 REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(sdl2 IMPORTED_TARGET sdl2)
if(NOT sdl2_FOUND)
  message(STATUS "SDL2 was not found, so the sample embed is left out")
  return()
endif()

tandem_add_program(embed flags.cpp main.cpp renderer.cpp screenshot_linux.cpp screenshot_windows.cpp
  views.cpp window.cpp)
target_link_libraries(tandem-embed PRIVATE tandem::engine tandem::glad PkgConfig::sdl2 PNG::PNG CLI11::CLI11)
# CLI11 is slow to optimise.
set_source_files_properties(flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${tandem_unoptimised})
tandem_embed(tandem-embed FUNCTION embed::files FILES attractor.cl glow.frag glow.vert tone.frag tone.vert)
add_dependencies(tandem-embed tandem-probe)
