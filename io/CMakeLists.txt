find_package(PNG REQUIRED)

tandem_add_module(io
  src/picture.cpp)
target_link_libraries(tandem_io PUBLIC tandem::core PRIVATE PNG::PNG)
