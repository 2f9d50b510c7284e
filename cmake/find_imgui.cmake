# Defines imgui::imgui. Debian describes Dear ImGui to pkg-config; conda-forge and vcpkg, to CMake.
if(NOT TARGET imgui::imgui)
  find_package(imgui CONFIG QUIET)
endif()
if(NOT TARGET imgui::imgui)
  pkg_check_modules(imgui REQUIRED QUIET IMPORTED_TARGET imgui)
  # An alias is exported as what it stands for, which leaves the name imgui::imgui to the user's project.
  add_library(imgui::imgui ALIAS PkgConfig::imgui)
  set_property(GLOBAL PROPERTY TANDEM_IMGUI_ROUTE pkg-config)
endif()
