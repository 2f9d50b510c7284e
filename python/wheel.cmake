# What a wheel holds besides the package's Python files.

install(TARGETS tandem_python ${programs} DESTINATION tandem)
install(FILES "${package}/_native.pyi" DESTINATION tandem)

# auditwheel bundles only what is linked, and some readers load their library when a file needs it. So each such
# library gets an empty one that links it, under the name that LoadedLibrary tries first.
get_property(loaded_libraries GLOBAL PROPERTY TANDEM_LOADED_LIBRARIES)
file(CONFIGURE OUTPUT empty.c CONTENT "")
foreach(path IN LISTS loaded_libraries)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER "tandem_reader_${name}" target)
  add_library(${target} MODULE "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME "${name}" PREFIX "" SUFFIX "" INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_libraries(${target} PRIVATE -Wl,--no-as-needed "${path}")
  install(TARGETS ${target} DESTINATION tandem/tandem-readers)
endforeach()

get_property(readers GLOBAL PROPERTY TANDEM_READERS)
file(GLOB dictionary /usr/share/libdcmtk*/dicom.dic /usr/share/dcmtk*/dicom.dic)
if(DICOM IN_LIST readers AND dictionary)
  list(GET dictionary -1 dictionary)
  install(FILES "${dictionary}" DESTINATION tandem)
endif()
