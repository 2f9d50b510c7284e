tandem_add_program(isosurface isosurface.cpp)
target_link_libraries(tandem-isosurface PRIVATE tandem::engine)
tandem_ship(tandem-isosurface isosurface.cl)
