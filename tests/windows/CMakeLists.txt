# What only Windows has. The other suites run there too, but for the skips in support/windows/.
if(NOT WIN32)
  return()
endif()

find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(windows-child child_windows.cpp)
target_link_libraries(windows-child PRIVATE tandem::engine)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
tandem_add_test(windows ${sources} ../engine/desktop_windows.cpp)
target_include_directories(test-windows PRIVATE ../engine "${PROJECT_SOURCE_DIR}/compute/src")
target_link_libraries(test-windows PRIVATE tandem::engine tandem_test_driver_control TIFF::TIFF ZLIB::ZLIB)
add_dependencies(test-windows windows-child tandem-probe tandem-view)
