if(NOT TANDEM_BUILD_SAMPLES)
  return()
endif()
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(samples ${sources})
target_link_libraries(test-samples PRIVATE tandem_fluid tandem_nbody tandem_test_driver_control nlohmann_json::nlohmann_json)
add_dependencies(test-samples tandem-bench tandem-coils tandem-ellipsoids tandem-fluid tandem-heat tandem-hello tandem-live
  tandem-nbody tandem-pressure tandem-probe tandem-tank)
