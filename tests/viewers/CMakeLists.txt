# The views that kernels draw, and the programs built on them.
find_package(nlohmann_json REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(viewers ${sources})
set_target_properties(test-viewers PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(test-viewers PRIVATE "${PROJECT_SOURCE_DIR}/engine/src" "${PROJECT_SOURCE_DIR}")
target_link_libraries(test-viewers PRIVATE
  tandem::engine tandem_test_driver_control nlohmann_json::nlohmann_json TIFF::TIFF ZLIB::ZLIB)
add_dependencies(test-viewers tandem-probe tandem-points tandem-view tandem-volume)
