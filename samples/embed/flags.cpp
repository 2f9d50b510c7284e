#include "flags.hpp"

#include <CLI/CLI.hpp>
#include <tandem/core/error.hpp>

namespace embed {

std::optional<Flags> parse_flags(int argc, char** argv) {
  Flags flags;

  std::string budget = "auto";
  std::string transport = "auto";

  CLI::App cli("Tandem inside an SDL2 program that owns its window and its renderer.", "tandem-embed");
  cli.footer("H switches to host-copy and back; Escape ends it.");
  cli.add_option("--size", flags.size)->delimiter('x')->check(CLI::Range(1, 16384))->type_name("WxH");
  // If a flag is repeated, the later one wins. --size is left out of this, because it would then read 1x2x3
  // as 2x3.
  cli.option_defaults()->take_last();
  cli.add_flag("--headless", flags.headless);
  cli.add_option("--frames", flags.frames)->check(CLI::Range(1, 1'000'000'000))->type_name("N");
  cli.add_option("--screenshot", flags.screenshot)->type_name("FILE.png");
  cli.add_option("--device", flags.bridge.device.device)->type_name("INDEX|NAME");
  cli.add_option("--budget", budget)->type_name("SIZE");
  cli.add_option("--transport", transport)->type_name("NAME");
  cli.add_flag("--reprobe", flags.bridge.probe.reprobe);
  try {
    cli.parse(argc, argv);
  } catch (const CLI::CallForHelp& call) {
    cli.exit(call);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw tandem::Error(tandem::ErrorCode::usage, "", std::string(error.what()) + ". See --help.");
  }

  flags.bridge.device.memory.budget = tandem::Budget::parse(budget);
  flags.bridge.transport = tandem::parse_transport(transport);
  if (flags.headless && !flags.frames) flags.frames = 1;
  return flags;
}

}  // namespace embed
