#include "runtime/use_recorder.hpp"

#include <fmt/format.h>

namespace tandem::detail {
namespace {

// A name in a trace must be one word and unique, and a buffer's own name need be neither.
std::string trace_name(const Entry& entry) {
  std::string word = entry.name;
  std::ranges::replace_if(word, [](unsigned char c) { return c <= ' ' || c == '#'; }, '_');
  return fmt::format("{}@{}", word, static_cast<std::uint64_t>(entry.id));
}

}  // namespace

void UseRecorder::use(std::span<const Use> uses, Bytes room) {
  std::string line;
  for (const auto [entry, access, is_write_verified] : uses) {
    if (entry->is_fixed()) continue;
    declare(*entry);
    const std::string_view writing = access == Access::overwrite ? "w" : "rw";
    line += fmt::format(" {}:{}", access == Access::read ? "r" : writing, trace_name(*entry));
  }
  if (line.empty()) return;
  state_budget(room);
  write_("use" + line + '\n');
}

void UseRecorder::write(const Entry& entry, Bytes room) {
  declare(entry);
  state_budget(room);
  write_(fmt::format("write {}\n", trace_name(entry)));
}

void UseRecorder::discard(const Entry& entry) {
  if (declared_.contains(entry.id)) write_(fmt::format("discard {}\n", trace_name(entry)));
}

void UseRecorder::drop(const Entry& entry) {
  if (declared_.erase(entry.id) != 0) write_(fmt::format("drop {}\n", trace_name(entry)));
}

void UseRecorder::end_frame(Bytes room) {
  state_budget(room);
  write_("frame\n");
}

void UseRecorder::declare(const Entry& entry) {
  if (declared_.insert(entry.id).second)
    write_(fmt::format("buffer {} {}\n", trace_name(entry), entry.bytes()));
}

void UseRecorder::state_budget(Bytes room) {
  if (std::exchange(room_, room) != room) write_(fmt::format("budget {}\n", room));
}

}  // namespace tandem::detail
