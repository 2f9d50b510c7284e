# The build step that writes the GL loader into OUTPUT, using the program GLAD.
#
# Its symbols get a prefix, so that a program which brings a glad of its own still links.
execute_process(COMMAND "${GLAD}" --quiet --reproducible --api gl:core=4.5 --extensions "${EXTENSIONS}"
  --out-path "${OUTPUT}" c COMMAND_ERROR_IS_FATAL ANY)
foreach(name include/glad/gl.h src/gl.c)
  file(READ "${OUTPUT}/${name}" text)
  string(REPLACE "glad_gl" "tandem_glad_gl" text "${text}")
  string(REPLACE "gladLoadGL" "tandem_gladLoadGL" text "${text}")
  string(REGEX REPLACE "GLAD_GL_([A-Z])" "TANDEM_GLAD_GL_\\1" text "${text}")
  file(WRITE "${OUTPUT}/${name}" "${text}")
endforeach()
