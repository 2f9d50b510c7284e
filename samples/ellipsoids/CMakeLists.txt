tandem_add_program(ellipsoids ellipsoids.cpp)
target_link_libraries(tandem-ellipsoids PRIVATE tandem::engine)
tandem_ship(tandem-ellipsoids fibres.cl ellipsoid.glsl)
