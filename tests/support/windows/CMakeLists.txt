# What lets the suites, which are written for Linux, build with MinGW and run on Windows.

# On Windows GoogleTest has a poorer kind of regular expression, unless it is built with include/regex.h.
set(TANDEM_GOOGLETEST /usr/src/googletest CACHE PATH "The sources of GoogleTest (Debian: googletest)")
set(INSTALL_GTEST OFF)
add_subdirectory("${TANDEM_GOOGLETEST}" googletest EXCLUDE_FROM_ALL)
foreach(library gtest gtest_main gmock)
  target_compile_definitions(${library} PUBLIC GTEST_HAS_POSIX_RE=1)
  target_include_directories(${library} SYSTEM PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/include")
endforeach()

add_library(tandem_test_regex STATIC regex_windows.cpp)
target_include_directories(tandem_test_regex PRIVATE include)
target_link_libraries(gtest PRIVATE tandem_test_regex)

# These are objects, because nothing refers to the list of skips.
add_library(tandem_test_windows OBJECT posix_windows.cpp skips_windows.cpp system_windows.cpp)
set_target_properties(tandem_test_windows PROPERTIES UNITY_BUILD OFF)
target_link_libraries(tandem_test_windows PRIVATE tandem::core GTest::gtest)

target_sources(tandem_test_support INTERFACE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:tandem_test_windows>>")
target_include_directories(tandem_test_support BEFORE INTERFACE override)
target_compile_options(tandem_test_support INTERFACE "SHELL:-include support/posix.hpp")
