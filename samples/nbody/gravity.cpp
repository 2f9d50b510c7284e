#include "gravity.hpp"

#include <algorithm>
#include <numeric>

namespace nbody {
namespace {

constexpr std::size_t group_size = 256;
constexpr std::size_t bodies_per_group = 8 * group_size;

std::size_t groups_for(std::size_t count, std::size_t per_group) {
  return (count + per_group - 1) / per_group;
}

// Enough groups that the last to finish leave little of the device idle.
std::size_t choose_shares(const tandem::DeviceInfo& device, std::size_t count) {
  const std::size_t wanted =
      std::size_t{device.compute_units} * (device.kind == tandem::DeviceKind::cpu ? 4 : 48);
  const std::size_t most = std::min<std::size_t>(groups_for(count, group_size), 32);
  return std::clamp<std::size_t>(groups_for(wanted, groups_for(count, bodies_per_group)), 1, most);
}

}  // namespace

tandem::ProgramOptions Gravity::program_options() {
  return {.defines = {{"GROUP", std::to_string(group_size)}},
          .embedded = kernel_files(),
          .compiler_options = "-cl-denorms-are-zero -cl-mad-enable"};
}

Gravity::Gravity(tandem::Device& device, tandem::Program program, tandem::Arg bodies, std::size_t count,
                 float softening)
    : program_(std::move(program)),
      bodies_(std::move(bodies)),
      count_(count),
      shares_(choose_shares(device.info(), count)),
      softening_(softening),
      velocities_(device.buffer<glm::vec4>("velocities", count)),
      pulls_(device.buffer<glm::vec4>("pulls", shares_ * count)),
      energies_(device.buffer<float>("energies", count)) {}

tandem::Range Gravity::pair_range() const {
  return {groups_for(count_, bodies_per_group) * group_size, shares_};
}

void Gravity::step(float dt) const {
  program_["drift"].run(count_, bodies_, velocities_, dt / 2);
  program_["attract"].run(pair_range(), bodies_, count_, softening_ * softening_, tandem::overwrite(pulls_));
  program_["kick"].run(count_, velocities_, pulls_, shares_, dt);
  program_["drift"].run(count_, bodies_, velocities_, dt / 2);
}

tandem::Readback<float> Gravity::measure_energies() const {
  program_["attract_with_potential"].run(pair_range(), bodies_, count_, softening_ * softening_,
                                         tandem::overwrite(pulls_));
  program_["measure"].run(count_, bodies_, velocities_, pulls_, shares_, softening_,
                          tandem::overwrite(energies_));
  return energies_.read_async();
}

double Gravity::total(const tandem::Readback<float>& energies) {
  const std::span<const float> each = energies.get();
  return std::accumulate(each.begin(), each.end(), 0.0);
}

}  // namespace nbody
