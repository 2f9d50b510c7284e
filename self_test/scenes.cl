// The kernels that put the subject of each scene at `place`. The defines are as in scenes.hpp.

kernel void move_vertices(global const float4* model, global float4* vertices, float2 place) {
  vertices[get_global_id(0)] = model[get_global_id(0)] + (float4)(place, 0.0f, 0.0f);
}

// Returns 1 for the cells or voxels of the subject, and 0 for the rest. Cells are one unit wide.
float coverage(float2 place) {
  const float2 middle = (float2)(get_global_id(0), get_global_id(1)) + 0.5f - 0.5f * SCENE_SIDE;
  return all(fabs(middle - place) < (float2)(SUBJECT_REACH)) ? 1.0f : 0.0f;
}

// A volume's first and last slices stay empty, so that a ray crosses the subject's surface.
kernel void mark_cells(global float* values, float2 place) {
  const size_t z = get_global_id(2);
  const size_t depth = get_global_size(2);
  const bool is_empty = depth > 1 && (z == 0 || z == depth - 1);
  values[(z * SCENE_SIDE + get_global_id(1)) * SCENE_SIDE + get_global_id(0)] =
      is_empty ? 0.0f : coverage(place);
}

#ifdef __IMAGE_SUPPORT__
kernel void mark_texels(write_only image2d_t image, float2 place, float4 color) {
  write_imagef(image, (int2)(get_global_id(0), get_global_id(1)),
               (float4)(coverage(place) * color.xyz, 1.0f));
}
#endif
