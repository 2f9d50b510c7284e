// Turns the rays' states into a Layer. It also has the checksum that tells when the scene's depth has
// changed.

#include "rays.cl"

float4 shown_light(RayState state, int mode, global const float4* table) {
  if (mode != MODE_MAXIMUM) return light_of(state);
  // The lowest values fade out, so that the volume's box does not show.
  const float position = as_float(state.light[0]);
  return (float4)(table[table_index(position)].xyz, 1.0f) * fmin(position * (8.0f / TABLE_SIZE), 1.0f);
}

// Between rays that stand for several pixels each, the light is interpolated.
kernel void show_translucent(global const RayState* states, int2 size, int stride, int mode,
                             global const float4* table, global half* pixels) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  if (pixel.x >= size.x || pixel.y >= size.y) return;
  float4 light;
  if (stride == 1) {
    light = shown_light(states[pixel.y * size.x + pixel.x], mode, table);
  } else {
    const float2 at = fmax((convert_float2(pixel) + 0.5f) / stride - 0.5f, 0.0f);
    const int2 low = convert_int2(at);
    const int2 high = min(low + 1, (size - 1) / stride);
    const float2 weight = at - convert_float2(low);
    light = mix(mix(shown_light(states[low.y * size.x + low.x], mode, table),
                    shown_light(states[low.y * size.x + high.x], mode, table), weight.x),
                mix(shown_light(states[high.y * size.x + low.x], mode, table),
                    shown_light(states[high.y * size.x + high.x], mode, table), weight.x),
                weight.y);
  }
  vstore_half4(light, pixel.y * size.x + pixel.x, pixels);
}

// `linearize` is CastView's, which this inverts.
kernel void show_opaque(global const RayState* states, int2 size, int stride, float4 linearize,
                        global const float4* table, global uint2* pixels) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  if (pixel.x >= size.x || pixel.y >= size.y) return;
  const RayState state = states[pixel.y / stride * size.x + pixel.x / stride];
  const float4 light = (float4)(table[table_index(as_float(state.light[0]))].xyz, 1.0f);
  const float4 srgb = select(1.055f * powr(light, 1.0f / 2.4f) - 0.055f, 12.92f * light, light < 0.0031308f);
  const float depth = (linearize.z * state.depth - linearize.x) / (linearize.y - linearize.w * state.depth);
  pixels[pixel.y * size.x + pixel.x] =
      state.light[1] > 0 ? (uint2)(as_uint(convert_uchar4_sat_rte(srgb * 255.0f)), as_uint(fmax(depth, 0.0f)))
                         : (uint2)UINT_MAX;
}

kernel void sum_depths(global const float* depths, uint count, global uint* checksum) {
  uint sum = 0;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) sum += checksum_term(depths[i], i);
  atomic_add(checksum, sum);
}
