find_package(Boost CONFIG REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(NIFTI_INCLUDE_DIR nifti/nifti2.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
tandem_add_module(io ${sources})
target_include_directories(tandem_io SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
target_link_libraries(tandem_io PUBLIC tandem::core glm::glm
  PRIVATE Boost::headers PNG::PNG TIFF::TIFF ZLIB::ZLIB PkgConfig::xxhash Threads::Threads pugixml::pugixml
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# A unity build keeps the readers in objects of their own, so that a program which opens no file links neither
# them nor libtiff and pugixml.
set_target_properties(tandem_io PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  set(group shared)
  if(source MATCHES "/src/(volumes/[a-z_]+|format_table|unread_formats)\\.cpp$")
    set(group volume_readers)
  elseif(source MATCHES "/src/(points|export)/[a-z_]+\\.cpp$")
    set(group point_readers)
  endif()
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()
tandem_vectorise(tandem_io)
# The loops that decode points are a few instructions long, and GCC does not unroll loops unasked.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT TANDEM_SANITIZE)
  set_source_files_properties(src/points/binary_points.cpp PROPERTIES COMPILE_OPTIONS -funroll-loops)
endif()
