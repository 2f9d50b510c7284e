#pragma once

#include <optional>
#include <string>

#include "footprint.hpp"
#include "scene.hpp"

namespace soak {

/// Rounds of random work on an App. Each ends in the same state, so that their footprints can be compared.
class Soak {
 public:
  /// Declares its parameters.
  explicit Soak(tandem::App& app);

  /// Throws if contents are wrong or a budget is overdrawn.
  Footprint run_round();
  /// What has been done so far.
  std::string describe() const;

 private:
  struct Counts {
    std::uint64_t frames = 0;
    std::uint64_t budgets = 0;
    std::uint64_t resizes = 0;
    std::uint64_t reloads = 0;
    std::uint64_t broken_reloads = 0;
    std::uint64_t files = 0;
    std::uint64_t voxels = 0;
    std::uint64_t transport_switches = 0;
    tandem::Bytes verified = 0;
  };

  tandem::Frame& next_frame();
  void work();
  void change_settings();
  void resize(glm::ivec2 size);
  void come_to_rest();

  tandem::App& app_;
  std::size_t frames_per_round_;
  tandem::Bytes data_;
  int largest_height_;
  Dice dice_;
  Kernels kernels_;
  Counts counts_;
};

}  // namespace soak
