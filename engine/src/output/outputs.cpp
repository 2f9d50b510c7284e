#include "output/outputs.hpp"

#include <fmt/core.h>

#include <exception>
#include <fstream>
#include <set>

#include <tandem/core/files.hpp>
#include <tandem/core/text.hpp>

namespace tandem::engine {
namespace {

// "--report scan.las", with the report's own name forgotten, must not cost the scan.
void refuse_to_replace_data(const std::filesystem::path& path, std::string_view extension, char first_byte) {
  std::error_code absent;
  if (to_lower(path.extension().string()) == extension || !std::filesystem::is_regular_file(path, absent))
    return;
  char first = 0;
  if (!std::ifstream(path, std::ios::binary).get(first) || first == first_byte) return;
  throw Error(ErrorCode::usage, path.string(),
              fmt::format("writing '{}' would replace a file of another kind. Give a name that ends in {}.",
                          path.string(), extension));
}

std::filesystem::path full_name(const std::filesystem::path& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

}  // namespace

Outputs::Outputs(const AppOptions& options) : options_(options) {
  std::set<std::filesystem::path> taken;
  for (const std::filesystem::path& path : {options.screenshot, options.report, options.trace}) {
    if (path.empty()) continue;
    check_writable(path);
    if (!taken.insert(full_name(path)).second) {
      throw Error(
          ErrorCode::usage, path.string(),
          fmt::format("two outputs would both be written to '{}'. Give each its own name.", path.string()));
    }
  }
  if (options.screenshot.has_extension() && to_lower(options.screenshot.extension().string()) != ".png") {
    throw Error(ErrorCode::usage, options.screenshot.string(),
                fmt::format("a screenshot is a PNG, and '{}' is named as something else. End it in .png.",
                            options.screenshot.string()));
  }
  refuse_to_replace_data(options.screenshot, ".png", '\x89');
  refuse_to_replace_data(options.report, ".json", '{');
  if (!options.record.empty()) video_.emplace(options.record, options.fps);
  if (!options.trace.empty()) trace_.emplace(options.trace);
}

void Outputs::attach(Device& device) {
  if (trace_) trace_->attach(device);
}

void Outputs::add_picture(const Picture& picture, bool is_last) {
  if (is_last && !options_.screenshot.empty()) write_png(options_.screenshot, picture);
  if (video_) video_->add(picture);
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
  if (!ledger_ && !options_.report.empty()) ledger_ = {device.stats(), device.buffers()};
}

void Outputs::finish(Bridge* bridge, const std::optional<std::string>& failure) {
  std::exception_ptr first_error;
  std::optional<std::string> reported = failure;
  const auto complete = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      if (!first_error) first_error = std::current_exception();
      if (!reported) reported = error.what();
    }
  };
  // What was recorded up to a failure is worth keeping.
  if (video_) complete([&] { video_->finish(); });
  if (trace_) complete([&] { trace_->finish(); });
  if (!options_.report.empty())
    complete([&] {
      write_file(options_.report, make_report(frames_, bridge, ledger_.value_or(LedgerSnapshot{}), reported));
    });
  if (first_error) std::rethrow_exception(first_error);
}

void report_refusal(const std::filesystem::path& report, const std::string& failure,
                    const std::string& about) {
  if (report.empty() || (!about.empty() && full_name(report) == full_name(about))) return;
  refuse_to_replace_data(report, ".json", '{');
  write_file(report, make_report({}, nullptr, {}, failure));
}

}  // namespace tandem::engine
