# On Windows, every executable that links tandem::core gets these objects, unless its property TANDEM_OWN_MANIFEST is set.
enable_language(RC)
add_library(tandem_program OBJECT program_windows.cpp program.rc)
set_target_properties(tandem_program PROPERTIES EXPORT_NAME program UNITY_BUILD OFF)
set_source_files_properties(program.rc PROPERTIES OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/program.manifest")
target_compile_features(tandem_program PRIVATE cxx_std_20)
target_include_directories(tandem_program PRIVATE . ../include)

set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
set(takes_objects "$<AND:${is_program},$<NOT:$<BOOL:$<TARGET_PROPERTY:TANDEM_OWN_MANIFEST>>>>")
set_property(TARGET tandem_core APPEND PROPERTY INTERFACE_SOURCES
  "$<BUILD_INTERFACE:$<${takes_objects}:$<TARGET_OBJECTS:tandem_program>>>"
  "$<INSTALL_INTERFACE:$<${takes_objects}:$<TARGET_OBJECTS:tandem::program>>>")
target_compile_definitions(tandem_core PUBLIC NOMINMAX)
if(MSVC)
  target_link_options(tandem_core INTERFACE "$<${takes_objects}:/MANIFEST:NO>")
  target_compile_options(tandem_core PUBLIC /utf-8 /bigobj /Zc:__cplusplus /Zc:preprocessor)
  target_compile_definitions(tandem_core PUBLIC _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
else()
  # Without optimisation, a unity build has more sections than the usual format can number.
  target_compile_options(tandem_core PUBLIC -Wa,-mbig-obj)
endif()
