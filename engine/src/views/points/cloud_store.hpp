#pragma once

#include <bitset>
#include <chrono>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/engine/point_cloud.hpp>
#include <tandem/io/detail/point_loader.hpp>

#include "views/points/cloud_chunks.hpp"

namespace tandem::engine {

/// What a PointCloud's handles share.
class CloudStore {
 public:
  CloudStore(std::shared_ptr<const PointSource> source, const CloudPlacement& placement);

  const PointSurvey& survey() const { return survey_; }
  /// As View::notes. Loading may add to them.
  std::vector<std::string> notes() const;
  CloudChunks& chunks() { return chunks_; }
  /// A sample of the whole cloud. It is empty once all the points are loaded.
  const CloudChunks& preview() const { return preview_; }
  std::uint64_t size() const { return chunks_.point_count; }
  bool is_loaded() const { return loader_ == nullptr; }
  float progress() const;
  /// Throws what has ended the loading. Loading itself does not, because a program could not go on without
  /// this cloud after an error in the middle of drawing.
  void throw_any_failure() const;
  /// The classes that the loaded points have.
  const std::bitset<256>& classes() const { return classes_; }
  /// The extent of the loaded points, in the source's coordinates, and of their intensities.
  const PointBounds& bounds() const { return bounds_; }
  const std::optional<ValueRange>& intensities() const { return intensities_; }

  /// Moves pieces of the preview into its chunks for about this long. Returns false, at once, if there is no
  /// more to wait for.
  bool load_preview(Device& device, std::chrono::milliseconds duration);
  /// Moves pieces from the loader into chunks for about this long.
  void load(Device& device, std::chrono::milliseconds duration, const CloudChunks::OnFull& on_full);
  std::optional<PointRecord> nearest(glm::dvec3 position_in_file, const PointFilter& filter) const;

 private:
  std::shared_ptr<const PointSource> source_;
  PointSurvey survey_;
  std::unique_ptr<PointLoader> preview_loader_;
  std::chrono::steady_clock::duration spent_on_preview_{};
  std::unique_ptr<PointLoader> loader_;
  std::exception_ptr failure_;
  ClusteredPoints piece_;
  CloudChunks chunks_;
  CloudChunks preview_;
  std::vector<PointBounds> piece_bounds_;
  std::bitset<256> classes_;
  PointBounds bounds_;
  std::optional<ValueRange> intensities_;
};

}  // namespace tandem::engine
