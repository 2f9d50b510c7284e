// start-bridge CACHE [close-gl-first | fill-device]
//
// Starts a Bridge in a process that may die, and prints its device and transport. Then it may destroy the GL
// context before the Bridge, or allocate until something is thrown.

#include <iostream>

#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/headless_context.hpp>

int main(int argc, char** argv) {
  using namespace tandem;
  try {
    const Logger log([](LogLevel /*level*/, std::string_view text) { std::cerr << text << '\n'; });
    std::optional<gl::HeadlessContext> context(std::in_place);
    Bridge bridge({.device = {.log = log}, .probe = {.cache_directory = argv[1]}});
    const auto words = bridge.shared_buffer<int>("words", 4);
    std::cout << "device " << bridge.device().info().index << ", " << to_string(bridge.status().active)
              << ": " << bridge.status().reason << '\n';
    const std::string_view then = argc > 2 ? argv[2] : "";
    if (then == "close-gl-first") context.reset();
    if (then == "fill-device") {
      words.fill(1);
      std::vector<Buffer<std::byte>> pinned;
      while (true) pinned.emplace_back(bridge.device().buffer<std::byte>("filler", mib)).pin();
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
