#include "output/trace.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>

#include <tandem/core/text.hpp>

#include "output/report.hpp"

namespace tandem::engine {
namespace {

// Spans on one track must nest, and the device's queues overlap, so each has a track.
constexpr std::array<std::string_view, 5> track_names{"frames", "host", "device: kernels", "device: restores",
                                                      "device: evictions"};

int track_of(const JournalEntry& entry) {
  if (!entry.on_device) return 1;
  return entry.activity == Activity::restore ? 3 : entry.activity == Activity::eviction ? 4 : 2;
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
      stream_(file_.temporary_path(), std::ios::app) {
  if (!is_timeline_) return;
  stream_ << R"({"displayTimeUnit": "ms", "traceEvents": [)";
  for (std::size_t track = 0; track < track_names.size(); ++track) {
    stream_ << fmt::format(
        R"({}{{"ph": "M", "name": "thread_name", "pid": 1, "tid": {}, "args": {{"name": "{}"}}}})",
        track == 0 ? "\n" : ",\n", track + 1, track_names.at(track));
  }
}

void Trace::attach(Device& device) {
  device_ = &device;
  if (!is_timeline_) return device.record_uses([this](std::string_view line) { stream_ << line; });
  device.journal().set_listener([this](const JournalEntry& entry) {
    write_span(entry.text, to_string(entry.activity), track_of(entry), entry.start, entry.duration,
               fmt::format(R"("frame": {}, "bytes": {})", entry.frame, entry.bytes));
  });
}

void Trace::write_span(std::string_view name, std::string_view category, int track, Milliseconds start,
                       Milliseconds duration, std::string_view arguments) {
  stream_
      << ",\n"
      << fmt::format(
             R"({{"ph": "X", "name": {}, "cat": "{}", "pid": 1, "tid": {}, "ts": {:.3f}, "dur": {:.3f}, "args": {{{}}}}})",
             json_string(name), category, track + 1, start.count() * 1000.0, duration.count() * 1000.0,
             arguments);
}

void Trace::end_frame() {
  if (is_timeline_) {
    const FrameTimes& frame = device_->journal().frames().back();
    std::string split;
    for (std::size_t i = 0; i < activity_count; ++i) {
      split += fmt::format(R"({}"{} ms": {:.3f})", i == 0 ? "" : ", ", to_string(static_cast<Activity>(i)),
                           frame.host.at(i).count());
    }
    write_span(fmt::format("frame {}", frame.frame), "frame", 0, frame.start, frame.total, split);
    const MemoryStats m = device_->stats();
    stream_
        << ",\n"
        << fmt::format(
               R"({{"ph": "C", "name": "ledger", "pid": 1, "ts": {:.3f}, "args": {{"render": {}, "shared": {}, )"
               R"("compute": {}, "pool": {}, "host": {}, "disk": {}, "budget": {}}}}})",
               (frame.start + frame.total).count() * 1000.0, m.render, m.shared, m.compute, m.pool, m.host,
               m.disk, m.budget);
  }
  check_stream();
}

PendingFile* Trace::close() {
  if (device_ == nullptr) return nullptr;
  device_->record_uses({});
  device_->journal().set_listener({});
  if (has_failed_) return nullptr;
  if (is_timeline_) stream_ << "\n]}\n";
  const bool is_empty = stream_.tellp() == 0;
  stream_.close();
  check_stream();
  return is_empty ? nullptr : &file_;
}

void Trace::check_stream() {
  has_failed_ = stream_.fail();
  // A stream that opened fails for want of room, and errno may have changed since.
  if (has_failed_) throw file_error("write", path_, ENOSPC);
}

}  // namespace tandem::engine
