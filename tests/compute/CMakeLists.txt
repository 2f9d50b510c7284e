find_package(Boost CONFIG REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(compute ${sources})
set_target_properties(test-compute PROPERTIES UNITY_BUILD_BATCH_SIZE 7)
# The planner and the governor are pure, and are tested directly.
target_include_directories(test-compute PRIVATE "${PROJECT_SOURCE_DIR}/compute/src")
target_link_libraries(test-compute PRIVATE tandem::compute tandem_test_driver_control rapidcheck Boost::headers)
if(NOT WIN32)
  pkg_check_modules(clblast REQUIRED IMPORTED_TARGET clblast)
  pkg_check_modules(clfft REQUIRED IMPORTED_TARGET clFFT)
  target_link_libraries(test-compute PRIVATE PkgConfig::clblast PkgConfig::clfft)
endif()
tandem_embed(test-compute FUNCTION tandem::test::compute_kernels BASE kernels FILES basics.cl arguments.cl promises.cl
  stencils.cl)
target_compile_definitions(test-compute PRIVATE "TANDEM_PACKAGES_SCRIPT=\"${PROJECT_SOURCE_DIR}/cmake/packages.sh\"")
