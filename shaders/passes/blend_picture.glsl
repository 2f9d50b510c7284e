// Draws the finished picture into a framebuffer of the program's own, with one triangle that covers it.

#if defined(VERTEX_STAGE)
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }

#else
layout(binding = 1) uniform sampler2D picture;
uniform ivec2 corner;
out vec4 color;

void main() { color = texelFetch(picture, ivec2(gl_FragCoord.xy) - corner, 0); }
#endif
