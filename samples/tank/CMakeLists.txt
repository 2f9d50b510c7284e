tandem_add_program(tank tank.cpp)
target_link_libraries(tandem-tank PRIVATE tandem::engine fmt::fmt)
tandem_ship(tandem-tank beads.cl)
