// Marching tetrahedra over the cube from -1 to 1. Each work item takes one row of cells, first to count its
// vertices and then to write them, so the triangles come in the same order on every run.

// Returns a value that is negative inside a thickened gyroid, which is trimmed to a ball. `shape` is
// (frequency, thickness, time, 0).
float field(float3 p, float4 shape) {
  const float3 q = shape.x * p + shape.z * (float3)(0.5f, 0.3f, 0.4f);
  const float gyroid = dot(native_sin(q), native_cos(q.yzx));
  const float thickness = shape.y * (1.0f + 0.3f * native_sin(shape.z + 3.0f * p.y));
  const float wall = (gyroid * gyroid - thickness * thickness) / shape.x;
  const float ball = length(p) - 0.97f;
  const float blend = fmax(0.1f - fabs(wall - ball), 0.0f);
  return fmax(wall, ball) + blend * blend / 0.4f;
}

kernel void sample_field(float4 shape, global float* samples) {
  const int corners = get_global_size(0);
  const int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
  samples[(at.z * corners + at.y) * corners + at.x] =
      field(2.0f * convert_float3(at) / (corners - 1) - 1.0f, shape);
}

// A cell's corner number has a bit for each axis. These six tetrahedra share the diagonal from 0 to 7.
constant uchar tetrahedra[6][4] = {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7},
                                   {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}};

int3 corner_offset(int corner) { return (int3)(corner, corner >> 1, corner >> 2) & 1; }

// Loads a cell's corners. Returns a bit for each that is inside.
uint load_cell(global const float* samples, int3 cell, float* values) {
  const int corners = get_global_size(0) + 1;
  uint inside = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const int3 at = cell + corner_offset(corner);
    values[corner] = samples[(at.z * corners + at.y) * corners + at.x];
    inside |= (values[corner] < 0.0f) << corner;
  }
  return inside;
}

// Lists the edges of a tetrahedron that the surface cuts, as a strip of 0, 3 or 4 pairs of corners.
int cut_edges(int tetrahedron, uint inside, int2* edges) {
  int count = 0;
  for (int i = 0; i < 16; ++i) {
    const int2 edge = (int2)(tetrahedra[tetrahedron][i / 4], tetrahedra[tetrahedron][i % 4]);
    if ((inside >> edge.x & 1) && !(inside >> edge.y & 1)) edges[count++] = edge;
  }
  return count;
}

kernel void count_rows(global const float* samples, global uint* row_counts) {
  const int cells = get_global_size(0);
  uint vertices = 0;
  for (int x = 0; x < cells; ++x) {
    float values[8];
    int2 edges[4];
    const uint inside = load_cell(samples, (int3)(x, get_global_id(0), get_global_id(1)), values);
    if (inside == 0 || inside == 255) continue;
    for (int t = 0; t < 6; ++t) vertices += 3 * max(cut_edges(t, inside, edges) - 2, 0);
  }
  row_counts[get_global_id(1) * cells + get_global_id(0)] = vertices;
}

uint sum(global const uint* counts, int length) {
  uint total = 0;
  for (int i = 0; i < length; ++i) total += counts[i];
  return total;
}

kernel void count_slabs(global const uint* row_counts, global uint* slab_counts) {
  const int cells = get_global_size(0);
  slab_counts[get_global_id(0)] = sum(row_counts + get_global_id(0) * cells, cells);
}

float3 gradient(float3 p, float4 shape) {
  const float2 step = (float2)(0.004f, 0.0f);
  return (float3)(field(p + step.xyy, shape), field(p + step.yxy, shape), field(p + step.yyx, shape)) -
         field(p, shape);
}

// Vertices beyond `capacity` are counted but not written; the Mesh view then fails with an error.
kernel void emit_rows(global const float* samples, float4 shape, global const uint* row_counts,
                      global const uint* slab_counts, uint capacity, global float4* positions,
                      global float4* normals, global uint* count) {
  const int cells = get_global_size(0);
  const int y = get_global_id(0);
  const int z = get_global_id(1);
  uint next = sum(slab_counts, z) + sum(row_counts + z * cells, y);
  for (int x = 0; x < cells; ++x) {
    float values[8];
    const uint inside = load_cell(samples, (int3)(x, y, z), values);
    if (inside == 0 || inside == 255) continue;
    for (int t = 0; t < 6; ++t) {
      int2 edges[4];
      float3 points[4];
      float3 slopes[4];
      const int cuts = cut_edges(t, inside, edges);
      for (int i = 0; i < cuts; ++i) {
        const float share = values[edges[i].x] / (values[edges[i].x] - values[edges[i].y]);
        const float3 offset =
            mix(convert_float3(corner_offset(edges[i].x)), convert_float3(corner_offset(edges[i].y)), share);
        points[i] = 2.0f * ((float3)(x, y, z) + offset) / cells - 1.0f;
        slopes[i] = normalize(gradient(points[i], shape));
      }
      for (int v = 0; v < 3 * (cuts - 2); ++v, ++next) {
        if (next >= capacity) continue;
        const int i = v / 3 + v % 3;
        positions[next] = (float4)(points[i], length(points[i]));
        normals[next] = (float4)(slopes[i], 0.0f);
      }
    }
  }
  if (y == cells - 1 && z == cells - 1) *count = next;
}
