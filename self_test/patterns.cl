// The kernels that send and receive patterns. `pattern_word` is as in patterns.cpp.

uint pattern_word(uint index, uint seed) {
  const uint word = (index + seed * 0x9E3779B9u) * 0x85EBCA6Bu;
  return word ^ (word >> 15);
}

kernel void write_words(global uint* words, uint seed) {
  words[get_global_id(0)] = pattern_word((uint)get_global_id(0), seed);
}

kernel void copy_words(global const uint* from, global uint* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void add_words(global const uint* from, global uint* to) {
  to[get_global_id(0)] += from[get_global_id(0)];
}

#ifdef __IMAGE_SUPPORT__

// Each byte of a word is stored in one channel of a texel, as a level from 0 to 255. Every format holds such
// levels exactly.

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

int4 place(void) { return (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0); }

uint texel_index(void) {
  return (uint)((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
                get_global_id(0));
}

float4 to_levels(uint word) { return convert_float4(as_uchar4(word)) / 255.0f; }

uint from_levels(float4 texel) { return as_uint(convert_uchar4_sat_rte(texel * 255.0f)); }

kernel void read_2d(read_only image2d_t image, global uint* words) {
  words[texel_index()] = from_levels(read_imagef(image, exact, place().xy));
}

kernel void read_2d_integers(read_only image2d_t image, global uint* words) {
  words[texel_index()] = read_imageui(image, exact, place().xy).x;
}

kernel void read_2d_signed(read_only image2d_t image, global uint* words) {
  words[texel_index()] = read_imagei(image, exact, place().xy).x;
}

kernel void read_3d(read_only image3d_t image, global uint* words) {
  words[texel_index()] = from_levels(read_imagef(image, exact, place()));
}

kernel void read_3d_integers(read_only image3d_t image, global uint* words) {
  words[texel_index()] = read_imageui(image, exact, place()).x;
}

kernel void read_3d_signed(read_only image3d_t image, global uint* words) {
  words[texel_index()] = read_imagei(image, exact, place()).x;
}

kernel void write_2d(write_only image2d_t image, uint seed, uint mask) {
  write_imagef(image, place().xy, to_levels(pattern_word(texel_index(), seed) & mask));
}

kernel void write_2d_integers(write_only image2d_t image, uint seed, uint mask) {
  write_imageui(image, place().xy, (uint4)(pattern_word(texel_index(), seed) & mask));
}

kernel void write_2d_signed(write_only image2d_t image, uint seed, uint mask) {
  write_imagei(image, place().xy, (int4)(short)(pattern_word(texel_index(), seed) & mask));
}

#ifdef WRITES_3D_IMAGES
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

kernel void write_3d(write_only image3d_t image, uint seed, uint mask) {
  write_imagef(image, place(), to_levels(pattern_word(texel_index(), seed) & mask));
}

kernel void write_3d_integers(write_only image3d_t image, uint seed, uint mask) {
  write_imageui(image, place(), (uint4)(pattern_word(texel_index(), seed) & mask));
}

kernel void write_3d_signed(write_only image3d_t image, uint seed, uint mask) {
  write_imagei(image, place(), (int4)(short)(pattern_word(texel_index(), seed) & mask));
}

#endif
#endif
