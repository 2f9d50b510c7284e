tandem_add_program(waves waves.cpp)
target_link_libraries(tandem-waves PRIVATE tandem::engine)
tandem_ship(tandem-waves waves.cl)
