file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(core ${sources})
target_compile_definitions(test-core PRIVATE "TANDEM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
