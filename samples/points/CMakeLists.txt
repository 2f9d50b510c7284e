# The benchmarks draw the same landscape.
add_library(tandem_landscape STATIC landscape.cpp)
target_include_directories(tandem_landscape PUBLIC .)
target_link_libraries(tandem_landscape PUBLIC tandem::io)
tandem_strict_warnings(tandem_landscape)

tandem_add_program(points points.cpp)
target_link_libraries(tandem-points PRIVATE tandem_file_flags tandem_landscape)
