// Glowing light while it is being added up: a layer of integers for each of red, green and blue. Integer sums do not
// depend on the order of the additions, and a bright pixel still gains faint light, which half floats would round away.

layout(binding = 1, r32ui) uniform uimage2DArray glow_counts;

const float counts_per_light = 65536.0;
