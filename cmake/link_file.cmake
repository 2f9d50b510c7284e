# The build step behind tandem_ship: makes LINK a symbolic link to SOURCE. A true file there may be the source
# itself, so it is left alone; and where links cannot be made, the program uses the copy inside it.
if(IS_SYMLINK "${LINK}" OR NOT EXISTS "${LINK}")
  cmake_path(GET LINK PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${SOURCE}" "${LINK}" SYMBOLIC RESULT ignored)
endif()
