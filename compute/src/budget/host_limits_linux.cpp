#include "budget/host_limits.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include <tandem/core/detail/text.hpp>

namespace tandem::detail {
namespace {

// Returns the number after `key` in a file of "key number" lines, or with no key, the file's first word.
// Returns nothing if there is no number, as for a limit of "max".
std::optional<Bytes> read_number(const std::filesystem::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string_view> words = split_words(line);
    if (key.empty() ? words.empty() : words.size() < 2 || words[0] != key) continue;
    if (const std::optional<Bytes> number = parse_number<Bytes>(words[key.empty() ? 0 : 1])) return number;
  }
  return std::nullopt;
}

struct CgroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* active_cache;
  const char* inactive_cache;
};
constexpr CgroupFiles cgroup_v2 = {"sys/fs/cgroup", "memory.max", "memory.current", "active_file",
                                   "inactive_file"};
constexpr CgroupFiles cgroup_v1 = {"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                                   "total_active_file", "total_inactive_file"};

// The limit of every ancestor of the group applies too. In a container the mount point itself is the group,
// and the folders below it do not exist.
void apply_cgroup(const std::filesystem::path& root, const CgroupFiles& files, std::filesystem::path group,
                  HostLimits& limits) {
  for (group = group.relative_path();; group = group.parent_path()) {
    const std::filesystem::path folder = root / files.mount / group;
    if (const auto limit = read_number(folder / files.limit);
        limit && *limit < limits.total + limits.available) {
      const Bytes usage = read_number(folder / files.usage).value_or(0);
      const Bytes cache = read_number(folder / "memory.stat", files.active_cache).value_or(0) +
                          read_number(folder / "memory.stat", files.inactive_cache).value_or(0);
      limits.total = std::min(limits.total, *limit);
      limits.available =
          std::min(limits.available, *limit - std::min(*limit, usage - std::min(usage, cache)));
    }
    if (group.empty()) return;
  }
}

}  // namespace

HostLimits read_host_limits(const std::filesystem::path& root) {
  const Bytes physical =
      static_cast<Bytes>(sysconf(_SC_PHYS_PAGES)) * static_cast<Bytes>(sysconf(_SC_PAGESIZE));
  HostLimits limits;
  limits.total = read_number(root / "proc/meminfo", "MemTotal:").value_or(physical / kib) * kib;
  limits.available =
      std::min(limits.total,
               read_number(root / "proc/meminfo", "MemAvailable:").value_or(limits.total / 2 / kib) * kib);

  // Each line is "hierarchy:controllers:path", and version 2 lists no controllers.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto first = line.find(':');
    const auto second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (controllers.empty() || controllers.find("memory") != std::string::npos) {
      apply_cgroup(root, controllers.empty() ? cgroup_v2 : cgroup_v1, line.substr(second + 1), limits);
    }
  }
  return limits;
}

}  // namespace tandem::detail
