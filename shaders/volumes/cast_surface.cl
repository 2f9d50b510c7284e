// Casts a ray to the surface within one brick.

#include "march.cl"

// The entry of a category that is shown, and otherwise 0.
int shown_category(global const float4* table, float position) {
  const int index = isnan(position) ? NAN_ENTRY : table_index(position);
  return table[index].w > 0.0f ? index : 0;
}

// Whether the surface lies between two positions in the table. A missing sample is on neither side of it.
// Each category has a surface around it.
bool crosses(const CastView* view, global const float4* table, float a, float b) {
  if (CATEGORIES) return shown_category(table, a) != shown_category(table, b);
  return (a < view->level && b >= view->level) || (a >= view->level && b < view->level);
}

// The surface lies between the samples `from` and `to`, the first of which is at `position` in the table.
// Sample 0 is at `start` in the brick.
RayState surface_hit(BRICK_PARAMETERS, const CastView* view, const March* march, float3 start, float from,
                     float to, float position, global const float4* table) {
  for (int halvings = 0; halvings < 5; ++halvings) {
    const float middle = 0.5f * (from + to);
    const bool is_past =
        crosses(view, table, position, table_position(view, sample_at(BRICK, start + middle * march->step)));
    to = is_past ? middle : to;
    from = is_past ? from : middle;
  }
  float value = CATEGORIES || SPACING != SPACING_LINEAR ? sample_at(BRICK, start + to * march->step) : 0.0f;
  float4 color = (float4)(table[table_index(view->level)].xyz, 1.0f);
  if (CATEGORIES) {
    // The surface is that of the category which the ray enters, or else of the one that it leaves.
    if (shown_category(table, table_position(view, value)) == 0)
      value = sample_at(BRICK, start + from * march->step);
    color = table[shown_category(table, table_position(view, value))];
  }
  if (view->color.x >= 0.0f) color.xyz = view->color.xyz;
  const float3 gradient = table_gradient(BRICK, view, start + to * march->step, value);
  return ray_state(lit(view, (float4)(color.xyz, 1.0f), gradient, march->to_viewer, 1.0f) * color.w,
                   depth_of(march, to));
}

// Finds where the values first cross the level, upward or downward, and for a translucent surface every later
// crossing too. Each pair of samples covers one voxel's
// length of ray around its first sample, and the range of that sample's cell includes all the values there.
RayState cast_surface(BRICK_PARAMETERS, const CastView* view, const March* march, float3 start, int k,
                      int end, global const float2* cells, global const float4* table,
                      global const ushort* next_visible, const Shared* shared, RayState state) {
  const float farthest = (march->whole.y - march->whole.x) / march->step_depth;
  int cell_end = k;
  float at_from = NAN;
  bool knows_from = false;
  while (k < end) {
    const float3 middle = start + (float)k * march->step;
    if (k >= cell_end) {
      const CellAhead cell = cell_ahead(shape, march, middle);
      cell_end = k + 2 * cell.pairs;
      if (!matters(view, cells[cell.index], 0.0f, next_visible)) {
        k = cell_end;
        knows_from = false;
        continue;
      }
    }
    const float from = fmax(k - 1.0f, 0.0f);
    const float to = fmin(k + 1.0f, farthest);
    if (!knows_from) at_from = table_position(view, sample_at(BRICK, start + from * march->step));
    const float2 values = samples_at(BRICK, middle, start + to * march->step);
    const float at_middle = table_position(view, values.x);
    const float at_to = table_position(view, values.y);
    bool is_first_half = crosses(view, table, at_from, at_middle);
    for (int left = is_first_half + crosses(view, table, at_middle, at_to); left > 0;
         --left, is_first_half = false) {
      const RayState hit = surface_hit(BRICK, view, march, start, is_first_half ? from : k,
                                       is_first_half ? k : to, is_first_half ? at_from : at_middle, table);
      if (ROLE != CAST_ADDING_FRAGMENTS) return hit;
      add_fragment(view, shared->fragments_to_add_to, shared->passage, hit.depth,
                   light_of(hit) * view->color.w);
      if (state.light[1] == 0) state = hit;
    }
    at_from = at_to;
    knows_from = true;
    k += 2;
  }
  return state;
}
