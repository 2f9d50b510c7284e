// Bits that do not pack, as floats from 1 to 2.
kernel void make_noise(global float* cells, ulong first) {
  ulong bits = (first + get_global_id(0) + 1) * 0x9E3779B97F4A7C15UL;
  bits = (bits ^ bits >> 31) * 0xD6E8FEB86659FD93UL;
  cells[get_global_id(0)] = as_float(0x3F800000 | (uint)(bits >> 41));
}

// A 7-point stencil that wraps round. The layers before its first and after its last are those of `below` and
// `above`, which have its size. A whole grid passes itself for both.
kernel void diffuse(const global float* below, const global float* cells, const global float* above,
                    global float* next) {
  const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const size_t row = get_global_size(0), layer = row * get_global_size(1),
               last = layer * (get_global_size(2) - 1);
  const size_t i = z * layer + y * row + x;
  const float around = cells[x > 0 ? i - 1 : i + row - 1] + cells[x + 1 < row ? i + 1 : i + 1 - row] +
                       cells[y > 0 ? i - row : i + layer - row] +
                       cells[y + 1 < get_global_size(1) ? i + row : i + row - layer] +
                       (z > 0 ? cells[i - layer] : below[i + last]) +
                       (i < last ? cells[i + layer] : above[i - last]);
  next[i] = 0.25f * cells[i] + 0.125f * around;
}
