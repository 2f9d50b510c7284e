find_package(PNG REQUIRED)
include(GoogleTest)

set(TANDEM_TEST_TIMEOUT 300 CACHE STRING "The seconds after which a test counts as hung")

# Tests spend their time in the drivers, so optimising them would only slow the build.
add_compile_options(-O0)

add_library(tandem_test_support INTERFACE)
target_include_directories(tandem_test_support INTERFACE support/include)
target_link_libraries(tandem_test_support INTERFACE tandem::core fmt::fmt PNG::PNG GTest::gmock GTest::gtest_main)
if(WIN32)
  add_subdirectory(support/windows)
else()
  find_package(GTest REQUIRED)
endif()

add_executable(stand-in-encoder support/stand_in_encoder.cpp)
target_compile_features(stand-in-encoder PRIVATE cxx_std_20)

# tandem_add_test(NAME SOURCE...) makes the GoogleTest program test-NAME. CTest runs each of its tests in
# a process of its own, with caches and settings kept inside the build folder.
function(tandem_add_test name)
  set(sources ${ARGN})
  tandem_keep_own_sources(sources)
  add_executable(test-${name} ${sources})
  target_link_libraries(test-${name} PRIVATE tandem_test_support)
  gtest_discover_tests(test-${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES
    PROPERTIES TIMEOUT ${TANDEM_TEST_TIMEOUT}
      ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache"
      ENVIRONMENT_MODIFICATION "XDG_CONFIG_HOME=set:${PROJECT_BINARY_DIR}/test-config")
endfunction()

tandem_add_subdirectories()
