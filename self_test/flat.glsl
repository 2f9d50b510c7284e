// Triangles of one colour, for the views that take a program's own GLSL.

#include <tandem/view.glsl>

#ifdef VERTEX_STAGE
layout(location = 0) in vec3 position;

void main() { gl_Position = view.world_to_clip * vec4(position, 1.0); }
#endif

#ifdef FRAGMENT_STAGE
uniform vec4 tint;
out vec4 color;

void main() { color = tint; }
#endif
