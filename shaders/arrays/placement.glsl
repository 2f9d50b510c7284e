// From a position as its array has it to the scene's space, which the view block describes.

// Each row is the Rescale of one axis, as `as_uniform` in rescale.hpp describes it.
uniform mat4 placement;

vec3 placed(vec3 position) {
  precise vec3 scaled = position * placement[0].xyz - placement[1].xyz - placement[2].xyz;
  return scaled * placement[3].xyz;
}
