add_executable(start-bridge programs/start_bridge.cpp)
target_link_libraries(start-bridge PRIVATE tandem::interop)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(interop ${sources})
set_target_properties(test-interop PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(test-interop PRIVATE "${PROJECT_SOURCE_DIR}/interop/src")
target_link_libraries(test-interop PRIVATE tandem_probe_context tandem::glad tandem_test_driver_control)
add_dependencies(test-interop start-bridge tandem-probe)
