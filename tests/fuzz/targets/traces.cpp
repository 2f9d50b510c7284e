// Traces of buffer uses, played through the planner under each policy.

#include <fmt/format.h>

#include <tandem/compute/detail/replay.hpp>

#include "target.hpp"

namespace tandem::fuzz {
namespace {

std::vector<std::string> trace_seeds() {
  std::string loop = "budget 3K\n";
  for (int i = 0; i < 5; ++i) loop += fmt::format("buffer {} 1024\n", i);
  for (int i = 0; i < 20; ++i)
    loop += fmt::format("use r:{} w:{}\n{}", i % 5, (i + 2) % 5, i % 5 ? "" : "frame\n");
  return {loop,
          "# by hand\r\nBUDGET 1.5GiB\r\nbuffer a 1g\r\nbuffer b 600M\r\nuse w:a r:a # twice\r\nframe\r\nuse "
          "rw:b\r\n"
          "drop a\r\nbuffer a 0\r\nbudget 0\r\nuse r:a"};
}

void consume_trace(std::string_view input) {
  for (const Policy policy : {Policy::forecast, Policy::lru}) {
    const ReplayTotals totals = replay(input, "input", policy);
    require(totals.evictions > 0 || totals.downloaded == 0, "only an eviction downloads");
  }
}

}  // namespace

Target traces() { return {trace_seeds, consume_trace}; }

}  // namespace tandem::fuzz
