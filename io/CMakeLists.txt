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
set_target_properties(tandem_io PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
# Reading keeps up with the disk only if the loops over voxels are vectorised, which GCC's -O2 declines.
target_compile_options(tandem_io PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
