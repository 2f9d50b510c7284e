// An example of a custom PointSource. It only needs a function that turns a range of indices into points.

#include "landscape.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>

namespace {

using glm::vec2;
using glm::vec3;

constexpr double side = 1400;  // Metres, as are all lengths here.
constexpr float water_level = 62;
constexpr float tree_pitch = 11;

float random_at(glm::ivec2 cell, std::uint32_t seed) {
  std::uint32_t bits = cell.x * 0x8DA6B343U + cell.y * 0xD8163841U + seed * 0xCB1AB31FU;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24f;
}

struct Relief {
  float height;
  vec2 slope;
};

// Smooth noise from 0 to 1, for positions above -1024.
Relief noise_at(vec2 position, std::uint32_t seed) {
  const glm::ivec2 cell = glm::ivec2(position + 1024.0f) - 1024;
  const vec2 within = position - vec2(cell);
  const vec2 blend = within * within * (3.0f - 2.0f * within);
  const float base = random_at(cell, seed);
  const vec2 rise =
      vec2(random_at(cell + glm::ivec2(1, 0), seed), random_at(cell + glm::ivec2(0, 1), seed)) - base;
  const float twist = random_at(cell + 1, seed) - base - rise.x - rise.y;
  return {base + glm::dot(rise, blend) + twist * blend.x * blend.y,
          6.0f * within * (1.0f - within) * (rise + twist * vec2(blend.y, blend.x))};
}

// Octaves of noise, folded into ridges. Each is weighted by the height so far, which leaves the valleys
// smooth.
Relief ground_at(vec2 position) {
  const glm::mat2 next_octave(1.6f, 1.2f, -1.2f, 1.6f);
  glm::mat2 to_noise(1.0f / 620);
  Relief ground{};
  float amplitude = 230;
  for (std::uint32_t octave = 0; octave < 7; ++octave) {
    const Relief noise = noise_at(to_noise * position, octave + 24);
    const float centered = 2 * noise.height - 1;
    const float ridge = octave == 0 ? noise.height * noise.height : 0.6f - std::abs(centered);
    const vec2 ridge_slope =
        (octave == 0 ? 2 * noise.height : -std::copysign(2.0f, centered)) * noise.slope * to_noise;
    const float weight = octave == 0 ? 1 : 0.2f + ground.height / 200;
    ground.slope += amplitude * (weight * ridge_slope + ridge * ground.slope / 200.0f);
    ground.height += amplitude * weight * ridge;
    amplitude *= octave == 0 ? 0.36f : 0.46f;
    to_noise = next_octave * to_noise;
  }
  return ground;
}

vec3 in_sunlight(vec3 color, vec2 slope) {
  const float sun = std::max(glm::dot(glm::normalize(vec3(-slope, 1)), vec3(-0.66f, -0.38f, 0.65f)), 0.0f);
  return color * (vec3(0.42f, 0.48f, 0.6f) + sun * vec3(0.72f, 0.63f, 0.46f));
}

vec3 ground_color(const Relief& ground, float patchiness) {
  const float steepness = glm::length(ground.slope);
  vec3 color = glm::mix(vec3(112, 146, 66), vec3(168, 164, 92), patchiness);
  color = glm::mix(vec3(205, 190, 150), color, glm::smoothstep(0.0f, 2.5f, ground.height - water_level));
  color = glm::mix(color, vec3(142, 130, 120), glm::smoothstep(1.0f, 1.5f, steepness + ground.height / 280));
  return glm::mix(color, vec3(236, 238, 244),
                  glm::smoothstep(150.0f, 165.0f, ground.height + 30 * (patchiness - steepness)));
}

tandem::PointRecord point_at(vec2 position) {
  const Relief ground = ground_at(position);
  const float patchiness = noise_at(position / 90.0f, 1).height;
  tandem::PointRecord point{.position = {position, ground.height}, .classification = 2};
  const glm::ivec2 plot(position / tree_pitch);
  const float luck = random_at(plot, 2);
  const vec2 from_trunk =
      position - tree_pitch * (vec2(plot) + 0.35f + 0.3f * vec2(random_at(plot, 3), random_at(plot, 4)));
  const float crown = tree_pitch * (0.26f + 0.14f * luck) - glm::length(from_trunk);
  if (ground.height < water_level) {
    point.position.z = water_level;
    point.color = glm::mix(vec3(96, 176, 178), vec3(22, 78, 128),
                           glm::smoothstep(0.0f, 26.0f, water_level - ground.height));
    point.classification = 9;
  } else if (crown > 0 && ground.height > water_level + 2 &&
             luck < 1.9f - 1.3f * patchiness - ground.height / 100) {
    point.position.z += 3.2f * crown;
    point.color =
        in_sunlight(glm::mix(vec3(44, 98, 58), vec3(104, 136, 54), random_at(plot, 5)), from_trunk * -0.5f);
    point.classification = 5;
  } else {
    point.color = in_sunlight(ground_color(ground, patchiness), ground.slope);
  }
  point.intensity = 40 * (point.color.r + point.color.g);
  point.position += glm::dvec3(430'000, 5'140'000, 1'200);
  return point;
}

class Landscape final : public tandem::PointSource {
 public:
  Landscape(std::uint64_t count, std::uint64_t tiles_across)
      : PointSource({.name = "landscape",
                     .length = count,
                     .piece_length = (count - 1) / (tiles_across * tiles_across) + 1,
                     .has_color = true,
                     .has_intensity = true,
                     .has_classification = true,
                     .full_color = 255,
                     .z_is_up = true}),
        tiles_across_(tiles_across) {}

  std::vector<tandem::PointRange> preview(std::uint64_t count) const override { return spread_ranges(count); }

 private:
  void append(std::uint64_t begin, std::uint64_t end,
              std::vector<tandem::PointRecord>& points) const override {
    for (std::uint64_t index = begin; index < end; ++index) {
      // This is the R2 low-discrepancy sequence, which fills a square evenly and without a visible grid.
      const auto turn = static_cast<std::uint32_t>(index);
      const glm::dvec2 within = glm::dvec2(turn * 0xC13FA9A9U, turn * 0x91E10DA5U) * 0x1p-32;
      const std::uint64_t tile = index / info().piece_length;
      const glm::dvec2 corner(tile % tiles_across_, tile / tiles_across_);
      points.push_back(point_at((corner + within) * (side / static_cast<double>(tiles_across_))));
    }
  }

  std::uint64_t tiles_across_;
};

}  // namespace

std::shared_ptr<const tandem::PointSource> make_landscape(std::uint64_t count) {
  const double tiles =
      static_cast<double>(count) / static_cast<double>(tandem::PointSourceInfo().piece_length);
  return std::make_shared<Landscape>(count, static_cast<std::uint64_t>(std::ceil(std::sqrt(tiles))));
}
