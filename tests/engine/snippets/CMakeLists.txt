# A user's project, in which package_test.cpp runs the code of the docs. It adds hello.cpp and snippets.inc.
cmake_minimum_required(VERSION 3.22)
project(snippets CXX)
find_package(tandem 1.0 REQUIRED)

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE tandem::engine)
tandem_ship(hello hello.cl)

add_executable(snippets main.cpp)
target_link_libraries(snippets PRIVATE tandem::engine clFFT)
