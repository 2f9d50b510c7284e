find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem)
tandem_add_module(core
  src/bytes.cpp
  src/child_process_linux.cpp
  src/error.cpp
  src/temporary_file_linux.cpp
  src/text.cpp
  src/files_linux.cpp
  src/include_expander.cpp
  src/input_watch_linux.cpp
  src/parallel.cpp
  src/paths_linux.cpp
  src/replacement_linux.cpp)
target_link_libraries(tandem_core PRIVATE Boost::filesystem Threads::Threads)
# It runs seldom, and Boost.Process is slow to optimise.
set_source_files_properties(src/child_process_linux.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
