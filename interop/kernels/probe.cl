// The probe passes its patterns through these, to and from shared objects.

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void copy_buffer(global const uint* from, global uint* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

#ifdef __IMAGE_SUPPORT__

kernel void copy_2d(read_only image2d_t from, write_only image2d_t to) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, exact, at));
}

kernel void copy_2d_integers(read_only image2d_t from, write_only image2d_t to) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(to, at, read_imageui(from, exact, at));
}

kernel void copy_2d_signed(read_only image2d_t from, write_only image2d_t to) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagei(to, at, read_imagei(from, exact, at));
}

#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

kernel void copy_3d(read_only image3d_t from, write_only image3d_t to) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imagef(to, at, read_imagef(from, exact, at));
}

kernel void copy_3d_integers(read_only image3d_t from, write_only image3d_t to) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imageui(to, at, read_imageui(from, exact, at));
}

kernel void copy_3d_signed(read_only image3d_t from, write_only image3d_t to) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imagei(to, at, read_imagei(from, exact, at));
}

#endif
#endif
