include(GNUInstallDirs)
include(locate_probe.cmake)
if(WIN32)
  find_package(OpenGL REQUIRED)
  set(window_system OpenGL::GL)
else()
  find_package(OpenGL REQUIRED COMPONENTS EGL)
  set(window_system OpenGL::EGL)
endif()
find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(TANDEM_VULKAN_HEADERS vulkan/vulkan_core.h DOC "Needed only for the transport external-memory")
option(TANDEM_WITH_VULKAN "Build the transport external-memory if Vulkan's headers are found" ON)
find_program(TANDEM_GLAD glad REQUIRED DOC "The generator of glad 2 (Debian: python3-glad)")

# tandem::glad: OpenGL 4.5 core, as <glad/gl.h>.
set(glad_folder "${CMAKE_CURRENT_BINARY_DIR}/generated/glad")
set(glad_extensions GL_ATI_meminfo,GL_EXT_memory_object,GL_EXT_memory_object_fd,GL_NVX_gpu_memory_info)
file(MAKE_DIRECTORY "${glad_folder}/include")
add_custom_command(OUTPUT "${glad_folder}/src/gl.c" "${glad_folder}/include/glad/gl.h"
  COMMAND "${CMAKE_COMMAND}" "-DGLAD=${TANDEM_GLAD}" "-DEXTENSIONS=${glad_extensions}" "-DOUTPUT=${glad_folder}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/generate_glad.cmake"
  DEPENDS generate_glad.cmake
  COMMENT "Generating the GL loader"
  VERBATIM)
add_library(tandem_glad STATIC "${glad_folder}/src/gl.c")
add_library(tandem::glad ALIAS tandem_glad)
set_target_properties(tandem_glad PROPERTIES EXPORT_NAME glad UNITY_BUILD OFF
  TANDEM_GENERATED_HEADERS "${glad_folder}/include")
target_compile_options(tandem_glad PRIVATE ${tandem_unoptimised})
target_include_directories(tandem_glad SYSTEM
  PUBLIC "$<BUILD_INTERFACE:${glad_folder}/include>" $<INSTALL_INTERFACE:include/tandem/generated>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/exporter_[a-z]+\\.cpp$")
tandem_add_module(interop ${sources})
# External memory is passed as a file descriptor, which drivers for Windows do not offer.
if(TANDEM_WITH_VULKAN AND TANDEM_VULKAN_HEADERS AND NOT WIN32)
  target_sources(tandem_interop PRIVATE src/transports/exporter_vulkan.cpp)
  target_include_directories(tandem_interop SYSTEM PRIVATE "${TANDEM_VULKAN_HEADERS}")
else()
  target_sources(tandem_interop PRIVATE src/transports/exporter_absent.cpp)
endif()
tandem_embed(tandem_interop FUNCTION tandem::detail::probe_kernels BASE kernels FILES probe.cl)
tandem_embed(tandem_interop FUNCTION tandem::detail::checksum_shaders BASE kernels FILES checksum.comp)
set_target_properties(tandem_interop PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(tandem_interop PUBLIC tandem::compute
  PRIVATE tandem::glad ${window_system} Threads::Threads ${CMAKE_DL_LIBS}
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(tandem_interop PRIVATE EGL_NO_X11
  "TANDEM_INSTALLED_PROBE=\"${CMAKE_INSTALL_FULL_BINDIR}/tandem-probe\"")

# A context with or without a hidden window. The tests and the benchmarks need one too.
add_library(tandem_probe_context STATIC probe/context/probe_context.cpp)
target_include_directories(tandem_probe_context PUBLIC probe/context)
target_link_libraries(tandem_probe_context PUBLIC tandem::interop PRIVATE glfw)
tandem_strict_warnings(tandem_probe_context)

tandem_add_program(probe probe/job.cpp probe/main.cpp probe/survey.cpp)
add_executable(tandem::probe ALIAS tandem-probe)
set_target_properties(tandem-probe PROPERTIES EXPORT_NAME probe)
target_include_directories(tandem-probe PRIVATE src)
target_compile_definitions(tandem-probe PRIVATE "TANDEM_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(tandem-probe PRIVATE tandem_probe_context fmt::fmt CLI11::CLI11)

# CLI11 and nlohmann-json are slow to optimise, and neither is used where speed matters.
set_source_files_properties(probe/main.cpp src/probe/protocol.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${tandem_unoptimised})

# Tandem's own programs lie beside the probe; those of a project that includes it may lie anywhere.
if(NOT PROJECT_IS_TOP_LEVEL)
  tandem_locate_probe(tandem_interop tandem-probe)
endif()
