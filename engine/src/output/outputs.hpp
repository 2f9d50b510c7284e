#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <tandem/engine/options.hpp>
#include <tandem/interop/bridge.hpp>
#include <tandem/io/video.hpp>

#include "output/frame_statistics.hpp"
#include "output/report.hpp"
#include "output/trace.hpp"

namespace tandem::engine {

/// The files that a run writes, and its progress messages.
class Outputs {
 public:
  /// Throws now for a file that could not be written later. `options` must outlive it.
  explicit Outputs(const AppOptions& options);

  /// Starts the trace.
  void attach(Device& device);
  bool wants_picture(bool is_last) const { return video_ || (is_last && !options_.screenshot.empty()); }
  void add_picture(const Picture& picture, bool is_last);
  void end_frame(Milliseconds duration);
  /// Keeps the ledger for the report, the first time that it is called: by exit the program's buffers are
  /// gone.
  void keep_ledger(const Device& device);
  /// Finishes each file even if another fails, and then throws the first error. There is no `bridge` if the
  /// device was never opened.
  void finish(Bridge* bridge, const std::optional<std::string>& failure);

 private:
  const AppOptions& options_;
  std::optional<VideoWriter> video_;
  std::optional<Trace> trace_;
  FrameStatistics frames_;
  std::optional<LedgerSnapshot> ledger_;
  Milliseconds since_progress_{};
};

/// Writes the report of a run that was refused before it began, so that an earlier run's cannot pass for it.
/// Does nothing if `report` is empty, or is the very file that the failure is `about`.
void report_refusal(const std::filesystem::path& report, const std::string& failure,
                    const std::string& about);

}  // namespace tandem::engine
