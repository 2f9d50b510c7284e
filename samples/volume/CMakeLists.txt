tandem_add_program(volume volume.cpp)
target_link_libraries(tandem-volume PRIVATE tandem::engine fmt::fmt)
tandem_ship(tandem-volume orbital.cl)
