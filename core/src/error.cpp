#include <tandem/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {
namespace {

constexpr char excerpt_start = '\x02';
constexpr char excerpt_end = '\x03';

std::string without_marks(std::string text) {
  std::erase_if(text, [](char c) { return c == excerpt_start || c == excerpt_end; });
  return text;
}

}  // namespace

std::string excerpt(std::string_view contents) {
  return excerpt_start + without_marks(std::string(contents)) + excerpt_end;
}

std::string abridged(std::string_view message) {
  if (message.size() <= 16 * kib) return std::string(message);
  const std::size_t from = character_start(message, 12 * kib);
  const std::size_t to = character_start(message, message.size() - 3 * kib);
  // The last mark that is left out says whether the end begins within an excerpt.
  const std::string_view middle = message.substr(from, to - from);
  const std::size_t mark =
      std::min(middle.find_last_of(std::string{excerpt_start, excerpt_end}), middle.size());
  return fmt::format("{} [{} left out] {}{}", message.substr(0, from), format_bytes(middle.size()),
                     middle.substr(mark, 1), message.substr(to));
}

Error::Error(ErrorCode code, std::string resource, const std::string& message)
    : std::runtime_error(without_marks(abridged(message))),
      code_(code),
      resource_(std::move(resource)),
      marked_(abridged(message)) {}

std::string Error::redacted() const {
  std::string text;
  bool is_in_excerpt = false;
  for (const char c : marked_) {
    if (c == excerpt_start || c == excerpt_end) {
      is_in_excerpt = c == excerpt_start;
      if (is_in_excerpt) text += "[...]";
    } else if (!is_in_excerpt) {
      text += c;
    }
  }
  return text;
}

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::usage: return "usage";
    case ErrorCode::invalid_argument: return "invalid_argument";
    case ErrorCode::closed: return "closed";
    case ErrorCode::wrong_thread: return "wrong_thread";
    case ErrorCode::no_driver: return "no_driver";
    case ErrorCode::no_device: return "no_device";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::build_failed: return "build_failed";
    case ErrorCode::argument_mismatch: return "argument_mismatch";
    case ErrorCode::access_violation: return "access_violation";
    case ErrorCode::too_large: return "too_large";
    case ErrorCode::over_budget: return "over_budget";
    case ErrorCode::out_of_memory: return "out_of_memory";
    case ErrorCode::device_lost: return "device_lost";
    case ErrorCode::contents_lost: return "contents_lost";
    case ErrorCode::driver: return "driver";
    case ErrorCode::graphics: return "graphics";
    case ErrorCode::transport: return "transport";
    case ErrorCode::file_missing: return "file_missing";
    case ErrorCode::file_access: return "file_access";
    case ErrorCode::file_format: return "file_format";
    case ErrorCode::disk_full: return "disk_full";
    case ErrorCode::corrupt_spill: return "corrupt_spill";
  }
  return "unknown";
}

}  // namespace tandem
