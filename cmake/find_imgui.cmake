# Defines imgui::imgui. Debian describes Dear ImGui to pkg-config; conda-forge and vcpkg, to CMake.
if(NOT TARGET imgui::imgui)
  find_package(imgui CONFIG QUIET)
endif()
if(NOT TARGET imgui::imgui)
  pkg_check_modules(imgui REQUIRED QUIET IMPORTED_TARGET imgui)
  add_library(imgui::imgui INTERFACE IMPORTED)
  target_link_libraries(imgui::imgui INTERFACE PkgConfig::imgui)
endif()
