#pragma once

#include <deque>

#include <glm/gtc/type_precision.hpp>

#include <tandem/tandem.hpp>

#include "obstacle.hpp"

namespace fluid {

/// All that is needed to draw one moment again, in the form that tunnel.cl records.
struct Moment {
  std::uint64_t step = 0;
  tandem::Buffer<glm::u8vec2> field;
  tandem::Buffer<glm::u16vec4> smoke;
  /// The obstacle's triangles, shared by the moments between two changes to it.
  tandem::Buffer<glm::vec4> obstacle;
};

inline void prefetch(const Moment& moment) {
  moment.field.prefetch();
  moment.smoke.prefetch();
}

struct TunnelOptions {
  glm::ivec3 size{0};
  std::size_t motes = 0;
  /// The history keeps as many moments as it takes to fill this, and at least one.
  tandem::Bytes history = 0;
};

/// A wind tunnel: the lattice, an obstacle in it, smoke, and the history of what they looked like.
class Tunnel {
 public:
  /// The wind's speed, in cells per step.
  static constexpr float wind = 0.1f;
  /// The highest speed that the history can store, as a multiple of the wind's.
  static constexpr float full_speed = 1.8f;

  Tunnel(tandem::App& app, const TunnelOptions& options);

  glm::ivec3 size() const { return lattice_.size(); }
  const TunnelOptions& options() const { return options_; }
  const tandem::Program& program() const { return program_; }
  tandem::History<Moment>& history() { return history_; }

  /// Replaces the obstacle, and centres it at `place`, which is in fractions of the tunnel's size.
  void set_obstacle(const Triangles& shape, float pitch, glm::vec3 place);
  void move_obstacle(glm::vec3 place);
  /// Sets the viscosity for this Reynolds number, with the tunnel's height as the length scale.
  void set_reynolds_number(float number);

  /// Advances the flow and the smoke.
  void advance(int steps);
  /// Adds the present to the history.
  void record();
  /// Starts a measurement, and returns the drag coefficient from two calls ago, which has arrived by now.
  std::optional<double> take_drag_coefficient();

 private:
  tandem::Device& device_;
  TunnelOptions options_;
  tandem::Program program_;
  Lattice lattice_;
  Physics physics_{.wind = wind};
  std::optional<Obstacle> obstacle_;
  tandem::Buffer<glm::vec4> triangles_;
  glm::vec3 middle_{0};
  tandem::Buffer<glm::vec4> motes_;
  tandem::History<Moment> history_;
  std::deque<tandem::Readback<std::int32_t>> drags_;
  std::uint64_t step_ = 0;
};

}  // namespace fluid
