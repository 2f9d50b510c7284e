// Draws small spheres into kernel samples, which compositor/layers.h describes. Each pixel is computed as the
// fragment stage of spheres.glsl computes it.
//
// The screen is divided into tiles of SPHERE_TILE pixels a side, and a sphere that lies behind all that fills
// its tiles is skipped. The first launch draws the spheres that would have shown in the frame before. The
// second tests the others against what the first has drawn. So that frame only decides which launch draws a
// sphere.

#include "sphere_outline.cl"

// The same as `shade` in <tandem/view.glsl>.
float3 shade(float3 albedo, float3 normal, float3 to_eye) {
  const float3 key = (float3)(-0.45f, 0.6f, 0.66f) * 1.0009513f;
  const float3 fill = (float3)(0.75f, -0.2f, 0.35f) * 1.1744404f;
  const float diffuse = 0.8f * fmax(dot(normal, key), 0.0f) + 0.14f * fmax(dot(normal, fill), 0.0f);
  const float sky = 0.09f + 0.05f * normal.y;
  const float3 halfway = key + to_eye;
  // Below a half, the highlight is far too faint to see, and its powers would be subnormal.
  const float glint = fmax(dot(normal, halfway) * rsqrt(dot(halfway, halfway)), 0.5f);
  const float second = glint * glint;
  const float fourth = second * second;
  const float sixteenth = (fourth * fourth) * (fourth * fourth);
  const float highlight = 0.22f * (sixteenth * sixteenth) * (sixteenth * sixteenth) * fourth * second;
  const float slant = 1.0f - clamp(dot(normal, to_eye), 0.0f, 1.0f);
  const float rim = 0.2f * (slant * slant) * (slant * slant);
  return albedo * (diffuse + sky + rim) + highlight;
}

float3 albedo_of(uint srgb) {
  const float3 c = convert_float4(as_uchar4(srgb)).xyz * (1.0f / 255.0f);
  return select(c * (1.0f / 12.92f), powr((c + 0.055f) * (1.0f / 1.055f), (float3)(2.4f)), c > 0.04045f);
}

uint pack_light(float3 light) {
  const uint3 root =
      convert_uint3(sqrt(clamp(light * (1.0f / BRIGHTEST_SAMPLE), 0.0f, 1.0f)) * 1023.0f + 0.5f);
  return root.x | root.y << 10 | root.z << 20;
}

// Depth bits that are less than those of all the sphere's pixels, however those round.
uint nearest_depth(const SphereView* view, float4 ball) {
  return sub_sat(as_uint(fmax(window_depth(view, ball.z + reach_of(view, ball)) - 4e-7f, 0.0f)), 1u);
}

bool is_behind_tiles(const SphereView* view, global const uint* tiles, int4 box, uint depth) {
  const int4 range = box / SPHERE_TILE;
  for (int y = range.y; y <= range.w; ++y) {
    for (int x = range.x; x <= range.z; ++x) {
      if (depth <= tiles[y * view->tiles.x + x]) return false;
    }
  }
  return true;
}

// The two words of a pixel's plane: the light and the depth.
global uint* sample_at(const SphereView* view, global uint* samples, int plane, int2 pixel) {
  return samples + 2 * ((plane * view->size.y + pixel.y) * view->size.x + pixel.x);
}

// Without 64-bit atomics, pass 0 finds the depths and pass 1 their light.
void draw_sphere_pixel(const SphereView* view, global uint* samples, int pass, float4 ball, float3 albedo,
                       int2 pixel, uint hidden_behind) {
  const float size = pixel_size_at(view, ball.z);
  const float2 on_ray = (convert_float2(pixel) + 0.5f - (float2)(view->axis[0], view->axis[1])) * size;
  const float3 offset = (float3)(on_ray - ball.xy, 0.0f);
  float3 to_eye = view->is_perspective ? -(float3)(on_ray, ball.z) : (float3)(0.0f, 0.0f, 1.0f);
  to_eye *= rsqrt(dot(to_eye, to_eye));
  const float3 nearest = offset - dot(offset, to_eye) * to_eye;
  const float miss = dot(nearest, nearest);
  const float coverage = (ball.w - sqrt(miss)) * RECIPROCAL(size) + 0.5f;
  const int covered = (int)clamp(coverage * KERNEL_SAMPLES + 0.5f, 0.0f, (float)KERNEL_SAMPLES);
  if (covered == 0) return;

  const float3 surface = nearest + sqrt(fmax(ball.w * ball.w - miss, 0.0f)) * to_eye;
  const uint depth = as_uint(fmax(window_depth(view, ball.z + surface.z), FLT_MIN));
  global uint* sample = sample_at(view, samples, covered - 1, pixel);
  if (depth > hidden_behind || depth > PEEK(sample + 1)) return;
#if !WIDE_ATOMICS
  if (pass == 0) {
    if (atomic_min(sample + 1, depth) > depth) atomic_xchg(sample, ~0u);
    return;
  }
#endif
  const uint light = pack_light(shade(albedo, surface * rsqrt(dot(surface, surface)), to_eye));
#if WIDE_ATOMICS
  atom_min((global ulong*)sample, upsample(depth, light));
#else
  atomic_min(sample, light);
#endif
}

// `present` is null in the first launch.
kernel void draw_spheres(SphereView view, POINT_ARRAYS, global const uint* earlier,
                         global const uint* present, int pass, global uint* samples) {
  // Few spheres of a group are left after culling. They are listed, so that all its work items can share
  // them.
  local float4 balls[SPHERE_GROUP];
  local int4 boxes[SPHERE_GROUP];
  local float4 albedos[SPHERE_GROUP];
  local uint listed;
  const uint item = get_local_id(0);
  if (item == 0) listed = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const PointArrays arrays = POINT_ARRAYS_VALUE;
  const uint i = get_global_id(0);
  Sphere sphere;
  if (i < point_count(&arrays) && outline_sphere(&view, &arrays, i, &sphere) == SPHERE_SMALL) {
    const uint depth = nearest_depth(&view, sphere.ball);
    const bool was_hidden = is_behind_tiles(&view, earlier, sphere.box, depth);
    if (present ? was_hidden && !is_behind_tiles(&view, present, sphere.box, depth) : !was_hidden) {
      const uint place = atomic_inc(&listed);
      balls[place] = sphere.ball;
      boxes[place] = sphere.box;
      albedos[place] = (float4)(albedo_of(point_color(&arrays, i)), 0.0f);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint place = item / SPHERE_LANES; place < listed; place += SPHERE_GROUP / SPHERE_LANES) {
    const float4 ball = balls[place];
    const int4 box = boxes[place];
    const uint depth = nearest_depth(&view, ball);
    // The sphere's lanes take the pixels of its box in turn, row after row.
    for (int2 pixel = (int2)(box.x + item % SPHERE_LANES, box.y);; pixel.x += SPHERE_LANES) {
      while (pixel.x > box.z) pixel += (int2)(box.x - box.z - 1, 1);
      if (pixel.y > box.w) break;
      const uint filled = PEEK(sample_at(&view, samples, KERNEL_SAMPLES - 1, pixel) + 1);
      if (depth <= filled) draw_sphere_pixel(&view, samples, pass, ball, albedos[place].xyz, pixel, filled);
    }
  }
}

// Finds the depth behind which nothing can show anywhere in a tile.
kernel void find_tile_depths(SphereView view, global const uint* samples, global uint* tiles) {
  const int2 tile = (int2)(get_global_id(0), get_global_id(1));
  if (tile.x >= view.tiles.x || tile.y >= view.tiles.y) return;
  const int2 end = min((tile + 1) * SPHERE_TILE, view.size);
  uint farthest = 0;
  for (int y = tile.y * SPHERE_TILE; y < end.y; ++y) {
    for (int x = tile.x * SPHERE_TILE; x < end.x; ++x)
      farthest = max(farthest, samples[2 * (((KERNEL_SAMPLES - 1) * view.size.y + y) * view.size.x + x) + 1]);
  }
  tiles[tile.y * view.tiles.x + tile.x] = farthest;
}
