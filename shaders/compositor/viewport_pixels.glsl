// The pixels of a viewport, counted from its lower left corner.

#include <tandem/view.glsl>

// Where a pixel of the viewport is in a buffer of them.
int index_of(ivec2 pixel) { return pixel.y * int(view.size.x) + pixel.x; }

// The position in eye space of a pixel of the viewport at some depth.
vec3 eye_position_of(ivec2 pixel, float depth) {
  vec4 position = view.clip_to_eye * vec4(vec3((vec2(pixel) + 0.5) / view.size, depth) * 2.0 - 1.0, 1.0);
  return position.xyz / position.w;
}

float eye_z(float depth) { return eye_position_of(ivec2(0), depth).z; }

// Whether a neighbouring pixel lies so far in front or behind that a surface has a silhouette between the two.
bool is_break(float depth, float neighbour) {
  float z = eye_z(depth);
  return abs(eye_z(neighbour) - z) > 12.0 * pixel_size(vec3(0, 0, z));
}
