# The build step behind tandem_embed: writes OUTPUT, which defines FUNCTION over FILES in BASE.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ "${BASE}/${name}" hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  # MSVC limits the length of one literal, so each line of 64 bytes is its own.
  string(REPEAT "...." 64 line)
  string(REGEX REPLACE "(${line})" "\\1\"\n\"" escaped "${escaped}")
  string(APPEND entries "    {R\"name(${name})name\", {\"${escaped}\", ${size}}},\n")
endforeach()
string(REGEX MATCH "^(.*)::([^:]+)$" qualified "${FUNCTION}")
if(NOT qualified)
  message(FATAL_ERROR "tandem_embed: FUNCTION needs a namespace, as in my::files; got '${FUNCTION}'")
endif()
file(WRITE "${OUTPUT}" "#include <tandem/core/embedded_file.hpp>
namespace ${CMAKE_MATCH_1} {
std::span<const ::tandem::EmbeddedFile> ${CMAKE_MATCH_2}() {
  static constexpr ::tandem::EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
