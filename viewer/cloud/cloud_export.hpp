#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <optional>

#include <tandem/engine/file_dialog.hpp>
#include <tandem/io/point_export.hpp>

#include "scene_file.hpp"

namespace tandem::viewer {

/// Asks where to export a cloud's points, and writes them on a thread of its own. Destroying it cancels that.
class CloudExporter {
 public:
  CloudExporter(App& app, std::shared_ptr<const PointSource> source, std::filesystem::path input);
  ~CloudExporter();
  CloudExporter(const CloudExporter&) = delete;
  CloudExporter& operator=(const CloudExporter&) = delete;

  /// Starts to write what `filter` keeps once the dialog has answered, and tells the user when that is done.
  /// Throws what the export has thrown.
  void advance(const PointFilter& filter);
  void draw_panel();

 private:
  std::filesystem::path proposed_name() const;
  void start(std::filesystem::path path, const PointFilter& filter);

  App& app_;
  Logger log_;
  std::shared_ptr<const PointSource> source_;
  std::filesystem::path input_;
  std::unique_ptr<FileDialog> dialog_;
  std::filesystem::path output_;
  std::atomic<float> progress_ = 0.0f;
  std::atomic<bool> is_cancelled_ = false;
  // This comes last, so that the thread ends before the other members are destroyed.
  std::future<std::optional<std::uint64_t>> written_;
};

}  // namespace tandem::viewer
