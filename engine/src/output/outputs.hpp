#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/input_watch.hpp>
#include <tandem/engine/options.hpp>
#include <tandem/interop/bridge.hpp>
#include <tandem/io/detail/video.hpp>

#include "output/failure.hpp"
#include "output/frame_statistics.hpp"
#include "output/plots_csv.hpp"
#include "output/report.hpp"
#include "output/trace.hpp"

namespace tandem::engine {

/// How a run ended.
struct Ending {
  /// What the report says, if the run failed.
  std::optional<std::string> failure;
  /// An exception ended the frame loop, whether or not the program then caught it.
  bool loop_threw = false;
  /// The run was stopped from outside, so a missing picture is not an error.
  bool was_stopped = false;
};

/// Writes a run's output files and its progress messages. The files have temporary names until `finish`.
class Outputs {
 public:
  /// Throws at once if an output could not be written later. `options` must outlive it.
  explicit Outputs(const AppOptions& options);

  /// Throws if an output would replace an input, a read-only file or a file of another kind.
  void check_replacements() const;
  /// Starts the trace.
  void attach(Device& device);
  bool wants_picture(bool is_last) const { return video_ || (is_last && options_.wants_last_picture()); }
  /// Whether the device must time its kernels and transfers.
  bool wants_timings() const { return trace_ || !options_.report.empty(); }
  /// Adds a frame to the recording, if there is one.
  void record(const Picture& picture);
  /// Sets what the screenshot will show, if one was asked for.
  void set_screenshot(std::optional<Picture> picture);
  /// That picture. Throws if there is none.
  const Picture& last_picture() const;
  /// Waits for the device, and returns the JSON of a report.
  std::string report_so_far(Bridge& bridge) const;
  /// Sets what the run's file of plots will hold, if one was asked for.
  void set_plots(std::span<const PlotContent> plots);
  /// Writes a file of plots at once. Throws if it would replace what no output may replace.
  void save_plots(const std::filesystem::path& path, std::span<const PlotContent> plots) const;
  /// Writes a PNG at once, on the same terms.
  void save_picture(const std::filesystem::path& path, const Picture& picture) const;
  /// These throw if a file besides the run's outputs would replace what no output may replace.
  void check_own_file(const std::filesystem::path& path, std::string_view signature,
                      std::string_view kind) const;
  void check_own_video(const std::filesystem::path& path, const VideoWriter& video) const;
  void end_frame(Milliseconds duration);
  /// Takes a snapshot of the ledger for the report, unless there is one already. By the time that the App
  /// closes, the program has freed its buffers.
  void keep_ledger(const Device& device);
  /// Renames each file to its final name. If the run has failed, or fails here, every file but the report
  /// gets a ".partial" name instead. Throws the first error that occurs here. `bridge` is null if the device
  /// was never opened.
  void finish(Bridge* bridge, Ending ending);

 private:
  void check_names() const;
  /// How many of the run's outputs are written to `path`.
  std::ptrdiff_t count_writers(const std::filesystem::path& path) const;
  void check_not_input(const std::filesystem::path& path) const;
  void check_replacement(const std::filesystem::path& path, OutputKind kind) const;
  void check_video(const std::filesystem::path& path, const VideoWriter& video) const;
  void require_pictures(const Ending& ending) const;

  const AppOptions& options_;
  InputWatch inputs_;
  std::optional<PendingFile> screenshot_file_;
  std::optional<Picture> screenshot_;
  std::optional<VideoWriter> video_;
  std::optional<Trace> trace_;
  std::optional<PendingFile> plots_file_;
  std::optional<std::string> plots_;
  FrameStatistics frames_;
  std::optional<LedgerSnapshot> ledger_;
  Milliseconds since_progress_{};
};

/// Waits for the kernels, so that a report has their times. A failure is only logged, so that asking for a
/// report does not change how a run ends.
void await_kernel_times(Device& device);

/// Writes the report of a run that failed before it had an App, so that an older report is not mistaken for
/// this run's. It does nothing if `report` is empty, or if that file may be an input because the failure is
/// about it or the `words` of the command line name it twice.
void report_early_failure(const std::filesystem::path& report, const Failure& failure,
                          std::span<const char* const> words);

}  // namespace tandem::engine
