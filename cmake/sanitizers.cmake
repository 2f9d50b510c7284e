# TANDEM_SANITIZE builds everything under sanitizers, at the least cost in build time. A finding ends a program
# with status 99. Such a build is for the tests, and cannot be installed.
if(TANDEM_SANITIZE STREQUAL "address")
  set(sanitizers address,undefined,float-cast-overflow)
  # That check needs a free descriptor, and some tests run with none.
  set(exceptions -fno-sanitize=vptr)
elseif(TANDEM_SANITIZE STREQUAL "thread")
  set(sanitizers thread)
else()
  message(FATAL_ERROR "TANDEM_SANITIZE is '${TANDEM_SANITIZE}'. It takes address (with undefined behaviour) or thread.")
endif()
set(TANDEM_INSTALL OFF)
add_compile_options(-fsanitize=${sanitizers} ${exceptions} -fno-sanitize-recover=all -O0 -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${sanitizers})

add_library(tandem_sanitizer_settings OBJECT "${PROJECT_SOURCE_DIR}/tests/support/sanitizer_settings.cpp")
link_libraries(tandem_sanitizer_settings)
