#pragma once

#include <glm/vec4.hpp>
#include <vector>

namespace nbody {

struct Stars {
  std::vector<glm::vec4> bodies;  ///< x, y, z and mass, with y up.
  std::vector<glm::vec4> velocities;
  std::vector<glm::vec4> colors;  ///< sRGB, and how much light it gives.
  std::vector<float> sizes;       ///< Of its spot of light, around 1.
};

/// Two spiral galaxies of mass 1 and radius about 1, falling towards each other. The same count gives the
/// same stars.
Stars colliding_galaxies(std::size_t count, float softening);

}  // namespace nbody
