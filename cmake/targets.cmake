# How Tandem declares its own libraries and programs.

# For sources whose speed does not matter, and which take long to optimise.
set(tandem_unoptimised $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# Removes from the list `variable` the sources of the other operating system, which end in _linux.cpp or _windows.cpp.
function(tandem_keep_own_sources variable)
  set(kept ${${variable}})
  if(WIN32)
    list(FILTER kept EXCLUDE REGEX "_linux(_test)?\\.cpp$")
    # The macros of windows.h take common words.
    set(own ${kept})
    list(FILTER own INCLUDE REGEX "_windows(_test)?\\.cpp$")
    if(own)
      set_source_files_properties(${own} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  else()
    list(FILTER kept EXCLUDE REGEX "_windows(_test)?\\.cpp$")
  endif()
  set(${variable} ${kept} PARENT_SCOPE)
endfunction()

# Holds a target's sources to the project's compiler warnings.
function(tandem_strict_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 $<$<BOOL:${TANDEM_WARNINGS_AS_ERRORS}>:/WX>)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wold-style-cast -Wnon-virtual-dtor -Woverloaded-virtual
    -Wimplicit-fallthrough -Wno-sign-conversion
    # Options are structs with defaults, and leaving a field out is how they are meant to be used.
    -Wno-missing-field-initializers
    # GCC 12 sees overlapping copies in std::string's operator+ where there are none.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # GCC 13 and 14 take any reference from a function that was passed a temporary for a dangling one.
    $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,13>>:-Wno-dangling-reference>
    # Clang reports what libstdc++ 12 itself calls in std::stable_sort.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${TANDEM_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Reading keeps up with the disk only if the loops over voxels are vectorised, which GCC's -O2 declines. Under a
# sanitizer, optimising them would take longer than all their tests do.
function(tandem_vectorise target)
  if(NOT TANDEM_SANITIZE AND NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>
      # In a project with no build type, GCC 12 then sees overflows in fmt 9 where there are none.
      $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:>>:-Wno-stringop-overflow>)
  endif()
endfunction()

# tandem_add_module(NAME SOURCE...) makes tandem::NAME, with public headers in include/ and the rest in src/.
function(tandem_add_module name)
  set(target tandem_${name})
  set(sources ${ARGN})
  tandem_keep_own_sources(sources)
  add_library(${target} STATIC ${sources})
  add_library(tandem::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>
    PRIVATE src)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  tandem_strict_warnings(${target})
endfunction()

# tandem_add_program(NAME SOURCE...) makes the executable tandem-NAME.
function(tandem_add_program name)
  set(sources ${ARGN})
  tandem_keep_own_sources(sources)
  add_executable(tandem-${name} ${sources})
  target_compile_features(tandem-${name} PRIVATE cxx_std_20)
  tandem_strict_warnings(tandem-${name})
endfunction()

# Adds each folder here that has a CMakeLists.txt.
function(tandem_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
