// Paints the tiles and the budget's bar. Colours are sRGB, and y grows upwards.

// How much of a pixel a rounded box covers.
float coverage(float2 pixel, float2 low, float2 high, float radius) {
  const float2 beyond = fmax(fmax(low + radius - pixel, pixel - high + radius), 0.0f);
  return clamp(radius + 0.5f - length(beyond), 0.0f, 1.0f);
}

float thumbnail_at(const global uchar* thumbnail, float2 unit) {
  const float2 at = clamp(unit, 0.0f, 0.999f) * (SIDE - 1);
  const global uchar* corner = thumbnail + (int)at.y * SIDE + (int)at.x;
  const float2 within = at - floor(at);
  return mix(mix((float)corner[0], (float)corner[1], within.x),
             mix((float)corner[SIDE], (float)corner[SIDE + 1], within.x), within.y) /
         255;
}

// `bar` holds the end of rendering's part of the bar, the end of the tiles' part, and the bar's bottom and
// top.
kernel void paint(const global uchar* thumbnails, const global float4* colors, uint tiles, int2 grid,
                  float grid_bottom, float4 bar, float4 rendering, float4 on_device, float4 background,
                  global uchar4* canvas) {
  const float2 size = (float2)(get_global_size(0), get_global_size(1));
  const float2 pixel = (float2)(get_global_id(0), get_global_id(1)) + 0.5f;
  float4 color = background;
  if (pixel.y >= grid_bottom) {
    const float2 cell = (float2)(size.x, size.y - grid_bottom) / convert_float2(grid);
    const float2 from_top = (float2)(pixel.x, size.y - pixel.y);
    const float2 place = floor(from_top / cell);
    const uint tile = (uint)place.y * grid.x + (uint)place.x;
    if (tile < tiles) {
      const float gap = 0.05f * fmin(cell.x, cell.y);
      const float light = thumbnail_at(thumbnails + tile * SIDE * SIDE, from_top / cell - place);
      color = mix(color, colors[tile] * (0.72f + 0.28f * light),
                  coverage(from_top, place * cell + gap, (place + 1) * cell - gap, 2.5f * gap));
    }
  } else {
    const float share = pixel.x / size.x;
    const float4 fill = share < bar.x   ? rendering
                        : share < bar.y ? on_device
                                        : (float4)(0.25f, 0.27f, 0.31f, 1);
    color = mix(color, fill, coverage(pixel, (float2)(3, bar.z), (float2)(size.x - 3, bar.w), 8));
  }
  canvas[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
      convert_uchar4_sat_rte((float4)(color.xyz, 1) * 255);
}
