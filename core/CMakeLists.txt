find_package(ICU REQUIRED COMPONENTS uc)
tandem_add_module(core
  src/bytes.cpp
  src/child_process_linux.cpp
  src/descriptor_linux.cpp
  src/embedded_file.cpp
  src/error.cpp
  src/text.cpp
  src/files_linux.cpp
  src/input_watch_linux.cpp
  src/paths_linux.cpp
  src/replacement_linux.cpp)
target_link_libraries(tandem_core PRIVATE ICU::uc)
