#undef step

kernel void step(global float4* vertices) { vertices[get_global_id(0)] = 0; }
kernel void advance(global float4* vertices) { vertices[get_global_id(0)] = 0; }
