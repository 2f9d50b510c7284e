tandem_add_program(coils coils.cpp)
target_link_libraries(tandem-coils PRIVATE tandem::engine)
tandem_ship(tandem-coils coils.cl)
