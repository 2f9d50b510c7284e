file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(compute ${sources})
set_target_properties(test-compute PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
# The planner and the governor are pure, and are tested directly.
target_include_directories(test-compute PRIVATE "${PROJECT_SOURCE_DIR}/compute/src")
target_link_libraries(test-compute PRIVATE tandem::compute tandem_test_driver_control)
tandem_embed(test-compute FUNCTION tandem::test::compute_kernels BASE kernels FILES basics.cl arguments.cl)
