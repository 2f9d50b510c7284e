file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
tandem_add_module(formats ${sources})
target_link_libraries(tandem_formats PUBLIC tandem::io)
