find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_program(self-test ${sources})
set_target_properties(tandem-self-test PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
target_compile_definitions(tandem-self-test PRIVATE "TANDEM_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(tandem-self-test PRIVATE tandem::engine fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json PNG::PNG)
target_include_directories(tandem-self-test PRIVATE "${PROJECT_SOURCE_DIR}/tests/support/include")
tandem_embed(tandem-self-test FUNCTION tandem::shipped_files FILES flat.glsl patterns.cl scenes.cl)
add_dependencies(tandem-self-test tandem-probe)

# CLI11 and nlohmann-json are slow to optimise, and neither is used where speed matters.
set_source_files_properties(json.cpp main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${tandem_unoptimised})
