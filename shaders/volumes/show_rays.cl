// Turns the rays' states into a Layer. It also has the checksum that tells when what GL has drawn has
// changed.

#include "rays.cl"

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

kernel void show_opaque(CastView view, global const RayState* states, int mode, global const float4* table,
                        global uint2* pixels) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  if (pixel.x >= view.size.x || pixel.y >= view.size.y) return;
  const RayState state = states[ray_index(&view, pixel / view.pixel_stride)];
  const float4 light = shown_light(state, mode, table);
  const uint color = as_uint(convert_uchar4_sat_rte((float4)(to_srgb(light.xyz), 1.0f) * 255.0f));
  pixels[ray_index(&view, pixel)] =
      light.w > 0.0f ? (uint2)(color, as_uint(window_depth_of(&view, state.depth))) : (uint2)UINT_MAX;
}

// A draft has no edges worth antialiasing.
kernel void show_surfaces(global const Passage* passages, uint count, int stride, global uint* surfaces) {
  const uint pixel = get_global_id(0);
  if (pixel < count) surfaces[pixel] = stride == 1 ? passages[pixel].surfaces : 0;
}

// Makes Layer::order, from one view after another.
kernel void show_order(global const RayState* states, int2 size, int stride, int mode, uint views_before,
                       global float* order) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  if (pixel.x >= size.x || pixel.y >= size.y) return;
  const RayState state = states[pixel.y / stride * size.x + pixel.x / stride];
  const float place = mode == MODE_MAXIMUM  ? -as_float(state.light[0])
                      : state.depth != 0.0f ? state.depth
                                            : MAXFLOAT;
  order += pixel.y * size.x + pixel.x;
  *order = views_before > 0 ? fmin(*order, place) : place;
}

kernel void sum_words(global const uint* words, uint count, global uint* checksum) {
  uint sum = 0;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0))
    sum += checksum_term(as_float(words[i]), i);
  atomic_add(checksum, sum);
}
