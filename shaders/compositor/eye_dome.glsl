// Eye-dome lighting gives shape to points that have no normals: a pixel darkens as its neighbours rise above it.
// The shader must have defined `depth_at`, which is 1 at a pixel without a point.

uniform float eye_dome;

float dome_light(ivec2 pixel, float depth) {
  float z = eye_z(depth);
  float unit = pixel_size(vec3(0, 0, z)) * view.size.y / 200.0;
  int reach = int(view.scale + 0.5);
  float rise = 0.0;
  for (int i = 0; i < 9; ++i) {
    float neighbour = depth_at(pixel + reach * ivec2(i % 3 - 1, i / 3 - 1));
    if (neighbour < depth) rise += min((eye_z(neighbour) - z) / unit, 4.0);
  }
  return exp(-eye_dome * rise / 8.0);
}
