find_package(Boost CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
include("${PROJECT_SOURCE_DIR}/cmake/find_imgui.cmake")
find_path(TANDEM_TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED DOC "The headers of toml++ (Debian: libtomlplusplus-dev)")
find_file(TANDEM_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font to compile in (Debian: fonts-dejavu-core)"
  PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/dejavu share/fonts/TTF
    share/fonts/truetype fonts)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
tandem_add_module(engine ${sources})
# Larger units parse the headers fewer times. Units of this size take about as long as the longest of io.
set_target_properties(tandem_engine PROPERTIES UNITY_BUILD_BATCH_SIZE 42)
# Programs get ImGui and the GL loader too, for widgets and GL calls of their own.
target_link_libraries(tandem_engine
  PUBLIC tandem::interop tandem::io tandem::glad glm::glm imgui::imgui
  PRIVATE Boost::headers glfw PkgConfig::xxhash $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(tandem_engine SYSTEM PRIVATE "${TANDEM_TOMLPLUSPLUS_INCLUDE_DIR}")
# The host includes the types.h files of shaders/.
target_include_directories(tandem_engine PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(tandem_engine PRIVATE GLFW_INCLUDE_NONE)

# These run once, and their libraries are slow to optimise.
set_source_files_properties(src/app/command_line.cpp src/app/settings.cpp src/app/toml_document.cpp src/output/report.cpp
  src/output/checkpoint_file.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${tandem_unoptimised})
if(TANDEM_SANITIZE)
  # toml++ casts a number's logarithm, which may be negative, to guess whether an array fits on one line.
  set_property(SOURCE src/app/toml_document.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=float-cast-overflow)
endif()
set_source_files_properties(src/util/no_shipped_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/shaders" "${PROJECT_SOURCE_DIR}/shaders/*.cl"
  "${PROJECT_SOURCE_DIR}/shaders/*.glsl" "${PROJECT_SOURCE_DIR}/shaders/*.h")
tandem_embed(tandem_engine FUNCTION tandem::engine::shader_files BASE ../shaders FILES ${shaders})
cmake_path(GET TANDEM_FONT PARENT_PATH font_folder)
cmake_path(GET TANDEM_FONT FILENAME font_name)
tandem_embed(tandem_engine FUNCTION tandem::engine::font_files BASE "${font_folder}" FILES "${font_name}")

# A project that includes Tandem may build its own program alone, and should still get the probe.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_dependencies(tandem_engine tandem-probe)
endif()

include(../cmake/ship.cmake)
