# The readers of formats/ whose libraries a build may lack.

set(TANDEM_FORMATS found CACHE STRING
  "Which optional readers to build: those whose libraries are found, all (or fail), or none")
set_property(CACHE TANDEM_FORMATS PROPERTY STRINGS found all none)
if(NOT TANDEM_FORMATS MATCHES "^(found|all|none)$")
  message(FATAL_ERROR "TANDEM_FORMATS is '${TANDEM_FORMATS}'. It takes found, all or none.")
endif()

# Adds the sources in folders of src/ to tandem::formats. Each folder is one unit of a unity build.
function(tandem_add_reader_folders)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "src/${folder}/*.cpp")
    tandem_keep_own_sources(sources)
    target_sources(tandem_formats PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# tandem_optional_reader(NAME TITLE text FOLDERS folder... PACKAGES package... HEADERS header...
#                        [LINKS library...] [LOADS library] [ISOLATED])
#
# Builds FOLDERS if all the headers and libraries are found. Programs link those after LINKS. The one after
# LOADS is loaded only when a file needs it, so that it costs no time at start-up; "a|b" is either of two
# names. The header optional_readers.hpp then defines:
#
#   TANDEM_IF_NAME(function)   the function, or nullptr if the reader is not built
#   TANDEM_ADVICE_NAME         "", or else what to install, as the advice of a row in the table of formats
#   TANDEM_LIBRARY_NAME        the path of the library to load, and its package
#
# An ISOLATED reader calls parse_in_isolation, which needs `fork`, so it is never built on Windows.
#
# The global property TANDEM_READERS lists the names of those that are built, and TANDEM_LOADED_LIBRARIES
# the paths that they load.
function(tandem_optional_reader name)
  cmake_parse_arguments(PARSE_ARGV 1 reader "ISOLATED" "TITLE;LOADS" "FOLDERS;PACKAGES;HEADERS;LINKS")
  set(includes "")
  set(libraries "")
  foreach(header IN LISTS reader_HEADERS)
    string(MAKE_C_IDENTIFIER "TANDEM_INCLUDE_${header}" found)
    find_path(${found} ${header} PATH_SUFFIXES hdf5/serial liblzf openjpeg-2.5)
    mark_as_advanced(${found})
    list(APPEND includes "${${found}}")
  endforeach()
  foreach(library IN LISTS reader_LINKS reader_LOADS)
    string(MAKE_C_IDENTIFIER "TANDEM_LIB_${library}" found)
    string(REPLACE "|" ";" names "${library}")
    find_library(${found} NAMES ${names})
    mark_as_advanced(${found})
    list(APPEND libraries "${${found}}")
  endforeach()

  list(JOIN reader_PACKAGES " " packages)
  set(remedy "Install ${packages} and build it again, as `./run build` does.")
  set(is_possible ON)
  if(WIN32)
    set(remedy "Convert it to another format, or open it on Linux.")
    if(reader_ISOLATED)
      set(is_possible OFF)
      set(packages Linux)
    endif()
  endif()
  if(NOT is_possible OR TANDEM_FORMATS STREQUAL "none" OR "${includes};${libraries}" MATCHES "-NOTFOUND")
    if(is_possible AND TANDEM_FORMATS STREQUAL "all")
      message(SEND_ERROR "Reading ${reader_TITLE} needs ${packages}, and TANDEM_FORMATS is 'all'.")
    endif()
    message(STATUS "Reading ${reader_TITLE}: no (needs ${packages})")
    string(CONCAT macros "#define TANDEM_IF_${name}(function) nullptr\n"
      "#define TANDEM_ADVICE_${name} \"is ${reader_TITLE}, which this build of Tandem cannot read. \" "
      "\"${remedy}\"\n")
    set_property(GLOBAL APPEND_STRING PROPERTY TANDEM_READER_MACROS "${macros}")
    return()
  endif()

  message(STATUS "Reading ${reader_TITLE}: yes")
  tandem_add_reader_folders(${reader_FOLDERS})
  target_include_directories(tandem_formats SYSTEM PRIVATE ${includes})
  set_property(GLOBAL APPEND PROPERTY TANDEM_READERS ${name})
  set_property(GLOBAL APPEND PROPERTY TANDEM_READER_INCLUDES ${includes})
  set_property(GLOBAL APPEND_STRING PROPERTY TANDEM_READER_MACROS
    "#define TANDEM_IF_${name}(function) function\n#define TANDEM_ADVICE_${name} \"\"\n")
  if(reader_LOADS)
    # The name with only the major version outlasts the library's updates.
    list(POP_BACK libraries loaded)
    file(REAL_PATH "${loaded}" loaded)
    string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" loaded "${loaded}")
    if(WIN32)
      # What was found is an import library. Its DLL goes beside the programs, where they load it by name.
      cmake_path(GET loaded STEM stem)
      find_file(TANDEM_DLL_${name} ${stem}.dll PATH_SUFFIXES bin REQUIRED)
      file(COPY "${TANDEM_DLL_${name}}" DESTINATION "${PROJECT_BINARY_DIR}/bin")
      set_property(GLOBAL APPEND PROPERTY TANDEM_READER_DLLS "${TANDEM_DLL_${name}}")
      cmake_path(GET TANDEM_DLL_${name} FILENAME loaded)
    endif()
    set_property(GLOBAL APPEND PROPERTY TANDEM_LOADED_LIBRARIES "${loaded}")
    list(GET reader_PACKAGES 0 package)
    set_property(GLOBAL APPEND_STRING PROPERTY TANDEM_READER_MACROS
      "#define TANDEM_LIBRARY_${name} \"${loaded}\", \"${package}\"\n")
  endif()
  # An installed Tandem names these to the linker, so only a program that links tandem::formats needs them.
  foreach(library path IN ZIP_LISTS reader_LINKS libraries)
    target_link_libraries(tandem_formats PRIVATE "$<BUILD_INTERFACE:${path}>" "$<INSTALL_INTERFACE:${library}>")
  endforeach()
  set_property(GLOBAL APPEND PROPERTY TANDEM_READER_PACKAGES ${reader_PACKAGES})
endfunction()

# Writes optional_readers.hpp, once all the readers are declared.
function(tandem_write_reader_macros)
  get_property(macros GLOBAL PROPERTY TANDEM_READER_MACROS)
  file(CONFIGURE OUTPUT generated/optional_readers.hpp CONTENT "#pragma once\n\n@macros@" @ONLY)
  target_include_directories(tandem_formats PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
endfunction()
