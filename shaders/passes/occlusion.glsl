// Ambient occlusion from the depth map. The first run estimates it at each pixel, from a spiral of samples that is turned
// differently in each pixel of a 4x4 tile. The second, with APPLIES, averages a tile's estimates and darkens the scene.

#if defined(COMPUTE_STAGE)
#include "scene_pass.glsl"

layout(binding = 1, r32f) uniform image2D occlusion;
uniform float strength;
// The radius of the spiral, as a share of the viewport's height.
uniform float reach;

bool is_inside(ivec2 pixel) { return pixel == clamp(pixel, ivec2(0), ivec2(view.size) - 1); }

float depth_at(ivec2 pixel) { return is_inside(pixel) ? imageLoad(depth_map, ivec2(view.origin) + pixel).r : 1.0; }

// The way from `from` to what another pixel shows, in widths of a pixel.
vec3 way_to(ivec2 pixel, vec3 from) { return (eye_position_of(pixel, depth_at(pixel)) - from) / pixel_size(from); }

// Of a pixel's two neighbours, the one that is closer in depth is more likely on the same surface.
vec3 tangent(vec3 position, ivec2 step) {
  vec3 ahead = way_to(pixel() + step, position);
  vec3 behind = -way_to(pixel() - step, position);
  return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

float estimate(vec3 position) {
  const int count = 24;
  const float golden_angle = 2.39996;
  const vec2 toward_key_light = vec2(-0.6, 0.8);
  vec3 normal = normalize(cross(tangent(position, ivec2(1, 0)), tangent(position, ivec2(0, 1))));
  ivec2 tile = pixel() & 3;
  float turn = float((tile.x * 4 + tile.y) * 7 % 16) / 16.0;
  float shift = (float(tile.y * 4 + tile.x) + 0.5) / 16.0;
  float nearest = 2.0 * view.scale;
  float farthest = max(reach * view.size.y, nearest);

  float hidden = 0.0;
  for (int i = 0; i < count; ++i) {
    // The radii grow by equal ratios, so that small creases and large hollows count alike.
    float radius = nearest * pow(farthest / nearest, (float(i) + shift) / float(count));
    float angle = float(i) * golden_angle + turn * radians(360.0);
    vec2 direction = vec2(cos(angle), sin(angle));
    ivec2 other = pixel() + ivec2(round(radius * direction));
    if (depth_at(other) == 1.0) continue;
    vec3 way = way_to(other, position);
    // What is far in front casts no halo. What lies toward the key light counts more, which tells slopes apart.
    float nearness = 1.0 / (1.0 + dot(way, way) / pow(4.0 * radius + 0.5 * farthest, 2.0));
    hidden += max(dot(normal, normalize(way)) - 0.15, 0.0) * nearness * (1.0 + 0.7 * dot(direction, toward_key_light));
  }
  return hidden / float(count);
}

float average(vec3 position) {
  vec2 sum = vec2(0);
  for (int i = 0; i < 16; ++i) {
    ivec2 other = pixel() + ivec2(i & 3, i >> 2) - 2;
    if (depth_at(other) == 1.0) continue;
    float gap = way_to(other, position).z / 6.0;
    sum += vec2(imageLoad(occlusion, ivec2(view.origin) + other).r, 1.0) / (1.0 + gap * gap * gap * gap);
  }
  return sum.x / sum.y;
}

void main() {
  float depth = depth_at(pixel());
  if (depth == 1.0) return;
  vec3 position = eye_position_of(pixel(), depth);
  if (APPLIES == 0) {
    imageStore(occlusion, scene_texel(), vec4(estimate(position)));
  } else {
    imageStore(scene, scene_texel(), imageLoad(scene, scene_texel()) * vec4(vec3(exp(-5.0 * strength * average(position))), 1.0));
  }
}
#endif
