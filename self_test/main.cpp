#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>

#include <tandem/core/detail/desktop.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/core/error.hpp>

#include "stage.hpp"
#include "supervisor.hpp"

namespace tandem::self_test {
namespace {

void print(const Report& report) {
  fmt::print("Tandem {}\n{}\n", TANDEM_VERSION, report.system);
  for (const Verdict& probed : report.unusable)
    fmt::print("{} fails the probe, so programs do not use it: {}\n", to_string(probed.transport),
               probed.reason);
  if (!report.unusable.empty()) fmt::print("\n");
  for (const Result& check : report.checks) {
    const std::string row =
        fmt::format("{:<8}{:<43}{}", check.passed ? "ok" : "FAILED", check.name, check.detail);
    fmt::print("{}\n", trim(row));
  }
  if (report.passed()) return fmt::print("\nAll {} checks passed.\n", report.checks.size());
  fmt::print("\n{} of {} checks failed. Please paste all of this into a bug report.\n",
             std::ranges::count(report.checks, false, &Result::passed), report.checks.size());
}

int run(int argc, char** argv) {
  SupervisorOptions options;
  bool json = false;
  std::string transport = "auto";
  auto patience = options.patience.count();
  std::string stage_name;
  std::string folder;
  CLI::App flags("Checks data and pictures through each transport that works on this machine.",
                 "tandem-self-test");
  flags.add_flag("--headless", options.headless, "Open no window; the default without a display");
  flags.add_flag("--json", json, "Print JSON");
  flags.add_option("--device", options.device, "The OpenCL device")->type_name("INDEX|NAME");
  flags.add_option("--transport", transport, "Check only this transport")->type_name("NAME");
  flags.add_option("--patience", patience, "How long one step may take before it counts as a hang")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 86'400))
      ->capture_default_str();
  // These hidden options are for running this program as its own child process.
  flags.add_option("--stage", stage_name)->group("");
  flags.add_option("--folder", folder)->group("");
  try {
    flags.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return flags.exit(error) == 0 ? 0 : 2;
  }
  options.transport = parse_transport(transport);
  options.patience = std::chrono::seconds(patience);
  options.headless = options.headless || !has_desktop();

  for (const Stage& stage : {data_stage(), view_stage()}) {
    if (stage.name != stage_name) continue;
    stage.run(
        {options.transport.value_or(TransportKind::host_copy), options.headless, options.device, folder});
    return 0;
  }
  const Report report = supervise(options);
  json ? fmt::print("{}\n", to_json(report)) : print(report);
  return report.passed() ? 0 : 1;
}

}  // namespace
}  // namespace tandem::self_test

int main(int argc, char** argv) {
  try {
    return tandem::self_test::run(argc, argv);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "tandem-self-test: %s\n", failure.what());
    const auto* const error = dynamic_cast<const tandem::Error*>(&failure);
    return error != nullptr && error->code() == tandem::ErrorCode::usage ? 2 : 1;
  }
}
