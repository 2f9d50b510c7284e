#include "budget/host_limits.hpp"

#include <tandem/core/detail/windows_api.hpp>

#include <psapi.h>

#include <algorithm>

namespace tandem::detail {

HostLimits read_host_limits(const std::filesystem::path& /*root*/) {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  // Windows promises no more memory than it can back, so what is left to commit is a limit too.
  HostLimits limits{.total = memory.ullTotalPhys,
                    .available = std::min(memory.ullAvailPhys, memory.ullAvailPageFile)};

  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  PROCESS_MEMORY_COUNTERS own{};
  if (QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr) == 0 ||
      GetProcessMemoryInfo(GetCurrentProcess(), &own, sizeof own) == 0) {
    return limits;
  }
  const auto apply = [&](DWORD flag, Bytes limit) {
    if ((job.BasicLimitInformation.LimitFlags & flag) == 0) return;
    limits.total = std::min(limits.total, limit);
    limits.available = std::min(limits.available, limit - std::min<Bytes>(limit, own.PagefileUsage));
  };
  apply(JOB_OBJECT_LIMIT_PROCESS_MEMORY, job.ProcessMemoryLimit);
  apply(JOB_OBJECT_LIMIT_JOB_MEMORY, job.JobMemoryLimit);
  return limits;
}

}  // namespace tandem::detail
