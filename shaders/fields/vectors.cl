// Reading a grid of vectors, and taking arrows from it.

#include "../arrays/elements.cl"
#include "types.h"

ulong index_of(const VectorGrid* grid, int3 voxel) {
  return ((ulong)voxel.z * grid->size.y + voxel.y) * grid->size.x + voxel.x;
}

// A place as a position from the grid's origin. A single slice lies at the origin's z.
float3 position_of(const VectorGrid* grid, float3 place) {
  return (float3)(place.xy, grid->size.z == 1 ? 0.0f : place.z) * grid->spacing.xyz * grid->spacing.w;
}

// Writes the arrows at the voxels `start + stride * (x, y, z)`, for all (x, y, z) below `counts`, that lie in
// one chunk. Each is a position with the speed in w, and a vector.
kernel void gather_arrows(VectorGrid grid, global const uchar* chunk, ulong first, int4 start, int4 stride,
                          int4 counts, global float4* points, global float4* vectors) {
  const size_t i = get_global_id(0);
  const int3 arrow =
      (int3)((int)(i % counts.x), (int)(i / counts.x % counts.y), (int)(i / counts.x / counts.y));
  if (arrow.z >= counts.z) return;
  const int3 voxel = start.xyz + stride.xyz * arrow;
  const ulong index = index_of(&grid, voxel);
  if (index < first || index - first >= grid.chunk_size) return;
  const float3 vector = load_vector(chunk, grid.layout, index - first);
  const bool is_number = all(isfinite(vector));
  points[i] = (float4)(position_of(&grid, convert_float3(voxel) + 0.5f), is_number ? length(vector) : NAN);
  vectors[i] = is_number ? (float4)(vector, 0.0f) : (float4)0.0f;
}
