// Each segment becomes a rectangle on the screen, in which coverage is the distance from the segment.

#include "../arrays/paint.glsl"
#include "../arrays/placement.glsl"

uniform float width;
// Zero for separate segments.
uniform int strip_length;
// Whether this is LinePart::colors of opaque lines.
uniform bool blends;

float half_width() { return 0.5 * max(width * view.scale, 1.0); }

#if defined(VERTEX_STAGE)
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint_input;
out End { vec4 paint; } end;

void main() {
  // Lift the line toward the eye by its own width, so that it shows on a surface that it lies in. The colour
  // pass lifts it further, so that a segment's core does not hide its neighbour's.
  vec3 eye_position = (view.world_to_eye * vec4(placed(position), 1.0)).xyz;
  eye_position += toward_eye(eye_position) * pixel_size(eye_position) * half_width() * (blends ? 5.0 : 1.0);
  gl_Position = view.eye_to_clip * vec4(eye_position, 1.0);
  end.paint = paint_begin(paint_input);
}

#elif defined(GEOMETRY_STAGE)
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;
in End { vec4 paint; } end[];
out Band { PAINT_INTERPOLATION vec4 paint; vec2 offset; flat float extent; } band;

#if HAS_OFFSETS
layout(binding = 2) uniform usamplerBuffer offsets;
// The texel of the first offset, and how many there are.
uniform ivec2 offset_range;

// Whether the segment from this vertex to the next is part of a line.
bool is_in_line(int vertex) {
  // Bisect for the first line that starts after the vertex.
  int low = 0;
  for (int high = offset_range.y; low < high;) {
    int middle = (low + high) / 2;
    if (texelFetch(offsets, offset_range.x + middle).x > uint(vertex)) high = middle; else low = middle + 1;
  }
  return low > 0 && (low == offset_range.y || texelFetch(offsets, offset_range.x + low).x != uint(vertex + 1));
}
#else
bool is_in_line(int vertex) { return strip_length == 0 || (vertex + 1) % strip_length != 0; }
#endif

void main() {
  if (!is_in_line(gl_PrimitiveIDIn)) return;

  // Cut the segment at the front plane, behind which a projection means nothing.
  vec4 clip[2] = {gl_in[0].gl_Position, gl_in[1].gl_Position};
  vec4 paint[2] = {end[0].paint, end[1].paint};
  vec2 inside = vec2(clip[0].z + clip[0].w, clip[1].z + clip[1].w);
  if (!(inside[0] > 0.0 || inside[1] > 0.0) || any(isnan(inside))) return;
  for (int i = 0; i < 2; ++i) {
    if (inside[i] >= 0.0) continue;
    float share = inside[i] / (inside[i] - inside[1 - i]);
    clip[i] = mix(clip[i], clip[1 - i], share);
    paint[i] = mix(paint[i], paint[1 - i], share);
  }

  vec2 span = clip_to_window(clip[1]).xy - clip_to_window(clip[0]).xy;
  vec2 along = length(span) > 1e-4 ? normalize(span) : vec2(1, 0);
  float reach = half_width() + 0.5;
  for (int corner = 0; corner < 4; ++corner) {
    int i = corner / 2;
    vec2 push = reach * vec2(i * 2 - 1, (corner & 1) * 2 - 1);
    vec2 pixels = push.x * along + push.y * vec2(-along.y, along.x);
    gl_Position = vec4(clip[i].xyz / clip[i].w + vec3(2.0 * pixels / view.size, 0.0), 1.0);
    band.paint = PAINT_CATEGORIES != 0 ? vec4(end[0].paint.x, end[1].paint.x, 0, 0) : paint[i];
    band.offset = push + vec2(i * length(span), 0.0);
    band.extent = length(span);
    EmitVertex();
  }
}

#else
#include <tandem/output.glsl>

in Band { PAINT_INTERPOLATION vec4 paint; vec2 offset; flat float extent; } band;

void main() {
  float away = length(band.offset - vec2(clamp(band.offset.x, 0.0, band.extent), 0.0));
  // Each half of a segment has the category of its own end.
  vec4 paint =
      paint_end(PAINT_CATEGORIES != 0 ? paint_at(band.offset.x < 0.5 * band.extent ? band.paint.x : band.paint.y) : band.paint);
  float coverage = clamp(half_width() + 0.5 - away, 0.0, 1.0) * min(width * view.scale, 1.0);
#if PART >= TRANSLUCENT_PART
  // Round ends would overlap at each joint of a strip, and count twice.
  bool is_in_end = band.offset.x < 0.0 || band.offset.x >= band.extent;
  if (is_in_end && (HAS_OFFSETS != 0 || strip_length != 0)) return;
  show_at(paint, gl_FragCoord.z, coverage);
#else
  // A core is at least a pixel wide, or a volume would show through gaps in it.
  bool is_core = coverage > 0.75 || away <= 0.5;
  if (!is_in_part(paint.a) || (blends ? coverage <= 0.0 : !is_core)) discard;
  output_color = vec4(paint.rgb, 1.0) * paint.a * coverage;
#endif
}
#endif
