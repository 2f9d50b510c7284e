if(NOT TARGET tandem-isosurface)
  return()
endif()
find_package(nlohmann_json REQUIRED)

tandem_add_test(faults sample_faults_test.cpp)
target_link_libraries(test-faults PRIVATE tandem::io tandem_test_driver_control nlohmann_json::nlohmann_json)
add_dependencies(test-faults tandem-isosurface tandem-probe)
