find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_test(io ${sources})
target_link_libraries(test-io PRIVATE tandem::formats TIFF::TIFF ZLIB::ZLIB)
set_target_properties(test-io PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(test-io stand-in-encoder)
