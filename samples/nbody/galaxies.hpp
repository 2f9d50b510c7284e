#pragma once

#include <glm/vec4.hpp>
#include <vector>

namespace nbody {

struct Stars {
  std::vector<glm::vec4> bodies;  ///< x, y, z and mass, with y up.
  std::vector<glm::vec4> velocities;
  std::vector<glm::vec4> colors;  ///< An sRGB colour, with the star's brightness in w.
  std::vector<float> sizes;       ///< The relative size of each star's spot of light.
};

/// Two spiral galaxies of mass 1 and radius about 1, falling towards each other. The same count gives the
/// same stars.
Stars colliding_galaxies(std::size_t count, float softening);

}  // namespace nbody
