#include <tandem/engine/run.hpp>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <tandem/core/detail/desktop.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/detail/team.hpp>

#include "app/command_line.hpp"
#include "app/exit_watch.hpp"
#include "app/session.hpp"
#include "app/signals.hpp"
#include "util/internals.hpp"

namespace tandem {
namespace {

using engine::Failure;

std::optional<Failure> attempt(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (...) {
    return engine::describe_failure(std::current_exception());
  }
}

/// Unlike fmt::print, this does not throw when the stream is closed.
void put(std::FILE* stream, const std::string& text) { std::fputs(text.c_str(), stream); }

/// Fails if standard output could not be written, because what a program prints may be its whole result.
void require_printed() {
  if (std::fflush(stdout) == 0 || errno == EBADF || errno == EPIPE) return;
  throw make_error(ErrorCode::file_access, "standard output", "cannot write to standard output: {}.",
                   std::generic_category().message(errno));
}

/// Lists the parameters for `--help`. The program declares them in code, so it is run, without a window, up
/// to its first frame.
std::string describe_parameters(const AppInfo& program, const std::function<void(App&)>& body) {
  if (!program.harmless_setup) {
    return "Parameters, for --set, are in the overlay. They are listed here only if the program's AppInfo "
           "has\n"
           "harmless_setup, since it must run to declare them.\n";
  }
  App app({.name = program.name, .headless = true, .bridge = {.transport = TransportKind::host_copy}});
  engine::Internals::session(app).stop_after_setup();
  const std::optional<Failure> failure = attempt([&] {
    try {
      body(app);
    } catch (const engine::SetupFinished&) {
      return;
    }
  });
  std::string text;
  for (const engine::DeclaredParameter& parameter : engine::Internals::session(app).parameters().known()) {
    text += fmt::format("  {:<24} {}\n", parameter.name, parameter.usage);
    if (!parameter.options.help.empty()) text += fmt::format("  {:<24} {}\n", "", parameter.options.help);
  }
  if (failure)
    text += fmt::format("  There may be more, but the program cannot start here: {}\n", failure->message);
  return text.empty() ? text : "Parameters, for --set:\n" + text;
}

}  // namespace

AppOptions options_from_flags(const AppInfo& program, const std::vector<std::string>& words,
                              const Logger& log) {
  std::vector<const char*> argv{program.name.c_str()};
  for (const std::string& word : words) argv.push_back(word.c_str());
  engine::CommandLine line =
      engine::parse_command_line(program, static_cast<int>(argv.size()), argv.data(), log);
  if (line.help) throw Error(ErrorCode::usage, "--help", *line.help);
  return std::move(line.options);
}

int run(const AppInfo& program, int argc, const char* const* argv, const std::function<void(App&)>& body) {
  return engine::run_in_team(nullptr, program, argc, argv, body);
}

int engine::run_in_team(const std::shared_ptr<Team>& team, const AppInfo& program, int argc,
                        const char* const* argv, const std::function<void(App&)>& body) {
  const bool leads = !team || team->leads();
  const Logger log([&program, leads](LogLevel level, std::string_view message) {
    if (level == LogLevel::debug || (level == LogLevel::info && !leads)) return;
    put(stderr,
        fmt::format("{}: {}{}\n", program.name, level == LogLevel::warning ? "warning: " : "", message));
  });
  const engine::StopSignals signals;
  std::optional<App> app;
  const engine::ExitWatch exit_watch([&](std::optional<int> status) {
    if (!app) return status.value_or(1);
    const std::optional<Failure> unfinished =
        attempt([&] { engine::Internals::session(*app).close_at_exit(status); });
    if (unfinished) put(stderr, fmt::format("{}: {}\n", program.name, unfinished->message));
    return unfinished && status == 0 ? 1 : status.value_or(1);
  });
  std::filesystem::path report;
  const std::optional<Failure> failure = attempt([&] {
    engine::CommandLine command_line = engine::parse_command_line(program, argc, argv, log, &report);
    if (command_line.help) {
      if (leads) put(stdout, *command_line.help + describe_parameters(program, body));
      return require_printed();
    }
    report = command_line.options.report;
    command_line.options.team = team;
    command_line.options.should_stop = [&signals] { return signals.poll() != 0; };
    engine::Session& session = engine::Internals::session(app.emplace(std::move(command_line.options)));
    // The user who asked for a picture may not know that this run draws nothing, so that is an error.
    session.refuse_blank_pictures();
    session.graphics().before_open = [&signals] { signals.note_own_handlers(); };
    body(*app);
    require_printed();
    app->close();
  });
  if (!failure) {
    // Losing the display is treated like losing a terminal, which sends SIGHUP.
    const int signal = app && engine::Internals::session(*app).graphics().has_lost_display()
                           ? engine::hang_up_signal
                           : signals.poll();
    return signal != 0 ? 128 + signal : 0;
  }

  const int status = failure->exit_status();
  if (team) {
    team->announce_failure(program.name, failure->message, failure->redacted, status);
  } else {
    announce_failure(program.name, failure->message);
  }
  const std::optional<Failure> later = attempt([&] {
    if (app) return app->close(failure->redacted);
    if (leads) engine::report_early_failure(report, *failure, {argv, argv + argc});
  });
  if (later && later->message != failure->message) log.warning(later->message);
  if (team) team->abort();
  return status;
}

}  // namespace tandem
