# All but `main` is a library, so that the tests and the benchmark run the very same code.
add_library(tandem_nbody STATIC collision.cpp galaxies.cpp gravity.cpp)
target_include_directories(tandem_nbody PUBLIC .)
target_link_libraries(tandem_nbody PUBLIC tandem::engine)
tandem_strict_warnings(tandem_nbody)
tandem_embed(tandem_nbody FUNCTION nbody::kernel_files FILES gravity.cl)

tandem_add_program(nbody nbody.cpp)
target_link_libraries(tandem-nbody PRIVATE tandem_nbody)
tandem_ship(tandem-nbody gravity.cl)
