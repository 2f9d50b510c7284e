// Sums up the cells of a Field, from `first` to `end`, in blocks. field_cells.glsl defines the summaries.

#include "../arrays/value_colors.cl"

// Adds one chunk, which holds the rows from `rows.x` up to `rows.y`, to the blocks that it touches. Each row
// is added by itself and in order, so the result does not depend on where chunks end.
kernel void digest_rows(global const uchar* data, ElementLayout layout, int width, int2 rows, int2 first,
                        int2 end, int2 block, int first_block_row, int combines_cells, ToMap to_map,
                        global float4* summaries) {
  const int2 at = (int2)(get_global_id(0), first_block_row + get_global_id(1));
  int2 low = first + at * block;
  if (low.x >= end.x) return;
  int2 high = min(low + block, end);
  if (!combines_cells) {
    low += (high - low) / 2;
    high = low + 1;
  }
  if (high.y <= rows.x || low.y >= rows.y) return;

  global float4* summary = summaries + (size_t)at.y * ((end.x - first.x - 1) / block.x + 1) + at.x;
  float4 sum = low.y >= rows.x ? (float4)(0.0f, 0.0f, -1e38f, 0.0f) : *summary;
  for (int y = max(low.y, rows.x); y < min(high.y, rows.y); ++y) {
    float2 row = 0.0f;
    for (int x = low.x; x < high.x; ++x) {
      const float found = load_map_position(data, layout, (size_t)(y - rows.x) * width + x, &to_map);
      if (isnan(found)) {
        sum.w = 1.0f;
        continue;
      }
      const float position = clamp(found, -1e30f, 1e30f);
      row += (float2)(position, 1.0f);
      sum.z = fmax(sum.z, position);
    }
    sum.xy += row / (float)(high.x - low.x);
  }
  if (high.y <= rows.y) sum.xy /= (float)(high.y - low.y);
  *summary = sum;
}
