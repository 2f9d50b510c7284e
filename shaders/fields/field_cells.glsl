// Reading a Field's cells, and summing up those within a shape.
//
// The summary of some colours is their average, premultiplied so that a clear cell adds none to its neighbours. That
// of some values holds, as positions in the colour map:
//   x  the average of the numbers among them, times y
//   y  the share of them that are numbers, and not NaN
//   z  the greatest number
//   w  1 if any is NaN

#include "../arrays/paint.glsl"

layout(binding = 1) uniform usamplerBuffer words;
// Stride and offset in words. Each cell is FLOATS floats or, if that is zero, four bytes of colour. With ARE_BLOCKS it
// is a summary.
uniform ivec2 element;
uniform ivec2 cells;
// Less than `cells` where the last blocks are not full.
uniform vec2 extent;

const float no_number = -1e38;

vec4 cell(ivec2 at) {
  at = clamp(at, ivec2(0), cells - 1);
  int first = (at.y * cells.x + at.x) * element.x + element.y;
  vec4 value = FLOATS == 0 ? unpackUnorm4x8(texelFetch(words, first).x) : vec4(0, 0, 0, 1);
  for (int i = 0; i < FLOATS; ++i) value[i] = uintBitsToFloat(texelFetch(words, first + i).x);
  if (ARE_BLOCKS != 0) return value;
  value = paint_begin(value);
  if (paint_mode == paint_colors) return vec4(value.rgb * value.a, value.a);
  return isnan(value.x) ? vec4(0, 0, no_number, 1) : vec4(value.x, 1, value.x, 0);
}

float least(vec4 v) { return min(min(v.x, v.y), min(v.z, v.w)); }

float greatest(vec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }

// Where a convex quadrilateral, with its corners in order, begins and ends on the line at `y`.
vec2 span_at(vec4 xs, vec4 ys, float y) {
  bvec4 crosses = notEqual(lessThanEqual(ys, vec4(y)), lessThanEqual(ys.yzwx, vec4(y)));
  vec4 x = xs + (xs.yzwx - xs) * (y - ys) / (ys.yzwx - ys);
  return vec2(least(mix(vec4(extent.x), x, crosses)), greatest(mix(vec4(0), x, crosses)));
}

// The first and the last cell that a span enters by more than a rounding error.
ivec2 cells_within(vec2 span) {
  float slack = min(0.01, 0.25 * (span.y - span.x));
  return ivec2(floor(span + vec2(slack, -slack)));
}

// The summary of the cells within such a quadrilateral, each weighted by how much of it is within.
vec4 sum_up(vec4 xs, vec4 ys) {
  // Drivers kill a shader that loops too long. The coarser grids keep pixels below these limits, except for some near a
  // horizon.
  const int most_rows = 2048;
  const int most_cells = 16384;

  vec2 height = clamp(vec2(least(ys), greatest(ys)), 0.0, extent.y);
  ivec2 rows = cells_within(height);
  int row_step = (rows.y - rows.x) / most_rows + 1;
  int most_columns = most_cells / ((rows.y - rows.x) / row_step + 1);
  vec4 sum = vec4(0);
  vec2 peak = vec2(no_number, 0);
  float area = 0.0;
  for (int y = rows.x; y <= rows.y; y += row_step) {
    vec2 row = clamp(vec2(y, y + 1), height.x, height.y);
    // For the maximum, each cell whose middle is inside must be visited, or there might be no pixel that shows it.
    float line = MAXIMUM != 0 ? clamp(y + 0.5, mix(row.x, row.y, 0.01), mix(row.x, row.y, 0.99)) : 0.5 * (row.x + row.y);
    vec2 span = clamp(span_at(xs, ys, line), 0.0, extent.x);
    if (!(span.x < span.y)) continue;
    ivec2 columns = cells_within(span);
    int column_step = (columns.y - columns.x) / most_columns + 1;
    for (int x = columns.x; x <= columns.y; x += column_step) {
      float weight = (min(x + 1.0, span.y) - max(float(x), span.x)) * (row.y - row.x);
      vec4 summary = cell(ivec2(x, y));
      sum += weight * summary;
      peak = max(peak, summary.zw);
      area += weight;
    }
  }
  // A pixel on the Field's edge may only graze it.
  if (!(area > 0.0)) return cell(ivec2(clamp(vec2(dot(xs, vec4(0.25)), dot(ys, vec4(0.25))), vec2(0), extent)));
  return paint_mode == paint_colors ? sum / area : vec4(sum.xy / area, peak);
}
