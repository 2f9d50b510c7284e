// Tries out a device's interpolation of 3D images in the way that cast.cl relies on it.

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Adds up the texels at x = 1, and the samples a quarter of the way there from x = 0. The loop keeps some
// compilers from inlining this, and rusticl on llvmpipe then reads the kernel's first image with its first
// sampler.
float2 sums_in(read_only image3d_t image, int slices) {
  float2 sums = 0.0f;
  for (int z = 0; z < slices; ++z) {
    sums += (float2)(read_imagef(image, nearest, (int4)(1, 0, z, 0)).x,
                     read_imagef(image, linear, (float4)(0.75f, 0.5f, z + 0.5f, 0.0f)).x);
  }
  return sums;
}

kernel void sample_step(read_only image3d_t zeros, read_only image3d_t step, int slices,
                        global float2* sums) {
  *sums = sums_in(step, slices) - sums_in(zeros, slices);
}
