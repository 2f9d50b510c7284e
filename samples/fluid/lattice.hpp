#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <tandem/compute/device.hpp>

namespace fluid {

/// The sample's kernels, for programs that do not ship them themselves.
std::span<const tandem::EmbeddedFile> kernel_files();

enum class CellKind : std::uint8_t {
  fluid,
  solid,  ///< A wall that the fluid sticks to.
  wind,   ///< Always moves with the wind.
};

/// The fluid's parameters. Lengths are in cells and times in steps.
struct Physics {
  float viscosity = 0.01f;
  float smagorinsky = 0.07f;  ///< The subgrid model's constant; 0 turns it off.
  float wind = 0;             ///< The speed along x. Keep it well under that of sound, 0.577.
  float force = 0;            ///< The force on each unit of mass, along x.
};

/// A block of cells, each solid or not, x fastest.
struct Mask {
  glm::ivec3 size{0};
  std::vector<std::uint8_t> solid;
};

/// Simulates a box of fluid by the lattice Boltzmann method. At first the fluid is still and the boundaries
/// are periodic.
class Lattice {
 public:
  /// Returns the options with which lattice.cl and tunnel.cl must be built.
  static tandem::ProgramOptions program_options(const tandem::DeviceInfo& device, glm::ivec3 size);

  /// `size.x` is a multiple of 8.
  Lattice(tandem::Device& device, tandem::Program program, glm::ivec3 size);

  glm::ivec3 size() const { return size_; }
  std::size_t cells() const { return kinds_.size(); }

  const tandem::Buffer<CellKind>& kinds() const { return kinds_; }
  /// Each population is stored minus its weight, so their sum is the mass in excess of that of still fluid.
  const tandem::Buffer<float>& populations() const { return populations_; }
  /// Holds each cell's velocity and density. `set_flow` reads it and `measure_flow` writes it.
  const tandem::Buffer<glm::vec4>& flow() const { return flow_; }

  void set_flow();
  void step(const Physics& physics);
  void measure_flow(const Physics& physics);

  /// Makes it a wind tunnel, whose only solid cells are those of `mask` with its corner at `corner`.
  void place_obstacle(const Mask& mask, glm::ivec3 corner);
  /// Starts to measure the force along x on the solid cells. Pass the result to `drag`.
  tandem::Readback<std::int32_t> measure_drag();
  static double drag(const tandem::Readback<std::int32_t>& measured);

 private:
  tandem::Device& device_;
  tandem::Program program_;
  glm::ivec3 size_;
  tandem::Range work_items_;
  tandem::Buffer<float> populations_;
  tandem::Buffer<CellKind> kinds_;
  tandem::Buffer<glm::vec4> flow_;
  tandem::Buffer<std::int32_t> drag_;
  glm::ivec3 obstacle_low_{0};
  glm::ivec3 obstacle_size_;
  unsigned parity_ = 0;
};

}  // namespace fluid
