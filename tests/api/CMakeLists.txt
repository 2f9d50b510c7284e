# What a release promises: its public API, its flags, and the files that it reads and writes.
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(api ${sources})
set_target_properties(test-api PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(test-api PRIVATE tandem::engine nlohmann_json::nlohmann_json)
target_compile_definitions(test-api PRIVATE "TANDEM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
tandem_strict_warnings(test-api)
add_dependencies(test-api tandem-probe)
