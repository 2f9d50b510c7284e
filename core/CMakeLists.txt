tandem_add_module(core
  src/bytes.cpp
  src/child_process_linux.cpp
  src/descriptor_linux.cpp
  src/embedded_file.cpp
  src/error.cpp
  src/files_linux.cpp
  src/paths_linux.cpp)
