// Measures the overhead of managed memory when no buffer has to move.

#include "benchmark.hpp"
#include "plain_opencl.hpp"
#include "planner/planner.hpp"

namespace tandem::bench {
namespace {

double microseconds_each(Milliseconds total, int count) { return total.count() * 1000 / count; }

Result launch_resident(const Settings& settings) {
  constexpr std::size_t words = 256;
  const int launches = settings.quick ? 200 : 5000;
  const int rounds = settings.quick ? 3 : 21;
  Device device({.device = settings.device});

  const Kernel managed_kernel = device.program("stream.cl", {.embedded = kernel_files()})["sum_three"];
  const auto managed = device.chunked_buffer<cl_uint>("operand", 4 * words, words);
  managed.fill(1);
  const PlainOpenCl opencl(device, "stream.cl");
  const cl::CommandQueue queue(opencl.context);
  cl::Kernel plain_kernel(opencl.program, "sum_three");
  std::vector<cl_uint> contents(words, 1);
  std::array<cl::Buffer, 4> plain;
  for (cl::Buffer& memory : plain) memory = cl::Buffer(queue, contents.begin(), contents.end(), false);

  const std::vector<Buffer<cl_uint>> operands(managed.begin(), managed.end());
  const auto by_tandem = [&] {
    for (int i = 0; i < launches; ++i)
      managed_kernel.run(words, operands[0], operands[1], operands[2], operands[3]);
    device.finish();
  };
  const auto by_plain_calls = [&] {
    for (int i = 0; i < launches; ++i) {
      set_arguments(plain_kernel, plain[0], plain[1], plain[2], plain[3]);
      queue.enqueueNDRangeKernel(plain_kernel, cl::NullRange, words);
    }
    queue.finish();
  };

  // The two alternate, so that a change of clock speed affects both equally.
  const MemoryStats before = device.stats();
  std::vector<Milliseconds> tandem_times;
  std::vector<Milliseconds> plain_times;
  for (int round = 0; round < rounds; ++round) {
    tandem_times.push_back(time_once(by_tandem));
    plain_times.push_back(time_once(by_plain_calls));
  }
  const MemoryStats after = device.stats();
  require(after.uploaded == before.uploaded && after.downloaded == before.downloaded,
          "nothing was transferred");
  require(after.allocations == before.allocations, "nothing was allocated");
  cl::copy(queue, plain[3], contents.begin(), contents.end());
  require(
      contents == std::vector<cl_uint>(words, 1 + 3 * launches * rounds) && operands[3].read() == contents,
      "every launch ran once");
  return {"A launch on four resident buffers", "us",
          microseconds_each(percentile(tandem_times, 0.5), launches), "plain calls",
          microseconds_each(percentile(plain_times, 0.5), launches)};
}

// Loops over twice as many buffers as fit. One decision records a use, chooses a buffer to evict if
// necessary, and looks ahead.
double time_decision(detail::Slot buffers, int rounds) {
  detail::Planner planner(Policy::forecast);
  std::vector<bool> resident(buffers);
  for (detail::Slot i = 0; i < buffers; ++i) planner.add();
  detail::Slot next = 0;
  std::size_t held = 0;
  std::size_t misses = 0;
  constexpr int decisions = 200000;
  const Milliseconds time = median_time({2, rounds}, [&] {
    misses = 0;
    for (int i = 0; i < decisions; ++i, next = (next + 1) % buffers) {
      planner.record_launch(std::array{detail::SlotUse{next}});
      if (!resident[next]) {
        ++misses;
        if (held == buffers / 2) {
          const detail::Slot victim = planner.victim().value();
          planner.set_resident(victim, resident[victim] = false);
          --held;
        }
        planner.set_resident(next, resident[next] = true);
        ++held;
      }
      planner.upcoming(4);
    }
  });
  require(100 * misses < 51 * std::size_t{decisions}, "only the half that does not fit is restored");
  return microseconds_each(time, decisions);
}

std::vector<Result> run_launch(const Settings& settings) {
  const int rounds = settings.quick ? 1 : 9;
  return {launch_resident(settings),
          {"A planner decision among 100,000 buffers", "us", time_decision(100000, rounds), "among 1,000",
           time_decision(1000, rounds)}};
}

const Registration launch({"launch", run_launch});

}  // namespace
}  // namespace tandem::bench
