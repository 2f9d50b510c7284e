#include "output/trace.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <nlohmann/json.hpp>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::engine {
namespace {

// Spans on one track must nest, and the device's queues overlap, so each has a track.
constexpr std::array<std::string_view, 5> track_names{"frames", "host", "device: kernels", "device: restores",
                                                      "device: evictions"};

int track_of(const JournalEntry& entry) {
  if (!entry.on_device) return 1;
  return entry.activity == Activity::restore ? 3 : entry.activity == Activity::eviction ? 4 : 2;
}

double three_decimals(double value) { return std::round(value * 1000) / 1000; }

// Events are written one at a time, so that a long run takes no memory. A name need not be valid UTF-8.
void write_event(std::ostream& stream, const nlohmann::ordered_json& event, std::string_view before = ",\n") {
  stream << before << event.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

void write_span(std::ostream& stream, std::string_view name, std::string_view category, int track,
                Milliseconds start, Milliseconds duration, nlohmann::ordered_json arguments) {
  // The event is filled key by key, which is much faster than an initializer list.
  nlohmann::ordered_json event;
  event["ph"] = "X";
  event["name"] = name;
  event["cat"] = category;
  event["pid"] = 1;
  event["tid"] = track + 1;
  event["ts"] = three_decimals(start.count() * 1000);
  event["dur"] = three_decimals(duration.count() * 1000);
  event["args"] = std::move(arguments);
  write_event(stream, event);
}

bool names_timeline(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  if (extension == ".json" || extension == ".trace") return extension == ".json";
  throw Error(
      ErrorCode::usage, path.string(),
      fmt::format(
          "cannot tell what to trace to '{}'. End it in .json for a timeline, or in .trace for buffer uses.",
          path.string()));
}

}  // namespace

Trace::Trace(const std::filesystem::path& path)
    : path_(path),
      is_timeline_(names_timeline(path)),
      file_(path),
      stream_(file_.temporary_path(), std::ios::app | std::ios::binary) {
  if (!is_timeline_) return;
  stream_ << R"({"displayTimeUnit": "ms", "traceEvents": [)";
  for (std::size_t track = 0; track < track_names.size(); ++track) {
    write_event(stream_,
                {{"ph", "M"},
                 {"name", "thread_name"},
                 {"pid", 1},
                 {"tid", track + 1},
                 {"args", {{"name", track_names.at(track)}}}},
                track == 0 ? "\n" : ",\n");
  }
}

void Trace::attach(Device& device) {
  device_ = &device;
  if (!is_timeline_) return detail::record_uses(device, [this](std::string_view line) { stream_ << line; });
  detail::journal_of(device).set_listener([this](const JournalEntry& entry) {
    write_span(stream_, entry.text, to_string(entry.activity), track_of(entry), entry.start, entry.duration,
               {{"frame", entry.frame}, {"bytes", entry.bytes}});
  });
}

void Trace::end_frame() {
  if (is_timeline_) {
    const FrameTimes& frame = detail::journal_of(*device_).frames().back();
    nlohmann::ordered_json split;
    for (std::size_t i = 0; i < activity_count; ++i)
      split[fmt::format("{} ms", to_string(static_cast<Activity>(i)))] =
          three_decimals(frame.host.at(i).count());
    write_span(stream_, fmt::format("frame {}", frame.frame), "frame", 0, frame.start, frame.total,
               std::move(split));
    const MemoryStats m = device_->stats();
    write_event(stream_, {{"ph", "C"},
                          {"name", "ledger"},
                          {"pid", 1},
                          {"ts", three_decimals((frame.start + frame.total).count() * 1000)},
                          {"args",
                           {{"render", m.render},
                            {"shared", m.shared},
                            {"compute", m.compute},
                            {"pool", m.pool},
                            {"host", m.host},
                            {"disk", m.disk},
                            {"budget", m.budget}}}});
  }
  check_stream();
}

PendingFile* Trace::close() {
  if (device_ == nullptr) return nullptr;
  detail::record_uses(*device_, {});
  detail::journal_of(*device_).set_listener({});
  if (has_failed_) return nullptr;
  if (is_timeline_) stream_ << "\n]}\n";
  const bool is_empty = stream_.tellp() == 0;
  stream_.close();
  check_stream();
  return is_empty ? nullptr : &file_;
}

void Trace::check_stream() {
  has_failed_ = stream_.fail();
  // Once a stream has opened, the likely cause of a failure is a full disk. `errno` may have changed since
  // then.
  if (has_failed_) throw file_error("write", path_, ENOSPC);
}

}  // namespace tandem::engine
