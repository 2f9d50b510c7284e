// Antialiases the edges between pixels that show different surfaces, by the shapes of their staircases. This is
// morphological antialiasing (Reshetov, 2009), guided by the surfaces target in place of the colours, so that it blurs no
// detail within a surface.
//
// A pixel's word in `surfaces` is a sum over the surfaces that it shows. Its two lowest bits mark a silhouette between it
// and the next pixel along x and along y.

layout(binding = 4, r32ui) readonly uniform uimage2DArray surfaces;

uint surfaces_at(ivec2 at) { return imageLoad(surfaces, ivec3(clamp(at, ivec2(0), imageSize(surfaces).xy - 1), 0)).x; }

// `step` leads to one of the pixel's four neighbours.
bool has_edge(ivec2 at, ivec2 step) {
  uint low = surfaces_at(min(at, at + step));
  uint high = surfaces_at(max(at, at + step));
  return (low ^ high) > 3u || (low & (step.x != 0 ? 1u : 2u)) != 0u;
}

// Follows the edge on the `across` side of a pixel. Returns for how many more pixels it runs, and 1 if it then steps
// by exactly one pixel to this side. A higher step is a corner, which stays sharp.
vec2 follow_edge(ivec2 at, ivec2 across, ivec2 along) {
  const int farthest = 16;
  int run = 0;
  for (; run < farthest && has_edge(at + along, across) && !has_edge(at, along); ++run) at += along;
  return vec2(run, has_edge(at, along) && !has_edge(at - across, along) && !has_edge(at + across, along));
}

// The share of a pixel that lies beyond the true edge. That edge is taken to be half a pixel inside at each step, and
// to cross the pixels' border midway between two steps.
float share_beyond_edge(ivec2 at, ivec2 across) {
  if (!has_edge(at, across)) return 0.0;
  vec2 before = follow_edge(at, across, -across.yx);
  vec2 after = follow_edge(at, across, across.yx);
  float run = before.x + after.x + 1.0;
  vec4 x = min(vec4(before.x, after.x, before.x + 1.0, after.x + 1.0), 0.5 * run);
  vec4 area = 0.5 * (x - x * x / run);
  return dot(area.zw - area.xy, vec2(before.y, after.y));
}
