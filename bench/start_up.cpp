// Measures how much probing adds to the run time of a program that draws one frame. Each run is a new
// process, because loading the drivers is much of the cost.

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/paths.hpp>

#include "benchmark.hpp"
#include "probe_context.hpp"

namespace tandem::bench {
namespace {

std::vector<Result> run_start_up(const Settings& settings) {
  const bool has_display = probe::ProbeContext::windowed().has_value();
  const auto time_hello = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--frames", "1", "--size", "320x240"});
    if (!settings.device.empty()) flags.insert(flags.end(), {"--device", settings.device});
    if (!has_display) flags.emplace_back("--headless");
    return time_once([&] {
      ChildProcess hello({.program = executable_directory() / "tandem-hello", .arguments = flags});
      const bool succeeded = hello.wait().succeeded();
      require(succeeded, "tandem-hello ran: " + hello.errors());
    });
  };

  // This fills the caches of the verdicts and of the driver's compiler.
  time_hello({});
  std::vector<Milliseconds> cached;
  std::vector<Milliseconds> copying;
  for (int round = 0; round < (settings.quick ? 1 : 21); ++round) {
    cached.push_back(time_hello({}));
    copying.push_back(time_hello({"--transport", "host-copy"}));
  }
  const double baseline = percentile(copying, 0.5).count();
  return {{"with cached verdicts", "ms", percentile(cached, 0.5).count(), "--transport host-copy", baseline},
          {"with --reprobe", "ms", time_hello({"--reprobe"}).count(), "--transport host-copy", baseline}};
}

const Registration start_up_registration({"start-up", run_start_up});

}  // namespace
}  // namespace tandem::bench
