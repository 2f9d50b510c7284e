file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(interop ${sources})
target_link_libraries(test-interop PRIVATE tandem::interop tandem::glad tandem_test_driver_control)
