find_package(OpenCL REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

# The layer lies beside the test programs, so that they can be copied to another machine together.
add_library(tandem_test_driver MODULE
  src/commands.cpp
  src/device.cpp
  src/external_memory.cpp
  src/layer.cpp
  src/memory.cpp
  src/objects.cpp
  src/sharing.cpp)
set_target_properties(tandem_test_driver PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_include_directories(tandem_test_driver PRIVATE include ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(tandem_test_driver PRIVATE CL_TARGET_OPENCL_VERSION=300 GL_GLEXT_PROTOTYPES)
target_compile_options(tandem_test_driver PRIVATE -Wno-ignored-attributes)
target_link_libraries(tandem_test_driver PRIVATE tandem::core OpenGL::OpenGL ${CMAKE_DL_LIBS})

# What a suite links to get <support/test_driver.hpp>.
add_library(tandem_test_driver_control STATIC src/control.cpp)
target_include_directories(tandem_test_driver_control PUBLIC include)
target_compile_definitions(tandem_test_driver_control PRIVATE
  CL_TARGET_OPENCL_VERSION=120 "TANDEM_LAYER_FILE=\"$<TARGET_FILE_NAME:tandem_test_driver>\"")
target_link_libraries(tandem_test_driver_control PUBLIC tandem::core PRIVATE fmt::fmt GTest::gtest OpenCL::OpenCL)
add_dependencies(tandem_test_driver_control tandem_test_driver)
