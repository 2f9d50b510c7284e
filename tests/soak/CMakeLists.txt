if(WIN32)
  message(STATUS "The soak measures itself through /proc, so it is left out on Windows")
  return()
endif()
find_package(glfw3 3.3 REQUIRED)

tandem_add_program(soak main.cpp footprint.cpp herd.cpp kernels.cpp open_files.cpp scene.cpp soak.cpp)
target_link_libraries(tandem-soak PRIVATE tandem::engine glfw fmt::fmt)
target_compile_definitions(tandem-soak PRIVATE GLFW_INCLUDE_NONE)
# It checks every word on the host, which would otherwise take most of its time.
target_compile_options(tandem-soak PRIVATE -O1)
target_include_directories(tandem-soak PRIVATE ../support/include)
tandem_embed(tandem-soak FUNCTION soak::kernel_files FILES soak.cl)
add_dependencies(tandem-soak tandem-probe)

tandem_add_test(soak soak_test.cpp)
target_compile_definitions(test-soak PRIVATE TANDEM_SANITIZED=$<BOOL:${TANDEM_SANITIZE}>)
add_dependencies(test-soak tandem-soak)
