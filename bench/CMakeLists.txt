find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tandem_add_program(bench ${sources})
# Parsing flags is never what is measured, and CLI11 is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS ${tandem_unoptimised})
target_link_libraries(tandem-bench PRIVATE tandem::engine tandem_fluid tandem_landscape tandem_nbody PNG::PNG
  tandem_probe_context tandem::glad fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(tandem-bench PRIVATE
  CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
# The planner is timed on its own, without a device.
target_include_directories(tandem-bench PRIVATE "${PROJECT_SOURCE_DIR}/compute/src")
# Scratch folders and the reading of screenshots are the tests'.
target_include_directories(tandem-bench PRIVATE "${PROJECT_SOURCE_DIR}/tests/support/include")

file(GLOB kernels CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/kernels" kernels/*)
if(kernels)
  tandem_embed(tandem-bench FUNCTION tandem::bench::kernel_files BASE kernels FILES ${kernels})
endif()
add_dependencies(tandem-bench tandem-probe)

# The overlay is switched on and off from inside, the rig reads drafts, and the plain ray caster reads a scan's voxels.
set_source_files_properties(overlay.cpp viewer_rig.cpp volume.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/engine/src;${PROJECT_SOURCE_DIR}")

if(TANDEM_BUILD_PYTHON)
  tandem_add_program(moving-points python/moving_points.cpp)
  target_link_libraries(tandem-moving-points PRIVATE tandem::engine)
endif()

# It is a program of its own, because `mpirun` must start it.
get_target_property(has_mpi tandem_cluster TANDEM_HAS_MPI)
if(has_mpi)
  tandem_add_program(bench-ranks ranks/main.cpp ranks/scenes.cpp benchmark.cpp)
  target_include_directories(tandem-bench-ranks PRIVATE .)
  target_link_libraries(tandem-bench-ranks PRIVATE tandem::cluster fmt::fmt)
  add_dependencies(tandem-bench-ranks tandem-probe)
endif()
