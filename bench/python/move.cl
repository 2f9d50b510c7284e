// A ring of points, each of which circles at a speed of its own.

kernel void place(global float4* points) {
  const float i = get_global_id(0), share = i / get_global_size(0);
  const float angle = 6.2831853f * share, radius = 0.6f + 0.3f * sin(i);
  points[get_global_id(0)] = (float4)(radius * cos(angle), radius * sin(angle), 0.1f * cos(i * 0.37f), 1);
}

kernel void move(global float4* points, float dt) {
  const float4 p = points[get_global_id(0)];
  const float turn = dt / length(p.xy);
  points[get_global_id(0)].xy = cos(turn) * p.xy + sin(turn) * (float2)(-p.y, p.x);
}

kernel void four(global float* a, global const float* b, global const float* c, global const float* d) {
  a[0] = b[0] + c[0] + d[0];
}
