// Sums up each block of a Field's cells as one cell of a coarser grid.

#if defined(COMPUTE_STAGE)
#include "field_cells.glsl"

layout(local_size_x = 64) in;
layout(binding = 1, rgba32f) writeonly uniform imageBuffer summaries;
uniform ivec2 block;
uniform ivec2 blocks;

void main() {
  int index = int(gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + gl_GlobalInvocationID.x);
  if (index >= blocks.x * blocks.y) return;
  vec2 low = vec2(ivec2(index % blocks.x, index / blocks.x) * block);
  vec2 high = low + vec2(block);
  imageStore(summaries, index, sum_up(vec4(low.x, high.xx, low.x), vec4(low.yy, high.yy)));
}
#endif
