// The images that PassContext::bind_scene_images binds.

layout(binding = 0, rgba16f) uniform image2D scene;
// The depth of what the scene shows. A compute shader cannot write a z-buffer.
layout(binding = 2, r32f) uniform image2D depth_map;
layout(binding = 3, r32ui) uniform uimage2DArray fragments;
layout(binding = 4, r32ui) uniform uimage2DArray surfaces;

// Puts premultiplied light in front of what a texel of the scene shows.
void blend_over_scene(ivec2 at, vec4 light) { imageStore(scene, at, light + (1.0 - light.a) * imageLoad(scene, at)); }
