// Copies a viewport's depth from the depth map to the z-buffer, by drawing one triangle that covers it.

#if defined(VERTEX_STAGE)
#include "covering_triangle.glsl"

#else
layout(binding = 1) uniform sampler2D depth_map;

void main() { gl_FragDepth = texelFetch(depth_map, ivec2(gl_FragCoord.xy), 0).r; }
#endif
