#include <CLI/CLI.hpp>

#include <cstdio>

#include <tandem/core/error.hpp>

#include "commands.hpp"

namespace {

int run(int argc, char** argv) {
  tandem::probe::SurveyOptions options;
  std::string job;
  CLI::App flags("Sends real data between OpenCL and OpenGL by each transport, and says which work here.",
                 "tandem-probe");
  flags.add_flag("--headless", options.headless, "Open no window, as headless programs do");
  flags.add_flag("--json", options.json, "Print JSON");
  flags.add_option("--device", options.device, "The OpenCL device")->type_name("INDEX|NAME");
  // This hidden option is how a Bridge, or this program itself, runs a job in a child process.
  flags.add_option("--job", job)->group("");
  try {
    flags.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return flags.exit(error) == 0 ? 0 : 2;
  }
  if (job.empty()) {
    tandem::probe::survey(options);
  } else {
    tandem::probe::run_job(tandem::detail::decode_job(job));
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "tandem-probe: %s\n", failure.what());
    const auto* const error = dynamic_cast<const tandem::Error*>(&failure);
    return error != nullptr && error->code() == tandem::ErrorCode::usage ? 2 : 1;
  }
}
