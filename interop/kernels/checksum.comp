#version 450
// Adds one range of an object's words, called a stretch, to a checksum of two 32-bit sums. Sums do not depend
// on the order of invocations.

layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Words { uint words[]; };
layout(std430, binding = 1) buffer Sums { uint sums[2]; };
layout(location = 0) uniform uint count;
// Differs for each stretch of an object, so that moving data between stretches changes the sums.
layout(location = 1) uniform uint stretch;

// Invertible, so a change to a single word always changes both sums.
uvec2 scramble(uvec2 value) {
  value = (value ^ (value >> 16)) * uvec2(0x6C8E9CF5u, 0xA3B19535u);
  value = (value ^ (value >> 15)) * uvec2(0x2E62A9C5u, 0x4C957F2Du);
  return value ^ (value >> 16);
}

void main() {
  const uvec2 seed = scramble(uvec2(stretch + 1));
  uvec2 sum = uvec2(0);
  for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    sum += scramble(words[i] ^ (seed + i * uvec2(0xDE82EF95u, 0x2F3D8DD7u)));
  }
  atomicAdd(sums[0], sum.x);
  atomicAdd(sums[1], sum.y);
}
