tandem_add_program(volume volume.cpp)
target_link_libraries(tandem-volume PRIVATE tandem::engine tandem::formats fmt::fmt)
tandem_ship(tandem-volume orbital.cl)
