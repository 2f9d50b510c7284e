#include "flags.hpp"

#include <getopt.h>

#include <array>
#include <charconv>
#include <iostream>

namespace embed {
namespace {

constexpr const char* help =
    R"(tandem-embed: Tandem inside an SDL2 program that owns its window and its renderer.

  --headless  --frames N  --size WxH  --screenshot FILE.png
  --device INDEX|NAME  --budget SIZE  --transport NAME  --reprobe

H switches to host-copy and back; Escape ends it.
)";

tandem::Error wrong_usage(const std::string& what) {
  return {tandem::ErrorCode::usage, "", what + " See --help."};
}

int positive_number(std::string_view text, const char* flag) {
  int number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure == std::errc() && end == text.data() + text.size() && number > 0) return number;
  throw wrong_usage(std::string(flag) + " needs whole numbers above 0, not '" + std::string(text) + "'.");
}

}  // namespace

std::optional<Flags> parse_flags(int argc, char** argv) {
  constexpr std::array<option, 10> known{{{"help", no_argument, nullptr, 'h'},
                                          {"headless", no_argument, nullptr, 'l'},
                                          {"frames", required_argument, nullptr, 'f'},
                                          {"size", required_argument, nullptr, 's'},
                                          {"screenshot", required_argument, nullptr, 'o'},
                                          {"device", required_argument, nullptr, 'd'},
                                          {"budget", required_argument, nullptr, 'b'},
                                          {"transport", required_argument, nullptr, 't'},
                                          {"reprobe", no_argument, nullptr, 'r'},
                                          {}}};
  Flags flags;
  for (int flag = 0; (flag = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1;) {
    const std::string_view value = optarg != nullptr ? optarg : "";
    switch (flag) {
      case 'h': std::cout << help; return std::nullopt;
      case 'l': flags.headless = true; break;
      case 'f': flags.frames = positive_number(value, "--frames"); break;
      case 's':
        if (value.find('x') == std::string_view::npos) throw wrong_usage("--size takes WxH, as in 1280x720.");
        flags.width = positive_number(value.substr(0, value.find('x')), "--size");
        flags.height = positive_number(value.substr(value.find('x') + 1), "--size");
        break;
      case 'o': flags.screenshot = value; break;
      case 'd': flags.bridge.device.device = value; break;
      case 'b': flags.bridge.device.memory.budget = tandem::Budget::parse(value); break;
      case 't': flags.bridge.transport = tandem::parse_transport(value); break;
      case 'r': flags.bridge.probe.reprobe = true; break;
      default: throw wrong_usage("a flag is wrong.");
    }
  }
  if (optind < argc) throw wrong_usage("'" + std::string(argv[optind]) + "' is not a flag.");
  if (flags.headless && !flags.frames) flags.frames = 1;
  return flags;
}

}  // namespace embed
