// What the shader of a Glyphs view includes. Its vertex stage calls `place_vertex`, and its fragment stage `show_glyph`, or else
// the functions of <tandem/output.glsl>.

// App::shader builds the file once without the switches of a view, to find its errors early.
#ifndef PAINT_MODE
#define PAINT_MODE 0
#define PAINT_COMPONENTS 0
#define PAINT_CATEGORIES 0
#define PAINT_OUTER_COLORS 0
#endif

#include "../arrays/paint.glsl"
#include "../arrays/placement.glsl"

#if defined(VERTEX_STAGE)
layout(location = 0) in vec3 glyph_position;
layout(location = 1) in vec4 glyph_paint;
// The length in the world of one unit of eye space. It is 1 unless the scene is huge or tiny.
uniform float scene_unit;
out Glyph { vec3 position; vec3 normal; flat vec4 color; flat uint index; } glyph;

// Puts the vertex at `offset` from the glyph's position. Both vectors are in the world's axes and units.
void place_vertex(vec3 offset, vec3 normal) {
  glyph.position = (view.world_to_eye * vec4(placed(glyph_position) + offset / scene_unit, 1.0)).xyz;
  glyph.normal = mat3(view.world_to_eye) * normal;
  glyph.color = paint_end(paint_begin(glyph_paint));
  glyph.index = uint(gl_InstanceID);
  gl_Position = view.eye_to_clip * vec4(glyph.position, 1.0);
}

#else
#include <tandem/output.glsl>

// The position and the normal are in eye space, and the colour is the view's paint for this glyph.
in Glyph { vec3 position; vec3 normal; flat vec4 color; flat uint index; } glyph;

// Shows the fragment in `color`, lit on both sides like the built-in surfaces.
void show_glyph(vec4 color) {
  vec3 to_eye = toward_eye(glyph.position);
  vec3 normal = normalize(glyph.normal);
  element_index = glyph.index;
  show(vec4(shade(color.rgb, faceforward(normal, -to_eye, normal), to_eye), color.a));
}
#endif
