tandem_add_program(heat heat.cpp)
target_link_libraries(tandem-heat PRIVATE tandem::cluster fmt::fmt)
tandem_ship(tandem-heat heat.cl)
