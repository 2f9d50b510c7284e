typedef struct {
  float4 position;
  float mass;
} Body;

kernel void scale(global float* values, float factor) { values[get_global_id(0)] *= factor; }

kernel void store_integers(global long* out, char a, uint b, long c) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
}

kernel void store_vector(global float3* out, float3 value) { out[0] = value; }

kernel void weigh(const global Body* bodies, Body extra, global float* out) {
  out[0] = bodies[1].mass + extra.mass;
}

kernel void sum_groups(constant uint* values, local uint* scratch, global uint* sums) {
  scratch[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  uint sum = 0;
  for (size_t i = 0; i < get_local_size(0); ++i) sum += scratch[i];
  sums[get_group_id(0)] = sum;
}

kernel void mark_cell(global uint* cells) {
  cells[get_global_id(0) + 4 * get_global_id(1) + 16 * get_global_id(2)] = (uint)get_local_size(0);
}

kernel __attribute__((reqd_work_group_size(2, 1, 1))) void in_pairs(global uint* cells) {
  cells[get_global_id(0)] = (uint)get_local_size(0);
}

kernel void sample_between(read_only image2d_t image, sampler_t sampler, global float* out) {
  out[0] = read_imagef(image, sampler, (float2)(1.0f, 0.5f)).x;
}

kernel void paint(write_only image2d_t image, float value) {
  write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), (float4)(value));
}

kernel void is_null(const global uint* maybe, global uint* out) { out[0] = maybe == 0; }

kernel void through_const_pointer(global uint* const cells) { cells[0] = 9; }

kernel void lie(const global uint* cells) { ((global uint*)cells)[1] = 7; }
