find_package(glm REQUIRED)
find_package(OpenCL REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
tandem_add_module(compute ${sources})
tandem_embed(tandem_compute FUNCTION tandem::detail::own_kernels BASE kernels
  FILES checksum.cl packing.cl packing.h sample_cells.cl)
# The host unpacks with the kernels' own code.
target_include_directories(tandem_compute PRIVATE .)

# The rows of the table of status names in cl_handle.cpp, one for each error code that <CL/cl.h> defines.
file(STRINGS "${OpenCL_INCLUDE_DIR}/CL/cl.h" statuses REGEX "^#define CL_[A-Z_]+ +-[0-9]+$")
list(TRANSFORM statuses REPLACE "#define (CL_[A-Z_]+) +(.*)" "{\\2, \"\\1\"},\n")
list(JOIN statuses "" statuses)
file(CONFIGURE OUTPUT generated/cl_statuses.inc CONTENT "@statuses@" @ONLY)
target_include_directories(tandem_compute PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

set_target_properties(tandem_compute PROPERTIES UNITY_BUILD_BATCH_SIZE 36)
target_link_libraries(tandem_compute PUBLIC tandem::core OpenCL::OpenCL PRIVATE PkgConfig::xxhash glm::glm)
# The 3.0 headers declare the extensions, while every core call made here is in OpenCL 1.2.
target_compile_definitions(tandem_compute PUBLIC CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
