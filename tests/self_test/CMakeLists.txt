find_package(nlohmann_json REQUIRED)

tandem_add_test(self_test self_test_test.cpp)
target_link_libraries(test-self_test PRIVATE tandem_test_driver_control nlohmann_json::nlohmann_json)
add_dependencies(test-self_test tandem-self-test)
