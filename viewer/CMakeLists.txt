find_package(nlohmann_json REQUIRED)

# The benchmarks draw the same landscape.
add_library(tandem_landscape STATIC cloud/landscape.cpp)
target_include_directories(tandem_landscape PUBLIC cloud)
target_link_libraries(tandem_landscape PUBLIC tandem::io)
tandem_strict_warnings(tandem_landscape)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp cloud/*.cpp mesh/*.cpp scan/*.cpp)
list(REMOVE_ITEM sources main.cpp cloud/landscape.cpp)
add_library(tandem_viewer STATIC ${sources})
set_target_properties(tandem_viewer PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
target_include_directories(tandem_viewer PUBLIC .)
target_link_libraries(tandem_viewer PUBLIC tandem::engine tandem::formats fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE tandem_landscape)
tandem_strict_warnings(tandem_viewer)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/scan" scan/*.cl)
tandem_embed(tandem_viewer FUNCTION tandem::viewer::scan_kernels BASE scan FILES ${kernels})

foreach(name view volume points)
  tandem_add_program(${name} main.cpp)
  target_link_libraries(tandem-${name} PRIVATE tandem_viewer)
  target_compile_definitions(tandem-${name} PRIVATE TANDEM_VIEWER_ENTRY=${name})
endforeach()

# On Windows, the viewer opens no console. It prints to the one that it was started from, if any.
set_target_properties(tandem-view PROPERTIES WIN32_EXECUTABLE ON)
if(MSVC)
  target_link_options(tandem-view PRIVATE /ENTRY:mainCRTStartup)
endif()
