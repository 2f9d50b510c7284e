find_package(glfw3 3.3 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(engine ${sources})
# An object file for Windows has no room for the names of all the suite's sections.
if(WIN32)
  set_target_properties(test-engine PROPERTIES UNITY_BUILD_BATCH_SIZE 11)
else()
  set_target_properties(test-engine PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endif()
target_include_directories(test-engine PRIVATE "${PROJECT_SOURCE_DIR}/engine/src" "${PROJECT_SOURCE_DIR}")
target_link_libraries(test-engine PRIVATE tandem::engine tandem_test_driver_control glfw nlohmann_json::nlohmann_json)
target_compile_definitions(test-engine PRIVATE GLFW_INCLUDE_NONE
  "TANDEM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "TANDEM_BINARY_DIR=\"${PROJECT_BINARY_DIR}\""
  TANDEM_INSTALLS=$<BOOL:${TANDEM_INSTALL}>
  "TANDEM_CMAKE=\"${CMAKE_COMMAND}\"" "TANDEM_CXX=\"${CMAKE_CXX_COMPILER}\"" "TANDEM_CXX_FLAGS=\"${CMAKE_CXX_FLAGS}\"")
add_dependencies(test-engine stand-in-encoder tandem_cluster tandem-probe tandem-self-test tandem-points tandem-view tandem-volume)
if(TANDEM_BUILD_SAMPLES)
  add_dependencies(test-engine tandem-bench tandem-hello tandem-isosurface tandem-waves)
endif()
