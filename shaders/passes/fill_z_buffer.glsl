// Copies a viewport's depth from the depth map to the z-buffer, by drawing one triangle that covers it.

#if defined(VERTEX_STAGE)
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }

#else
layout(binding = 1) uniform sampler2D depth_map;

void main() { gl_FragDepth = texelFetch(depth_map, ivec2(gl_FragCoord.xy), 0).r; }
#endif
