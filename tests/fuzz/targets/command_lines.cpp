// The flags of every program, and the values of the viewers' own. An input has one argument on each line.

#include <cmath>
#include <cstdlib>

#include <tandem/engine/transfer_function.hpp>
#include <tandem/io/volume_file.hpp>

#include "app/command_line.hpp"
#include "saved_settings.hpp"

namespace tandem::fuzz {
namespace {

std::vector<std::string> command_line_seeds() {
  return {"a file\n--headless\n--frames\n3\n--size=64X32\n--scale\n1.5\n--background\n#ff8800\n--vsync\noff",
          "--screenshot\na.png\n--record=a.mp4\n--fps\n30\n--overlay\n--turntable\n--report\nr\n--trace\nt",
          "--budget\n2 gb\n--host-budget=60%\n--spill-dir\nd\u00E9\t\"\n--policy\nlru",
          "--device\n1\n--transport\nauto\n--check",
          "--set\ndrag=2.5e-1\n--set=steps=-3\n--set\non=Yes\n--set\nmap=gray\n--set\ntint=ff800040",
          "--set\ncount=2e6\n--set\ncount=1.5M\n--set\ndata=1.5GiB\n--reprobe\n--\n-file",
          "--describe\n--spacing\n0.5,0.5x2\n--transfer\n-1e2:#b03020:0, 400:#fff0e0:0.8",
          "--help"};
}

void consume_command_line(std::string_view input) {
  static const test::Scratch scratch;
  setenv("XDG_CONFIG_HOME", scratch.path().string().c_str(), 1);
  std::vector<std::string> words{"demo"};
  while (!input.empty()) words.push_back(without_slashes(take_line(input)));
  std::vector<const char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), &std::string::c_str);
  const AppInfo info{
      .name = "demo",
      .arguments = {{"file"}, {"--describe"}, {"--spacing", "", "XYZ"}, {"--transfer", "", "STOPS"}}};
  const AppOptions options =
      engine::parse_command_line(info, static_cast<int>(argv.size()), argv.data(), {}).options;

  if (const auto given = options.arguments.find("--spacing"); given != options.arguments.end())
    require(parse_spacing(given->second).z > 0, "a spacing is positive");
  if (const auto given = options.arguments.find("--transfer"); given != options.arguments.end()) {
    const TransferFunction transfer = TransferFunction::parse(given->second);
    require(std::isfinite(transfer.at(0).alpha), "a transfer function has an opacity everywhere");
  }
  require_saved_alike(options, scratch / "saved.toml");
}

}  // namespace

Target command_lines() { return {command_line_seeds, consume_command_line}; }

}  // namespace tandem::fuzz
