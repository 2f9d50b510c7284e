// The start of a compute shader with an invocation for each pixel of one viewport of the scene.

#include "../compositor/scene_images.glsl"
#include "pixel_pass.glsl"
#include "../compositor/viewport_pixels.glsl"

bool is_in_viewport() { return all(lessThan(pixel(), ivec2(view.size))); }

ivec2 scene_texel() { return ivec2(view.origin) + pixel(); }
