find_package(OpenCL REQUIRED)

# The layer lies beside the test programs, so that they can be copied to another machine together.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/control\\.cpp$")
tandem_keep_own_sources(sources)
add_library(tandem_test_driver MODULE ${sources})
set_target_properties(tandem_test_driver PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_include_directories(tandem_test_driver PRIVATE include ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(tandem_test_driver PRIVATE CL_TARGET_OPENCL_VERSION=300 GL_GLEXT_PROTOTYPES)
target_compile_options(tandem_test_driver PRIVATE -Wno-ignored-attributes)
if(WIN32)
  find_package(OpenGL REQUIRED)
  set_target_properties(tandem_test_driver PROPERTIES PREFIX "" OUTPUT_NAME OpenCL)
  target_link_libraries(tandem_test_driver PRIVATE tandem::core OpenGL::GL -static)
  # The members of the loader's table of calls.
  file(READ "${OpenCL_INCLUDE_DIR}/CL/cl_icd.h" header)
  string(REGEX MATCHALL "[ *]cl[A-Z][A-Za-z0-9]+;" calls "${header}")
  string(REGEX MATCHALL "cl[A-Za-z0-9]+" calls "${calls}")
  list(REMOVE_ITEM calls clGetPlatformIDs)
  list(TRANSFORM calls REPLACE ".+" "OPENCL_CALL(\\0)\n")
  list(JOIN calls "" calls)
  file(CONFIGURE OUTPUT generated/opencl_calls.inc CONTENT "@calls@" @ONLY)
  target_include_directories(tandem_test_driver PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
else()
  find_package(OpenGL REQUIRED COMPONENTS OpenGL)
  target_link_libraries(tandem_test_driver PRIVATE tandem::core OpenGL::OpenGL ${CMAKE_DL_LIBS})
endif()

# What a suite links to get <support/test_driver.hpp>.
set(sources src/control.cpp src/process_linux.cpp src/process_windows.cpp)
tandem_keep_own_sources(sources)
add_library(tandem_test_driver_control STATIC ${sources})
target_include_directories(tandem_test_driver_control PUBLIC include)
target_compile_definitions(tandem_test_driver_control PRIVATE
  CL_TARGET_OPENCL_VERSION=120 "TANDEM_LAYER_FILE=\"$<TARGET_FILE_NAME:tandem_test_driver>\"")
target_link_libraries(tandem_test_driver_control PUBLIC tandem::core
  PRIVATE tandem_test_support OpenCL::OpenCL ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:opengl32>)
add_dependencies(tandem_test_driver_control tandem_test_driver)
