#include "app/reloader.hpp"

#include <fmt/format.h>

#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/error.hpp>

namespace tandem::engine {

// Polling by path works with editors that save by renaming, and on file systems that send no notifications.
Reloader::Stamp Reloader::stamp_of(const std::filesystem::path& file) {
  // MinGW's `last_write_time` counts whole seconds, and would miss the second of two quick saves.
  std::error_code absent;
  return {identify_file(file).value_or(FileIdentity{}).written, std::filesystem::file_size(file, absent)};
}

void Reloader::watch(Code code) {
  forget_unused();
  Stamps stamps;
  for (const std::filesystem::path& file : code.files()) stamps[file] = stamp_of(file);
  watched_.push_back({std::move(code), std::move(stamps)});
}

void Reloader::forget_unused() {
  std::erase_if(watched_, [](const Watched& watched) { return watched.handle.expired(); });
}

void Reloader::poll(const Logger& log) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_poll_ < std::chrono::milliseconds(200)) return;
  last_poll_ = now;

  for (Watched& watched : watched_) {
    const std::shared_ptr<const void> in_use = watched.handle.lock();
    if (!in_use) continue;
    if (watched.failure.empty() && watched.launch_failure) watched.failure = watched.launch_failure();
    if (std::exchange(watched.is_on_trial, false) && watched.failure.empty())
      log.info(fmt::format("reloaded '{}'", watched.name));
    // The stamps are taken before the build, so a file that is saved during the build causes another.
    bool changed = false;
    for (auto& [file, stamp] : watched.stamps) {
      const Stamp current = stamp_of(file);
      changed = std::exchange(stamp, current) != current || changed;
    }
    if (!changed) continue;
    try {
      watched.rebuild();
      watched.failure.clear();
      watched.is_on_trial = true;
    } catch (const Error& error) {
      watched.failure = error.what();
      log.info(fmt::format("kept the last good '{}': {}", watched.name, watched.failure));
    }
    for (const std::filesystem::path& file : watched.files())
      watched.stamps.try_emplace(file, stamp_of(file));
  }
}

std::vector<std::string> Reloader::failures() const {
  std::vector<std::string> messages;
  for (const Watched& watched : watched_) {
    if (!watched.failure.empty()) messages.push_back(watched.failure);
  }
  return messages;
}

}  // namespace tandem::engine
