// What Linux says of memory and its limits. An input is the files below, with a zero byte between each.

#include <array>
#include <list>

#include "budget/host_limits.hpp"
#include "target.hpp"

namespace tandem::fuzz {
namespace {

constexpr std::array limit_files = {"proc/self/cgroup",
                                    "proc/meminfo",
                                    "sys/fs/cgroup/job/memory.max",
                                    "sys/fs/cgroup/job/memory.current",
                                    "sys/fs/cgroup/job/memory.stat",
                                    "sys/fs/cgroup/memory/memory.limit_in_bytes"};

std::vector<std::string> host_limit_seeds() {
  using namespace std::string_literals;
  return {"4:cpu,memory:/\n0::/job/step\n\0MemTotal: 8000 kB\nMemAvailable: 6000 kB\n\0"s + "4096000\n\0"s +
          "1024000\n\0active_file 1000\ninactive_file 24000\n\0"s + "9223372036854771712\n"};
}

void consume_host_limits(std::string_view input) {
  static const test::Scratch root;
  std::list<InputFile> files;
  for (const char* name : limit_files) {
    std::string contents(take_until('\0', input));
    // No group's path leads out of the folder.
    std::ranges::replace(contents, '.', '_');
    create_directories((root / name).parent_path());
    files.emplace_back(root / name, contents);
  }
  const detail::HostLimits limits = detail::read_host_limits(root.path());
  require(limits.available <= limits.total, "no more is available than there is");
}

}  // namespace

Target host_limits() { return {host_limit_seeds, consume_host_limits}; }

}  // namespace tandem::fuzz
