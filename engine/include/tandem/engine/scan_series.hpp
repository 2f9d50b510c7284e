#pragma once

#include <cstddef>
#include <list>
#include <memory>

#include <tandem/engine/volume.hpp>

namespace tandem {

/// The time steps of one channel of a volume, to play and scrub.
///
/// While a step is shown, the pyramids of the next few are built in the background, and the residency manager
/// restores the bricks of the very next one, as far as the budget has room. After the last step comes the
/// first.
class ScanSeries {
 public:
  /// Reads nothing yet. Throws `invalid_argument` if `source` is null, or lacks the channel.
  explicit ScanSeries(std::shared_ptr<const VolumeSource> source, std::size_t channel = 0,
                      PyramidOptions options = {});

  /// Returns a time step, whose pyramid may still be in the making. Call it in every frame with the step that
  /// you want to show. Throws `invalid_argument` if there is no such step.
  Scan at(std::size_t time);

 private:
  struct Step {
    std::size_t time;
    Scan scan;
  };
  const Scan& use(std::size_t time);

  std::shared_ptr<const VolumeSource> source_;
  std::size_t channel_;
  PyramidOptions options_;
  /// The most recently used comes first.
  std::list<Step> steps_;
};

}  // namespace tandem
