tandem_add_program(volume glance.cpp volume.cpp)
target_link_libraries(tandem-volume PRIVATE tandem_file_flags)
tandem_ship(tandem-volume orbital.cl)
