#include "output/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <utility>
#include <vector>

#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::engine {
namespace {

/// The picture over an opaque background.
Picture flattened(Picture picture, Color background) {
  const auto behind = std::bit_cast<Pixel>(background.packed());
  for (Pixel& pixel : picture.pixels) {
    const auto blend = [&](int front, int back) {
      return static_cast<std::uint8_t>((front * pixel.a + back * (255 - pixel.a) + 127) / 255);
    };
    pixel = {blend(pixel.r, behind.r), blend(pixel.g, behind.g), blend(pixel.b, behind.b)};
  }
  return picture;
}

void require_png_name(const std::filesystem::path& path) {
  if (!path.has_extension() || to_lower(path.extension().string()) == ".png") return;
  throw Error(ErrorCode::usage, path.string(),
              fmt::format("a screenshot is a PNG, and '{}' is named as something else. End it in .png.",
                          path.string()));
}

Error shared_output_error(const std::filesystem::path& path) {
  return {ErrorCode::usage, path.string(),
          fmt::format("two outputs would both be written to '{}'. Give each its own name.", path.string())};
}

}  // namespace

void await_kernel_times(Device& device) {
  try {
    device.finish();
  } catch (const Error& error) {
    device.log().warning(error.what());
  }
}

Outputs::Outputs(const AppOptions& options) : options_(options) {
  if (!options.screenshot.empty()) screenshot_file_.emplace(options.screenshot);
  if (!options.report.empty()) check_writable(options.report);
  if (!options.record.empty()) video_.emplace(options.record, options.fps);
  if (!options.trace.empty()) trace_.emplace(options.trace);
  if (!options.plots.empty()) plots_file_.emplace(options.plots);
  check_names();
  check_replacements();
}

void Outputs::check_names() const {
  const std::filesystem::path& screenshot = options_.screenshot;
  require_png_name(screenshot);
  for (const std::filesystem::path& path : {screenshot, options_.report, options_.trace, options_.plots}) {
    if (!path.empty() && count_writers(path) > 1) throw shared_output_error(path);
  }
}

std::ptrdiff_t Outputs::count_writers(const std::filesystem::path& path) const {
  const std::array paths{options_.screenshot, options_.report, options_.trace, options_.plots};
  const auto is_same = [&](const std::filesystem::path& other) { return is_same_file(path, other); };
  return std::ranges::count_if(paths, is_same) + (video_ && video_->writes(path) ? 1 : 0);
}

void Outputs::check_not_input(const std::filesystem::path& path) const {
  // Arguments count as inputs, because a program may open them with its own code, which Tandem does not see.
  const auto names_it = [&](const auto& argument) {
    std::error_code absent;
    return std::filesystem::equivalent(argument.second, path, absent);
  };
  if (inputs_.has_seen(path) || is_same_file(options_.settings, path) ||
      std::ranges::any_of(options_.arguments, names_it)) {
    throw Error(
        ErrorCode::usage, path.string(),
        fmt::format("writing '{}' would replace an input of this run. Choose another name.", path.string()));
  }
}

void Outputs::check_replacement(const std::filesystem::path& path, OutputKind kind) const {
  if (path.empty() || is_written_in_place(path)) return;
  check_not_input(path);
  require_replaceable(path);
  require_same_kind(path, kind);
}

void Outputs::check_replacements() const {
  check_replacement(options_.screenshot, OutputKind::screenshot);
  check_replacement(options_.report, OutputKind::report);
  check_replacement(options_.plots, OutputKind::plots);
  if (trace_) check_replacement(options_.trace, trace_->kind());
  if (video_) check_video(options_.record, *video_);
}

void Outputs::check_video(const std::filesystem::path& path, const VideoWriter& video) const {
  const bool is_numbered = to_lower(path.extension().string()) == ".png";
  for (const std::filesystem::path& file : video.replaced_files())
    check_replacement(file, is_numbered ? OutputKind::screenshot : OutputKind::video);
}

void Outputs::check_own_video(const std::filesystem::path& path, const VideoWriter& video) const {
  if (count_writers(path) > 0 || is_same_file(path, options_.record)) throw shared_output_error(path);
  check_video(path, video);
}

void Outputs::check_own_file(const std::filesystem::path& path, std::string_view signature,
                             std::string_view kind) const {
  if (count_writers(path) > 0) throw shared_output_error(path);
  check_writable(path);
  if (is_written_in_place(path)) return;
  check_not_input(path);
  require_replaceable(path);
  require_signature(path, signature, kind);
}

void Outputs::save_picture(const std::filesystem::path& path, const Picture& picture) const {
  if (path.empty()) throw Error(ErrorCode::invalid_argument, "", "save_picture needs the name of a file.");
  require_png_name(path);
  if (count_writers(path) > 0) throw shared_output_error(path);
  check_replacement(path, OutputKind::screenshot);
  write_file(path, encode_png(path, picture));
}

void Outputs::attach(Device& device) {
  if (trace_) trace_->attach(device);
}

void Outputs::record(const Picture& picture) {
  if (!video_) return;
  const bool loses_alpha =
      options_.background.alpha < 1.0f && to_lower(options_.record.extension().string()) != ".png";
  if (loses_alpha) {
    video_->add(flattened(picture, options_.background));
  } else {
    video_->add(picture);
  }
}

void Outputs::set_screenshot(std::optional<Picture> picture) {
  if (options_.wants_last_picture()) screenshot_ = std::move(picture);
}

const Picture& Outputs::last_picture() const {
  if (screenshot_) return *screenshot_;
  throw Error(ErrorCode::invalid_argument, options_.name,
              options_.wants_last_picture()
                  ? "the App has no picture, because no last frame has been drawn in full."
                  : "the App keeps no picture of this run. Ask a Frame for its picture.");
}

std::string Outputs::report_so_far(Bridge& bridge) const {
  Device& device = bridge.device();
  await_kernel_times(device);
  return make_report(frames_, &bridge, {device.stats(), device.buffers(), streams_of(device)}, {}, {});
}

void Outputs::set_plots(std::span<const PlotContent> plots) {
  if (plots_file_ && !plots.empty()) plots_ = plots_csv(plots);
}

void Outputs::save_plots(const std::filesystem::path& path, std::span<const PlotContent> plots) const {
  if (path.empty()) throw Error(ErrorCode::invalid_argument, "", "save_plots needs the name of a file.");
  if (count_writers(path) > 0) throw shared_output_error(path);
  check_replacement(path, OutputKind::plots);
  write_file(path, plots_csv(plots));
}

void Outputs::end_frame(Milliseconds duration) {
  frames_.add(duration);
  if (trace_) trace_->end_frame();

  since_progress_ += duration;
  if (options_.is_interactive() || since_progress_ < std::chrono::seconds(5) ||
      frames_.count() == options_.frames)
    return;
  since_progress_ = {};
  std::string progress = fmt::format("frame {}", frames_.count());
  if (options_.frames) {
    const Milliseconds left =
        frames_.percentile(0.5) * static_cast<double>(*options_.frames - frames_.count());
    progress += fmt::format(" of {}, about {:.0f} s to go", *options_.frames, left.count() / 1000.0);
  }
  options_.bridge.device.log.info(progress);
}

void Outputs::keep_ledger(const Device& device) {
  if (!ledger_ && !options_.report.empty()) ledger_ = {device.stats(), device.buffers(), streams_of(device)};
}

void Outputs::require_pictures(const Ending& ending) const {
  const bool lacks_video = video_ && (frames_.count() == 0 || ending.loop_threw);
  const bool lacks_screenshot = screenshot_file_ && (!screenshot_ || ending.loop_threw);
  if (ending.was_stopped || !(lacks_video || lacks_screenshot)) return;
  const std::string path = (lacks_video ? options_.record : options_.screenshot).string();
  const char* reason =
      "the last frame drew nothing, and the one before it was still loading. Draw before leaving the loop";
  if (frames_.count() == 0) reason = "the program ended before it drew a frame";
  if (ending.loop_threw) reason = "an exception ended the frame loop";
  throw Error(ErrorCode::invalid_argument, path, fmt::format("'{}' is not written: {}.", path, reason));
}

void Outputs::finish(Bridge* bridge, Ending ending) {
  const Logger& log = options_.bridge.device.log;
  std::exception_ptr first_error;
  // If one step fails, the remaining steps still run, and the first error is thrown at the end.
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const std::exception&) {
      if (!first_error) first_error = std::current_exception();
      if (!ending.failure) ending.failure = describe_failure(first_error).redacted;
    }
  };

  // All outputs are written completely before any is renamed. If one fails, no existing file has been
  // replaced.
  PendingFile* screenshot = nullptr;
  PendingFile* trace = nullptr;
  PendingFile* plots = nullptr;
  if (!ending.failure) attempt([&] { require_pictures(ending); });
  if (screenshot_ && screenshot_file_) {
    attempt([&] {
      screenshot_file_->append(encode_png(options_.screenshot, *screenshot_));
      screenshot = &*screenshot_file_;
    });
  }
  if (plots_) {
    attempt([&] {
      plots_file_->append(*plots_);
      plots = &*plots_file_;
    });
  }
  if (video_) attempt([&] { video_->close(); });
  if (trace_) attempt([&] { trace = trace_->close(); });
  if (!ending.failure) attempt([&] { check_replacements(); });

  const auto has_failed = [&] { return ending.failure || ending.loop_threw; };
  std::vector<std::filesystem::path> partial_files;
  const auto deliver = [&](const std::filesystem::path& path, const auto& commit, const auto& set_aside) {
    if (!has_failed()) attempt(commit);
    if (!has_failed()) return;
    attempt([&] {
      const std::optional<std::filesystem::path> kept = set_aside();
      if (!kept || *kept == path) return;
      partial_files.push_back(*kept);
      log.warning(
          fmt::format("the run failed, so what it has for '{}' is in '{}'", path.string(), kept->string()));
    });
  };
  if (video_) deliver(options_.record, [&] { video_->finish(); }, [&] { return video_->set_aside(); });
  if (screenshot != nullptr)
    deliver(options_.screenshot, [&] { screenshot->commit(); }, [&] { return screenshot->set_aside(); });
  if (trace != nullptr) deliver(options_.trace, [&] { trace->commit(); }, [&] { return trace->set_aside(); });
  if (trace_ && trace == nullptr && !has_failed())
    log.warning(fmt::format("there was nothing to trace, so '{}' is not written", options_.trace.string()));
  if (plots != nullptr) deliver(options_.plots, [&] { plots->commit(); }, [&] { return plots->set_aside(); });
  if (plots_file_ && plots == nullptr && !has_failed())
    log.warning(fmt::format("there were no plots, so '{}' is not written", options_.plots.string()));

  if (!options_.report.empty()) {
    attempt([&] {
      check_replacement(options_.report, OutputKind::report);
      write_file(options_.report, make_report(frames_, bridge, ledger_.value_or(LedgerSnapshot{}),
                                              ending.failure, partial_files));
    });
  }
  if (first_error) std::rethrow_exception(first_error);
}

void report_early_failure(const std::filesystem::path& report, const Failure& failure,
                          std::span<const char* const> words) {
  const auto names_report = [&](std::string_view word) {
    return is_same_file(report, word.starts_with("--") ? word.substr(word.find('=') + 1) : word);
  };
  if (report.empty() || is_same_file(report, failure.resource) ||
      std::ranges::count_if(words, names_report) > 1)
    return;
  require_same_kind(report, OutputKind::report);
  write_file(report, make_report({}, nullptr, {}, failure.redacted, {}));
}

}  // namespace tandem::engine
