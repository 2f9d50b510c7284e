#pragma once

#include <glm/vec4.hpp>

#include <tandem/compute/device.hpp>

namespace nbody {

/// Returns gravity.cl, for programs that do not ship it themselves.
std::span<const tandem::EmbeddedFile> kernel_files();

/// Simulates bodies under their own gravity, with G = 1. It uses the leapfrog method, which is symplectic, so
/// the energy oscillates but does not drift.
class Gravity {
 public:
  /// Returns the options with which gravity.cl must be built.
  static tandem::ProgramOptions program_options(const tandem::DeviceInfo& device);

  /// `bodies` is any buffer of `count` times (x, y, z, mass). Forces level off within `softening`, which must
  /// be more than zero.
  Gravity(tandem::Device& device, tandem::Program program, tandem::Arg bodies, std::size_t count,
          float softening);

  const tandem::Buffer<glm::vec4>& velocities() const { return velocities_; }

  /// Takes one drift-kick-drift step. Positions and velocities refer to the same time afterwards, so `dt` may
  /// change between calls.
  void step(float dt) const;
  /// Starts to measure each body's energy, which costs as much as a step. Pass the result to `total`.
  tandem::Readback<float> measure_energies() const;
  static double total(const tandem::Readback<float>& energies);

 private:
  /// How many rows of `count_` pulls there are.
  std::size_t rows() const { return 2 * distances_at_once_; }
  void find_pulls(const tandem::Kernel& attract) const;

  tandem::Program program_;
  tandem::Arg bodies_;
  std::size_t count_;
  std::size_t blocks_;
  std::size_t distances_at_once_;
  float softening_;
  tandem::Buffer<glm::vec4> velocities_;
  tandem::Buffer<glm::vec4> pulls_;
  tandem::Buffer<float> energies_;
};

}  // namespace nbody
