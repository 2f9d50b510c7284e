find_package(OpenGL REQUIRED COMPONENTS EGL)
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
target_compile_options(tandem_glad PRIVATE -O0)
target_include_directories(tandem_glad SYSTEM
  PUBLIC "$<BUILD_INTERFACE:${glad_folder}/include>" $<INSTALL_INTERFACE:include/tandem/generated>)

tandem_add_module(interop
  src/gl/context.cpp
  src/gl/headless_context.cpp
  src/gl/objects.cpp
  src/gl/program.cpp
  src/gl/window_system_linux.cpp)
target_link_libraries(tandem_interop PUBLIC tandem::compute PRIVATE tandem::glad OpenGL::EGL ${CMAKE_DL_LIBS})
target_compile_definitions(tandem_interop PRIVATE EGL_NO_X11)
