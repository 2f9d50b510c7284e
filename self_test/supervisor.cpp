#include "supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <support/scratch.hpp>
#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/paths.hpp>
#include <tandem/core/detail/text.hpp>

#include "stage.hpp"

namespace tandem::self_test {
namespace {

using Clock = std::chrono::steady_clock;

struct Ending {
  std::string output;
  /// Empty if the child exited with status 0.
  std::string failure;
  bool has_hung = false;
};

// Runs a program from this one's folder, until it ends or has sent no message for `patience`.
Ending run_child(const std::string& program, std::vector<std::string> arguments,
                 const SupervisorOptions& options, std::chrono::seconds patience) {
  if (options.headless) arguments.emplace_back("--headless");
  if (!options.device.empty()) arguments.push_back("--device=" + options.device);
  ChildProcess child({.program = executable_directory() / program, .arguments = std::move(arguments)});
  std::size_t messages = 0;
  for (Clock::time_point heard = Clock::now(); Clock::now() - heard < patience;) {
    if (const std::optional<ExitStatus> status = child.wait_for(std::chrono::milliseconds(50))) {
      if (status->succeeded()) return {child.output()};
      const std::string errors = child.errors();
      const std::string_view said = trim(errors);
      return {child.output(), fmt::format("the process {}{}{}", status->describe(), said.empty() ? "" : ": ",
                                          said.substr(said.rfind('\n') + 1))};
    }
    // A driver that prints while it hangs must not count as progress.
    const std::size_t so_far = read_messages(child.output()).size();
    if (std::exchange(messages, so_far) != so_far) heard = Clock::now();
  }
  return {child.output(), fmt::format("the process hung, and was ended after {} s", patience.count()), true};
}

std::vector<Verdict> probe(const SupervisorOptions& options) {
  // The probe prints nothing until it has finished, and has its own time limits for the calls that are known
  // to hang.
  const std::chrono::seconds patience = options.patience + std::chrono::seconds(60);
  const Ending ending = run_child("tandem-probe", {"--json"}, options, patience);
  if (!ending.failure.empty()) throw std::runtime_error(ending.failure);
  return read_probe_report(ending.output);
}

// Returns one result for each of the stage's checks, including those that the child did not reach.
std::vector<Result> results_of(const Stage& stage, const Ending& ending, std::span<const Message> messages) {
  std::vector<Result> results;
  results.reserve(stage.checks.size());
  for (const std::string& name : stage.checks) results.push_back({name, false, "not reached"});
  auto current = results.begin();
  for (const Message& message : messages) {
    const auto named = std::ranges::find(results, message.name, &Result::name);
    if (named == results.end()) continue;
    current = named;
    if (message.kind != Message::Kind::step)
      *current = {message.name, message.kind == Message::Kind::passed, message.text};
  }
  if (!ending.failure.empty()) *current = {current->name, false, ending.failure};
  return results;
}

void check_transport(TransportKind transport, const SupervisorOptions& options, Report& report) {
  const std::string name(to_string(transport));
  // After a hang the remaining stage is skipped, because it would probably hang too.
  Ending ending;
  for (const Stage& stage : {data_stage(), view_stage()}) {
    const test::Scratch folder;
    ending = ending.has_hung
                 ? Ending{.has_hung = true}
                 : run_child("tandem-self-test",
                             {"--stage", stage.name, "--transport", name, "--folder", folder.path().string()},
                             options, options.patience);
    const std::vector<Message> messages = read_messages(ending.output);
    if (const auto system = std::ranges::find(messages, Message::Kind::system, &Message::kind);
        system != messages.end()) {
      report.system = system->text;
    }
    for (const Result& result : results_of(stage, ending, messages))
      report.checks.push_back({fmt::format("{}: {}", name, result.name), result.passed, result.detail});
  }
}

}  // namespace

Report supervise(const SupervisorOptions& options) {
  Report report;
  std::vector<Verdict> verdicts;
  try {
    verdicts = probe(options);
  } catch (const std::exception& failure) {
    for (const TransportKind transport : all_transports)
      report.checks.push_back({fmt::format("{}: probe", to_string(transport)), false, failure.what()});
  }
  for (const Verdict& verdict : verdicts) {
    if (options.transport.value_or(verdict.transport) != verdict.transport) continue;
    // Host-copy must work, because programs fall back to it whatever its verdict is.
    const bool is_required = options.transport || verdict.transport == TransportKind::host_copy;
    if (verdict.works) {
      check_transport(verdict.transport, options, report);
    } else if (is_required) {
      report.checks.push_back(
          {fmt::format("{}: probe", to_string(verdict.transport)), false, verdict.reason});
    } else {
      report.unusable.push_back(verdict);
    }
  }
  return report;
}

}  // namespace tandem::self_test
