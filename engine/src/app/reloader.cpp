#include "app/reloader.hpp"

#include <fmt/format.h>

#include <tandem/core/error.hpp>

namespace tandem::engine {

// Asking by path survives editors that save by renaming, and file systems that send no notifications.
Reloader::Stamp Reloader::stamp_of(const std::filesystem::path& file) {
  std::error_code absent;
  return {std::filesystem::last_write_time(file, absent), std::filesystem::file_size(file, absent)};
}

void Reloader::watch(std::string name, Files files, std::function<void()> rebuild) {
  Stamps stamps;
  for (const std::filesystem::path& file : files()) stamps[file] = stamp_of(file);
  watched_.push_back({std::move(name), std::move(files), std::move(rebuild), std::move(stamps)});
}

void Reloader::poll(const Logger& log) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_poll_ < std::chrono::milliseconds(200)) return;
  last_poll_ = now;

  for (Watched& watched : watched_) {
    // Stamps are taken before the build, so a save during it causes another.
    bool changed = false;
    for (auto& [file, stamp] : watched.stamps) {
      const Stamp current = stamp_of(file);
      changed = std::exchange(stamp, current) != current || changed;
    }
    if (!changed) continue;
    try {
      watched.rebuild();
      watched.failure.clear();
      log.info(fmt::format("reloaded '{}'", watched.name));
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
