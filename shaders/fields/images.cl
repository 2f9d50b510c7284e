// Copies a 2D image's texels to a buffer, x fastest.

int2 texel(void) { return (int2)(get_global_id(0), get_global_id(1)); }

bool is_inside(int2 size) { return all(texel() < size); }

size_t texel_index(int2 size) { return get_global_id(1) * size.x + get_global_id(0); }

kernel void gather_float(read_only image2d_t image, global float* out) {
  const int2 size = get_image_dim(image);
  if (is_inside(size)) out[texel_index(size)] = read_imagef(image, texel()).x;
}

kernel void gather_float4(read_only image2d_t image, global float4* out) {
  const int2 size = get_image_dim(image);
  if (is_inside(size)) out[texel_index(size)] = read_imagef(image, texel());
}

kernel void gather_uint(read_only image2d_t image, global uint* out) {
  const int2 size = get_image_dim(image);
  if (is_inside(size)) out[texel_index(size)] = read_imageui(image, texel()).x;
}

kernel void gather_int(read_only image2d_t image, global int* out) {
  const int2 size = get_image_dim(image);
  if (is_inside(size)) out[texel_index(size)] = read_imagei(image, texel()).x;
}
