file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(io ${sources})
target_link_libraries(test-io PRIVATE tandem::io)
