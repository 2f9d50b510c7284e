// The start of a compute shader with an invocation for each pixel of one viewport of the scene.

#include "pixel_pass.glsl"
#include <tandem/view.glsl>

layout(binding = 0, rgba16f) uniform image2D scene;
// The depth of what the scene shows. A compute shader cannot write a z-buffer.
layout(binding = 2, r32f) uniform image2D depth_map;

bool is_in_viewport() { return all(lessThan(pixel(), ivec2(view.size))); }

ivec2 scene_texel() { return ivec2(view.origin) + pixel(); }

// Where a pixel of the viewport is in a buffer of them.
int index_of(ivec2 pixel) { return pixel.y * int(view.size.x) + pixel.x; }
