#include "lattice.hpp"

#include <glm/common.hpp>
#include <numbers>

namespace fluid {
namespace {

constexpr std::size_t populations_per_cell = 19;
constexpr float drag_unit = 0x1p-20f;

std::size_t cell_count(glm::ivec3 size) { return static_cast<std::size_t>(size.x) * size.y * size.z; }

int lanes_on(const tandem::DeviceInfo& device) { return device.kind == tandem::DeviceKind::cpu ? 8 : 1; }

// Groups lie along x, where neighbouring cells are neighbours in memory.
tandem::Range work_items_for(const tandem::DeviceInfo& device, glm::ivec3 size) {
  const int across = size.x / lanes_on(device);
  const int group = lanes_on(device) > 1 ? across : across % 128 == 0 ? 128 : 64;
  return tandem::Range(across, size.y, size.z).padded_to_groups_of(group);
}

}  // namespace

tandem::ProgramOptions Lattice::program_options(const tandem::DeviceInfo& device, glm::ivec3 size) {
  return {.defines = {{"NX", std::to_string(size.x)},
                      {"NY", std::to_string(size.y)},
                      {"NZ", std::to_string(size.z)},
                      {"LANES", std::to_string(lanes_on(device))}},
          .embedded = kernel_files(),
          .compiler_options = "-cl-denorms-are-zero -cl-mad-enable"};
}

Lattice::Lattice(tandem::Device& device, tandem::Program program, glm::ivec3 size)
    : device_(device),
      program_(std::move(program)),
      size_(size),
      work_items_(work_items_for(device.info(), size)),
      populations_(device.buffer<float>("populations", populations_per_cell * cell_count(size))),
      kinds_(device.buffer<CellKind>("cell kinds", cell_count(size))),
      flow_(device.buffer<glm::vec4>("flow", cell_count(size))),
      drag_(device.buffer<std::int32_t>("drag", 1)),
      obstacle_size_(size) {}

void Lattice::set_flow() {
  program_["set_flow"].run(work_items_, tandem::overwrite(populations_), flow_, parity_);
}

void Lattice::step(const Physics& physics) {
  const float tau = 3 * physics.viscosity + 0.5f;
  const float subgrid = 18 * std::numbers::sqrt2_v<float> * physics.smagorinsky * physics.smagorinsky;
  program_["advance"].run(work_items_, populations_, kinds_, parity_, tau, subgrid, physics.wind,
                          physics.force);
  parity_ ^= 1;
}

void Lattice::measure_flow(const Physics& physics) {
  program_["measure_flow"].run(work_items_, populations_, kinds_, parity_, physics.force,
                               tandem::overwrite(flow_));
}

void Lattice::place_obstacle(const Mask& mask, glm::ivec3 corner) {
  const auto solid = device_.buffer<std::uint8_t>("obstacle mask", mask.solid.size());
  solid.write(mask.solid);
  program_["place_obstacle"].run(work_items_, populations_, kinds_, parity_, solid, glm::ivec4(corner, 0),
                                 glm::ivec4(mask.size, 0));
  obstacle_low_ = glm::clamp(corner, glm::ivec3(0), size_);
  obstacle_size_ = glm::clamp(corner + mask.size, glm::ivec3(0), size_) - obstacle_low_;
}

tandem::Readback<std::int32_t> Lattice::measure_drag() {
  drag_.fill(0);
  const tandem::Range around = tandem::Range(obstacle_size_.x, obstacle_size_.y, obstacle_size_.z)
                                   .offset_by(obstacle_low_.x, obstacle_low_.y, obstacle_low_.z);
  program_["measure_drag"].run(around.padded_to_groups_of(32), populations_, kinds_, parity_, drag_unit,
                               drag_);
  return drag_.read_async();
}

double Lattice::drag(const tandem::Readback<std::int32_t>& measured) {
  return measured.get()[0] * double{drag_unit};
}

}  // namespace fluid
