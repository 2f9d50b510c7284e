// Runs the engine for a long time under random budgets, resizes and kernel reloads, while files open and
// close. It fails if contents go wrong or memory grows; docs/reliability.md has the method.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "soak.hpp"

namespace soak {
namespace {

constexpr std::size_t fewest_rounds = 4;

std::chrono::seconds duration_of(const tandem::App& app) {
  const std::string text = app.argument("--seconds").value_or("60");
  unsigned seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw tandem::Error(tandem::ErrorCode::usage, "--seconds",
                        fmt::format("--seconds takes a whole number, not '{}'.", text));
  }
  return std::chrono::seconds(seconds);
}

void run(tandem::App& app) {
  const auto deadline = std::chrono::steady_clock::now() + duration_of(app);
  const tandem::Bytes allowance = app.size("allowance", 16 * tandem::mib);
  const tandem::Bytes leak = app.size("leak", 0);
  Soak soak(app);

  std::vector<tandem::Buffer<std::uint8_t>> leaked;
  std::vector<Footprint> rounds;
  while (rounds.size() < fewest_rounds || std::chrono::steady_clock::now() < deadline) {
    if (leak != 0)
      leaked.emplace_back(app.buffer<std::uint8_t>("leak", leak)).write(std::vector<std::uint8_t>(leak, 1));
    rounds.push_back(soak.run_round());
    fmt::print("round {}: {}\n", rounds.size(), rounds.back().describe());
    std::fflush(stdout);
  }

  fmt::print("{}\n", soak.describe());
  const std::vector<std::string> growth = find_growth(rounds, allowance);
  if (!growth.empty()) throw std::runtime_error(fmt::format("{}", fmt::join(growth, "; ")));
  fmt::print("flat\n");
}

}  // namespace
}  // namespace soak

int main(int argc, char** argv) {
  soak::keep_no_free_memory();
  // The soak ends by the clock, where a headless run would end after one frame.
  std::vector<const char*> arguments(argv, argv + argc);
  arguments.insert(arguments.end(), {"--frames", "1000000000"});
  return tandem::run(
      {.name = "soak",
       .summary = "Random budgets, resizes and reloads, under which contents must hold and memory stay "
                  "flat.\n--set leak=SIZE loses that much each round, to show that it would be noticed.",
       .arguments = {{"--seconds", "Start no round after so long, if four have run (default 60)", "N"}}},
      static_cast<int>(arguments.size()), arguments.data(), soak::run);
}
