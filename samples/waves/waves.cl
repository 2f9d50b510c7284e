// The wave equation on a grid, in cells and steps, by the symplectic Euler method.

#define WAVE_SPEED 0.5f

int2 cell(void) { return (int2)(get_global_id(0), get_global_id(1)); }

int2 grid(void) { return (int2)(get_global_size(0), get_global_size(1)); }

// Cells beyond the edge repeat the edge.
int index_of(int2 at) {
  at = clamp(at, (int2)(0), grid() - 1);
  return at.y * grid().x + at.x;
}

float bump(float2 centre, float radius) {
  const float2 offset = (convert_float2(cell()) + 0.5f - centre) / radius;
  const float falloff = fmax(1.0f - dot(offset, offset), 0.0f);
  return falloff * falloff;
}

kernel void accelerate(global const float* level, global float* speed, float strength, float phase) {
  const int2 at = cell();
  const float curvature = level[index_of(at + (int2)(1, 0))] + level[index_of(at - (int2)(1, 0))] +
                          level[index_of(at + (int2)(0, 1))] + level[index_of(at - (int2)(0, 1))] -
                          4.0f * level[index_of(at)];

  const float2 middle = 0.5f * convert_float2(grid());
  const float emitters = bump(middle + (float2)(-40, -16), 4.0f) + bump(middle + (float2)(40, 16), 4.0f);
  const float push = emitters > 0.0f ? 0.12f * strength * emitters * sinpi(2.0f * phase) : 0.0f;

  // A beach along the edges swallows the waves.
  const int2 to_edge = min(at, grid() - 1 - at);
  const float beach = fmax(1.0f - min(to_edge.x, to_edge.y) / 40.0f, 0.0f);
  const float kept = 1.0f - 0.12f * beach * beach;
  speed[index_of(at)] = kept * (speed[index_of(at)] + WAVE_SPEED * WAVE_SPEED * curvature + push);
}

// A slow leak lets the level settle at zero after it has been poked.
kernel void move(global float* level, global const float* speed) {
  level[index_of(cell())] = 0.9995f * level[index_of(cell())] + speed[index_of(cell())];
}

kernel void poke(global float* level, float2 position) {
  level[index_of(cell())] = mix(level[index_of(cell())], 3.0f, bump(position, 9.0f));
}

// Sums the kinetic and potential energy of one row in each work item. The host adds the rows, in the same
// order each time.
kernel void measure(global const float* level, global const float* speed, int width,
                    global float* row_energy) {
  const int y = get_global_id(0);
  const int below = y > 0 ? width : 0;
  float sum = 0.0f;
  for (int i = y * width + 1; i < (y + 1) * width; ++i) {
    const float2 slope = level[i] - (float2)(level[i - 1], level[i - below]);
    sum += speed[i] * speed[i] + WAVE_SPEED * WAVE_SPEED * dot(slope, slope);
  }
  row_energy[y] = 0.5f * sum;
}
