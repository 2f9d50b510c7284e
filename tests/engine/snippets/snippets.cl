// PoCL renames its built-in functions with macros.
#undef step

kernel void step(global const float4* in, global float4* out, uint count, local float4* tile) {}
kernel void advance(global const float4* in, global float4* out, uint count, local float4* tile) {}
kernel void paint(global float* level, float3 position) {}
kernel void poke(global float* level, float2 position) {}
kernel void measure(global const float* speed, int width, global float* row_energy) {}
kernel void conduct(global const float* heat, global const float* power, global float* next) {}
kernel void hotspot(global float* power, global float* in, global float* out, int nx, int ny, int nz) {}
kernel void correct(global const ushort* raw, global ushort* counts) {}
kernel void trace(global float4* sums, float16 pixel_to_world, uint pass) {}
