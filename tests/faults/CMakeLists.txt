if(NOT TARGET tandem-isosurface)
  return()
endif()
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(faults ${sources})
target_link_libraries(test-faults PRIVATE tandem::engine tandem_test_driver_control nlohmann_json::nlohmann_json)
add_dependencies(test-faults tandem-hello tandem-isosurface tandem-probe)
