// Joins the target that TANDEM_FUZZ_TARGET names to libFuzzer.

#include <fmt/format.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "target.hpp"

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  if (const char* const corpus = std::getenv("TANDEM_FUZZ_CORPUS")) {
    int number = 0;
    for (const std::string& seed : tandem::fuzz::TANDEM_FUZZ_TARGET().seeds())
      tandem::write_file(fmt::format("{}/seed-{}", corpus, number++), seed);
  }
  // libFuzzer's own limit is on the clock, which says little on a busy machine. SIGUSR1 ends it in order.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tandem::fuzz::feed(tandem::fuzz::TANDEM_FUZZ_TARGET(), {reinterpret_cast<const char*>(data), size});
  return 0;
}
