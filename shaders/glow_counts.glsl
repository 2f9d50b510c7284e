// Glowing light while it is added up: a layer of whole numbers for each of red, green and blue. Their sum does not
// depend on the order of the adding, and a bright pixel still takes in faint light, which half floats would not.

layout(binding = 1, r32ui) uniform uimage2DArray glow_counts;

const float counts_per_light = 65536.0;
