tandem_add_program(hello hello.cpp)
target_link_libraries(tandem-hello PRIVATE tandem::engine)
tandem_ship(tandem-hello hello.cl)
