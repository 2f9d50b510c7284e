# All but `main` is a library, so that the tests and the benchmark run the very same code.
set(kernels lattice.cl streaming.cl tunnel.cl)
add_library(tandem_fluid STATIC lattice.cpp obstacle.cpp scene.cpp shapes.cpp tunnel.cpp)
target_include_directories(tandem_fluid PUBLIC .)
target_link_libraries(tandem_fluid PUBLIC tandem::engine)
tandem_strict_warnings(tandem_fluid)
tandem_embed(tandem_fluid FUNCTION fluid::kernel_files FILES ${kernels})

tandem_add_program(fluid fluid.cpp)
target_link_libraries(tandem-fluid PRIVATE tandem_fluid)
tandem_ship(tandem-fluid ${kernels})
