#include "gravity.hpp"

#include <algorithm>
#include <numeric>

namespace nbody {
namespace {

constexpr std::size_t group_size = 64;
constexpr std::size_t block_size = 8 * group_size;

std::size_t divide_up(std::size_t count, std::size_t each) { return (count + each - 1) / each; }

// With the blocks arranged in a ring, the distances up to half way round cover every pair of blocks.
std::size_t distances_among(std::size_t blocks) { return blocks / 2 + 1; }

// Chooses how many distances one launch handles. A launch needs enough work-groups that little of the device
// is idle while the last ones finish, and all launches should have the same size.
std::size_t choose_distances_at_once(const tandem::DeviceInfo& device, std::size_t blocks) {
  const std::size_t groups =
      std::size_t{device.compute_units} * (device.kind == tandem::DeviceKind::cpu ? 16 : 64);
  const std::size_t launches = divide_up(distances_among(blocks), divide_up(groups, blocks));
  return divide_up(distances_among(blocks), launches);
}

}  // namespace

tandem::ProgramOptions Gravity::program_options(const tandem::DeviceInfo& device) {
  return {.defines = {{"GROUP", std::to_string(group_size)},
                      {"ON_CPU", device.kind == tandem::DeviceKind::cpu ? "1" : "0"}},
          .embedded = kernel_files(),
          .compiler_options = "-cl-denorms-are-zero -cl-mad-enable"};
}

Gravity::Gravity(tandem::Device& device, tandem::Program program, tandem::Arg bodies, std::size_t count,
                 float softening)
    : program_(std::move(program)),
      bodies_(std::move(bodies)),
      count_(count),
      blocks_(divide_up(count, block_size)),
      distances_at_once_(choose_distances_at_once(device.info(), blocks_)),
      softening_(softening),
      velocities_(device.buffer<glm::vec4>("velocities", count)),
      pulls_(device.buffer<glm::vec4>("pulls", rows() * count)),
      energies_(device.buffer<float>("energies", count)) {}

void Gravity::find_pulls(const tandem::Kernel& attract) const {
  pulls_.fill(glm::vec4(0));
  const std::size_t distances = distances_among(blocks_);
  for (std::size_t first = 0; first < distances; first += distances_at_once_) {
    attract.run({blocks_ * group_size, std::min(distances_at_once_, distances - first)}, bodies_, count_,
                softening_ * softening_, first, pulls_);
  }
}

void Gravity::step(float dt) const {
  program_["drift"].run(count_, bodies_, velocities_, dt / 2);
  find_pulls(program_["attract"]);
  program_["kick"].run(count_, velocities_, pulls_, rows(), dt);
  program_["drift"].run(count_, bodies_, velocities_, dt / 2);
}

tandem::Readback<float> Gravity::measure_energies() const {
  find_pulls(program_["attract_with_potential"]);
  program_["measure"].run(count_, bodies_, velocities_, pulls_, rows(), softening_,
                          tandem::overwrite(energies_));
  return energies_.read_async();
}

double Gravity::total(const tandem::Readback<float>& energies) {
  const std::span<const float> each = energies.get();
  return std::accumulate(each.begin(), each.end(), 0.0);
}

}  // namespace nbody
