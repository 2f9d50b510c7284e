// IS_PLACED says whether the scene's space differs from the world.

#include "surface.glsl"

#if defined(VERTEX_STAGE)
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint_input;
layout(location = 2) in vec3 normal;

void main() { emit_surface(IS_PLACED != 0 ? placed(position) : position, normal, paint_input); }
#endif
