# tandem-view in a real window, worked by xdotool.
find_package(glfw3 3.3 REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(view ${sources} ../engine/desktop_linux.cpp ../engine/desktop_windows.cpp)
set_target_properties(test-view PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# Xlib's macros take common words.
set_source_files_properties(drag_source_linux.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test-view PRIVATE ../engine "${PROJECT_SOURCE_DIR}/engine/src" "${PROJECT_SOURCE_DIR}")
target_link_libraries(test-view PRIVATE tandem_viewer glfw ZLIB::ZLIB)
if(NOT WIN32)
  find_package(X11 REQUIRED)
  target_link_libraries(test-view PRIVATE X11::X11)
endif()
target_compile_definitions(test-view PRIVATE GLFW_INCLUDE_NONE "TANDEM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
add_dependencies(test-view tandem-probe tandem-view)
