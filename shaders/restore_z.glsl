// Fills the z-buffer from the depth map, for the views that the rasterizer blends over the scene.

#include "screen.glsl"

#if defined(FRAGMENT_STAGE)
layout(binding = 1) uniform sampler2D depth_map;

void main() { gl_FragDepth = texelFetch(depth_map, ivec2(gl_FragCoord.xy), 0).r; }
#endif
