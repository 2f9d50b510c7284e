# The Python package, as the build folder has it. Each file is one test.
if(NOT TANDEM_BUILD_PYTHON)
  return()
endif()
find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(path IN LISTS files)
  cmake_path(GET path STEM name)
  add_test(NAME python.${name} COMMAND "${Python_EXECUTABLE}" -m pytest --quiet "${path}")
  set_tests_properties(python.${name} PROPERTIES TIMEOUT ${TANDEM_TEST_TIMEOUT} ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/test-cache/python;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endforeach()
