// Ends a fragment shader that may be opaque, translucent or both. The engine builds the shader for each part that the
// view has, and says which through PART. Colours are linear light that is not premultiplied.

#define PICKING (-1)
#define ALL_OPAQUE 0        // Alpha is ignored.
#define OPAQUE_PART 1       // Only fragments whose alpha is 1 are drawn.
#define TRANSLUCENT_PART 2  // Only the others are.
#define ALL_TRANSLUCENT 3
#ifndef PART
#define PART ALL_OPAQUE
#endif

// What a Pick of the fragment has as its index. Set it before the fragment is shown.
uint element_index = 0u;

// Whether a fragment of this opacity belongs to the part that is being drawn. Interpolation may round a 1 down.
bool is_in_part(float alpha) {
  if (PART == PICKING) return alpha > 0.0;
  return PART == ALL_OPAQUE || PART == ALL_TRANSLUCENT || (alpha > 0.999) == (PART == OPAQUE_PART);
}

#if PART < TRANSLUCENT_PART
out vec4 output_color;

vec4 output_of(vec4 color, float depth, float coverage) {
  return PART == PICKING ? vec4(element_index >> 16, element_index & 0xFFFFu, depth, 1.0) : vec4(color.rgb, min(coverage, 1.0));
}

// Shows `color` at the depth of the primitive.
void show(vec4 color) {
  if (!is_in_part(color.a)) discard;
  output_color = output_of(color, gl_FragCoord.z, 1.0);
}

// Shows `color` at a depth in window space, in the share of the pixel that `coverage` gives. It is a macro
// because a shader that so much as mentions gl_FragDepth must always write it.
#define show_at(color, depth, coverage)                 \
  {                                                     \
    if (!is_in_part((color).a)) discard;                \
    gl_FragDepth = (depth);                             \
    output_color = output_of(color, depth, coverage);   \
  }

#else
#include "../compositor/fragments.glsl"

void show_if_nearer(vec4 color, float depth, float coverage, float slack) {
  ivec2 at = ivec2(gl_FragCoord.xy);
  if (is_in_part(color.a) && depth - slack <= imageLoad(depth_map, at).r)
    add_fragment(at, depth, vec4(color.rgb, color.a * min(coverage, 1.0)));
}

// The scene's depth is not taken at the pixel's centre, and a surface that lies in an opaque one must still show.
void show(vec4 color) { show_if_nearer(color, gl_FragCoord.z, 1.0, 0.5 * fwidth(gl_FragCoord.z) + 2e-7); }

void show_at(vec4 color, float depth, float coverage) { show_if_nearer(color, depth, coverage, 0.0); }
#endif
