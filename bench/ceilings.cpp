
#include <algorithm>
#include <cmath>

#include "benchmark.hpp"
#include "viewer_rig.hpp"

namespace tandem::bench {

double measure_arithmetic_ceiling(Device& device, const Settings& settings) {
  constexpr double operations_per_round = 2.0 * 16 * 64;
  const std::size_t items = std::size_t{device.info().compute_units} * (settings.quick ? 256 : 32768);
  const unsigned rounds = 128;
  const Kernel kernel = device.program(
      "ceilings.cl", {.embedded = kernel_files(), .compiler_options = "-cl-mad-enable"})["multiply_add"];
  const auto out = device.buffer<float>("sums", items);
  const Milliseconds time = median_time({}, [&] {
    kernel.run(Range(items).in_groups_of(128), out, 0.5f, rounds);
    device.finish();
  });
  // Each of the 16 chains converges on 1.
  require(std::ranges::all_of(out.read(), [](float sum) { return std::abs(sum - 16) < 1e-3f; }),
          "the chains converged");
  return static_cast<double>(items) * rounds * operations_per_round / time.count() / 1e9;
}

double measure_copy_ceiling(Device& device, const Settings& settings) {
  const Bytes bytes =
      settings.quick
          ? 32 * mib
          : std::min({2 * gib, device.stats().budget / 4, device.info().max_allocation}) / mib * mib;
  const Kernel kernel = device.program("ceilings.cl", {.embedded = kernel_files()})["copy"];
  const auto from = device.buffer<std::uint32_t>("from", bytes / 4);
  const auto to = device.buffer<std::uint32_t>("to", bytes / 4);
  const auto time_copies = [&](std::uint32_t value, const std::function<void()>& copy) {
    constexpr int copies = 4;
    from.fill(value);
    const Milliseconds time = median_time({}, [&] {
      for (int i = 0; i < copies; ++i) copy();
      device.finish();
    });
    require(to.read_async({to.size() - 1, 1}).get()[0] == value, "the copy arrived");
    return time / copies;
  };
  const Milliseconds by_kernel =
      time_copies(0x12345678, [&] { kernel.run(Range(bytes / 16).in_groups_of(256), from, to); });
  const Milliseconds by_driver = time_copies(0x9ABCDEF0, [&] { to.copy_from(from); });
  return gigabytes_per_second(2 * bytes, std::min(by_kernel, by_driver));
}

}  // namespace tandem::bench
