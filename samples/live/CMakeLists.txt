tandem_add_program(live live.cpp)
target_link_libraries(tandem-live PRIVATE tandem::engine fmt::fmt)
tandem_ship(tandem-live live.cl)
