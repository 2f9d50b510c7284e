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
#include "output/report.hpp"
#include "output/trace.hpp"

namespace tandem::engine {

/// How a run ended.
struct Ending {
  /// What the report says, if the run failed.
  std::optional<std::string> failure;
  /// An exception ended the frame loop, whether or not the program then caught it.
  bool loop_threw = false;
  /// The run was asked to stop from outside, which excuses a missing picture.
  bool was_stopped = false;
};

/// The files that a run writes, and its progress messages. No file takes its name before `finish`.
class Outputs {
 public:
  /// Throws now for a file that could not be written later. `options` must outlive it.
  explicit Outputs(const AppOptions& options);

  /// Throws if an output would replace an input, a read-only file or a file of another kind.
  void check_replacements() const;
  /// Starts the trace.
  void attach(Device& device);
  bool wants_picture(bool is_last) const { return video_ || (is_last && screenshot_file_); }
  /// Adds a frame to the recording, if there is one.
  void record(const Picture& picture);
  /// Sets what the screenshot will show, if one was asked for.
  void set_screenshot(std::optional<Picture> picture);
  void end_frame(Milliseconds duration);
  /// Keeps the ledger for the report, the first time that it is called: by exit the program's buffers are
  /// gone.
  void keep_ledger(const Device& device);
  /// Gives each file its name. If the run has failed, or fails here, all but the report are set aside under
  /// other names instead. Throws the first error of its own. There is no `bridge` if the device was never
  /// opened.
  void finish(Bridge* bridge, Ending ending);

 private:
  void check_names() const;
  void check_not_input(const std::filesystem::path& path) const;
  void check_replacement(const std::filesystem::path& path, OutputKind kind) const;
  void require_pictures(const Ending& ending) const;

  const AppOptions& options_;
  InputWatch inputs_;
  std::optional<PendingFile> screenshot_file_;
  std::optional<Picture> screenshot_;
  std::optional<VideoWriter> video_;
  std::optional<Trace> trace_;
  FrameStatistics frames_;
  std::optional<LedgerSnapshot> ledger_;
  Milliseconds since_progress_{};
};

/// Writes the report of a run that was refused before it began, so that an earlier run's cannot pass for it.
/// Does nothing if `report` is empty, is the file that the failure is about, or is named twice among the
/// `words` of the command line, and so may be an input.
void report_refusal(const std::filesystem::path& report, const Failure& failure,
                    std::span<const char* const> words);

}  // namespace tandem::engine
