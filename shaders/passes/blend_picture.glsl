// Draws the finished picture into a framebuffer of the program's own, with one triangle that covers it.

#if defined(VERTEX_STAGE)
#include "covering_triangle.glsl"

#else
layout(binding = 1) uniform sampler2D picture;
uniform ivec2 corner;
out vec4 color;

void main() { color = texelFetch(picture, ivec2(gl_FragCoord.xy) - corner, 0); }
#endif
