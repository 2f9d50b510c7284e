#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstdio>

#include <tandem/compute/detail/replay.hpp>
#include <tandem/compute/device_info.hpp>
#include <tandem/core/detail/files.hpp>
#include <tandem/core/error.hpp>

#include "plain_opencl.hpp"

namespace tandem::bench {
namespace {

void print_json(const std::vector<Result>& results) {
  auto list = nlohmann::ordered_json::array();
  for (const Result& result : results) {
    list.push_back({{"name", result.name},
                    {"unit", result.unit},
                    {"value", result.value},
                    {"baseline", result.baseline},
                    {"baseline_value", result.baseline_value}});
  }
  fmt::print("{}\n", list.dump(2));
}

// Prints a Markdown table in the form that docs/performance.md uses.
void print_table(const Benchmark& benchmark, const Settings& settings, const std::vector<Result>& results) {
  const DeviceInfo device = choose_device(list_devices(), settings.device);
  fmt::print("`tandem-bench {}{}` on {}, driver {}:\n\n", benchmark.name, settings.quick ? " --quick" : "",
             device.name, device.driver);
  const auto figure = [](double value) {
    return value < 1000 ? fmt::format("{:.4g}", value) : fmt::format("{:.0f}", value);
  };
  fmt::print("| Case | Tandem | Baseline | Its figure | Ratio |\n|---|---|---|---|---|\n");
  for (const Result& result : results) {
    const std::string ratio =
        result.baseline_value == 0 ? "" : fmt::format("{:.3g}", result.value / result.baseline_value);
    fmt::print("| {} | {} {} | {} | {} {} | {} |\n", result.name, figure(result.value), result.unit,
               result.baseline, figure(result.baseline_value), result.unit, ratio);
  }
}

int run_command(int argc, char** argv) {
  CLI::App app("Tandem's benchmarks, each measured beside its baseline.", "tandem-bench");
  app.require_subcommand(0, 1);
  bool list = false;
  app.add_flag("--list", list, "Print the benchmarks' names");

  Settings settings;
  bool json = false;
  for (const auto& entry : benchmarks()) {
    CLI::App* command = app.add_subcommand(entry.second.name);
    command->add_flag("--quick", settings.quick, "Small sizes: seconds on a CPU");
    command->add_flag("--json", json, "Print JSON rather than a table");
    command->add_option("--device", settings.device, "OpenCL device: an index or part of a name");
    if (entry.first == "packed") command->add_option("--data", settings.data, "Scans and LAS files to pack");
    command->callback([&, benchmark = entry.second] {
      const std::vector<Result> results = benchmark.run(settings);
      json ? print_json(results) : print_table(benchmark, settings, results);
    });
  }

  std::string trace;
  std::string policy = "forecast";
  CLI::App* replaying =
      app.add_subcommand("replay", "Play a trace of buffer uses through the planner; needs no GPU");
  replaying->add_option("file", trace, "A trace, as --trace FILE.trace writes it")->required();
  replaying->add_option("--policy", policy, "forecast or lru");
  replaying->callback([&] {
    const Policy chosen = parse_policy(policy);
    // A regular file may have any size. A pipe or a device might never end, so it has a limit.
    std::error_code absent;
    const Bytes limit =
        std::filesystem::is_regular_file(trace, absent) ? std::filesystem::file_size(trace) : 256 * mib;
    const ReplayTotals totals = replay(read_text_file(trace, limit), trace, chosen);
    const nlohmann::ordered_json moved{
        {"uploaded", totals.uploaded}, {"downloaded", totals.downloaded}, {"evictions", totals.evictions}};
    fmt::print("{}\n", moved.dump());
  });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (list) {
    for (const auto& [name, benchmark] : benchmarks()) fmt::print("{}\n", name);
  } else if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace tandem::bench

int main(int argc, char** argv) {
  try {
    const int status = tandem::bench::run_command(argc, argv);
    if (std::fflush(stdout) != 0) throw tandem::file_error("write", "standard output", errno);
    return status;
  } catch (const cl::Error& error) {
    std::fprintf(stderr, "tandem-bench: %s failed with status %d\n", error.what(), error.err());
    return 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tandem-bench: %s\n", error.what());
    const auto* known = dynamic_cast<const tandem::Error*>(&error);
    return known != nullptr && known->code() == tandem::ErrorCode::usage ? 2 : 1;
  }
}
