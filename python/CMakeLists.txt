# The package `tandem`. The build folder has it in python/tandem, ready for PYTHONPATH, and pip installs it.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3 CONFIG REQUIRED)

# With its back end in a package of its own, nanobind keeps to the stable ABI, so one wheel serves every Python.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(tandem_python ${sources} BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend
  STABLE_ABI_VERSION 3.11 NB_SUPPRESS_WARNINGS)
set(package "${CMAKE_CURRENT_BINARY_DIR}/tandem")
set_target_properties(tandem_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}"
  UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(tandem_python PRIVATE tandem_viewer)
target_compile_definitions(tandem_python PRIVATE "TANDEM_VERSION=\"${PROJECT_VERSION}\"")
# Other modules in the process have their own copies of Dear ImGui, glad and the like.
target_link_options(tandem_python PRIVATE LINKER:--exclude-libs,ALL)
tandem_strict_warnings(tandem_python)

nanobind_add_stub(tandem_python_stub MODULE _native OUTPUT "${package}/_native.pyi" PYTHON_PATH "${package}"
  DEPENDS tandem_python)

set(programs tandem-probe tandem-self-test tandem-view)
add_dependencies(tandem_python ${programs})
file(GLOB modules CONFIGURE_DEPENDS tandem/*.py tandem/py.typed)
list(TRANSFORM programs PREPEND "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/" OUTPUT_VARIABLE program_files)
file(MAKE_DIRECTORY "${package}")
foreach(path IN LISTS modules program_files)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK "${path}" "${package}/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  include(wheel.cmake)
endif()
