tandem_add_program(pressure pressure.cpp board.cpp tiles.cpp)
target_link_libraries(tandem-pressure PRIVATE tandem::engine tandem::glad)
tandem_ship(tandem-pressure tiles.cl board.cl)
