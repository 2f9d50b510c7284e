// Counts the small and the large spheres, and lists the large ones for GL. A group takes one block of
// SPHERE_BLOCK spheres, and `first_block` is the number of the launch's first.

#include "sphere_outline.cl"

#define PER_ITEM (SPHERE_BLOCK / SPHERE_GROUP)

// A block's word has the number of its large spheres in the low half, and that of its small ones in the high.
kernel void count_spheres(SphereView view, POINT_ARRAYS, uint first_block, global uint* counts) {
  local uint sum;
  const uint item = get_local_id(0);
  if (item == 0) sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const PointArrays arrays = POINT_ARRAYS_VALUE;
  const uint start = get_group_id(0) * SPHERE_BLOCK;
  const uint end = min(start + SPHERE_BLOCK, point_count(&arrays));
  uint own = 0;
  for (uint i = start + item; i < end; i += SPHERE_GROUP) {
    Sphere sphere;
    const SphereSize size = outline_sphere(&view, &arrays, i, &sphere);
    own += size == SPHERE_LARGE ? 1 : size == SPHERE_SMALL ? 0x10000 : 0;
  }
  if (own != 0) atomic_add(&sum, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) counts[first_block + get_group_id(0)] = sum;
}

// Writes five words for each large sphere: its position, its radius and its colour. They keep their order,
// which decides between two at the very same depth. `starts` has each block's first place in the list, and
// then the list's length.
kernel void list_large_spheres(SphereView view, POINT_ARRAYS, uint first_block, global const uint* starts,
                               global uint* list) {
  local uint counts[SPHERE_GROUP];
  const uint item = get_local_id(0);
  const PointArrays arrays = POINT_ARRAYS_VALUE;
  uint place = starts[first_block + get_group_id(0)];
  const uint last_place = starts[first_block + get_group_id(0) + 1];
  const uint start = get_global_id(0) * PER_ITEM;
  const uint end = place == last_place ? 0 : min(start + PER_ITEM, point_count(&arrays));
  Sphere sphere;
  uint own = 0;
  for (uint i = start; i < end; ++i) own += outline_sphere(&view, &arrays, i, &sphere) == SPHERE_LARGE;
  counts[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (own == 0) return;
  for (uint before = 0; before < item; ++before) place += counts[before];
  for (uint i = start; i < end && place < last_place; ++i) {
    if (outline_sphere(&view, &arrays, i, &sphere) != SPHERE_LARGE) continue;
    global uint* words = list + 5 * (size_t)place++;
    vstore4(as_uint4((float4)(sphere.position, sphere.ball.w)), 0, words);
    words[4] = point_color(&arrays, i);
  }
}
