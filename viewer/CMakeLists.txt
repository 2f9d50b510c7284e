find_package(nlohmann_json REQUIRED)

# The samples points and volume take the same flags about their files.
add_library(tandem_file_flags STATIC file_flags.cpp)
target_include_directories(tandem_file_flags PUBLIC .)
target_link_libraries(tandem_file_flags PUBLIC tandem::engine tandem::formats fmt::fmt)
tandem_strict_warnings(tandem_file_flags)

tandem_add_program(view describe.cpp hand_over_linux.cpp main.cpp)
target_link_libraries(tandem-view PRIVATE tandem_file_flags nlohmann_json::nlohmann_json)
