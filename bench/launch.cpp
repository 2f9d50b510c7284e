// Measures the overhead of managed memory when no buffer has to move.

#include <fmt/format.h>

#include <deque>

#include "benchmark.hpp"
#include "plain_opencl.hpp"
#include "planner/planner.hpp"

namespace tandem::bench {
namespace {

double microseconds_each(Milliseconds total, int count) { return total.count() * 1000 / count; }

std::vector<Result> launch_resident(const Settings& settings) {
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

  // Like Tandem, this finds out whether each launch has succeeded, and releases the events of those that
  // have.
  const auto by_confirmed_calls = [&] {
    std::deque<cl::Event> running;
    const auto confirm_ended = [&] {
      for (; !running.empty(); running.pop_front()) {
        const cl_int status = running.front().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
        if (status > CL_COMPLETE) return;
        if (status < CL_COMPLETE) throw cl::Error(status, "a launch");
      }
    };
    for (int i = 0; i < launches; ++i) {
      confirm_ended();
      set_arguments(plain_kernel, plain[0], plain[1], plain[2], plain[3]);
      queue.enqueueNDRangeKernel(plain_kernel, cl::NullRange, words, cl::NullRange, nullptr,
                                 &running.emplace_back());
    }
    queue.finish();
    confirm_ended();
  };

  // The three alternate, so that a change of clock speed affects all equally.
  const MemoryStats before = device.stats();
  std::vector<Milliseconds> tandem_times;
  std::vector<Milliseconds> plain_times;
  std::vector<Milliseconds> confirmed_times;
  for (int round = 0; round < rounds; ++round) {
    tandem_times.push_back(time_once(by_tandem));
    plain_times.push_back(time_once(by_plain_calls));
    confirmed_times.push_back(time_once(by_confirmed_calls));
  }
  const MemoryStats after = device.stats();
  require(after.uploaded == before.uploaded && after.downloaded == before.downloaded,
          "nothing was transferred");
  require(after.allocations == before.allocations, "nothing was allocated");
  cl::copy(queue, plain[3], contents.begin(), contents.end());
  require(contents == std::vector<cl_uint>(words, 1 + 6 * launches * rounds) &&
              operands[3].read() == std::vector<cl_uint>(words, 1 + 3 * launches * rounds),
          "every launch ran once");
  const auto each = [&](const std::vector<Milliseconds>& times) {
    return microseconds_each(percentile(times, 0.5), launches);
  };
  const std::string name = "A launch on four resident buffers";
  return {{name, "us", each(tandem_times), "plain calls", each(plain_times)},
          {name, "us", each(tandem_times), "plain calls that check an event", each(confirmed_times)}};
}

// Lowers the budget to nothing over buffers that all have to be written back.
double time_eviction(const Settings& settings, int buffers) {
  constexpr std::size_t words = 64;
  Device device({.device = settings.device, .memory = {.host_budget = gib}});
  const auto data = device.chunked_buffer<cl_uint>("data", buffers * words, words);
  data.fill(1);
  device.finish();
  const Milliseconds time = time_once([&] {
    device.set_budget(0);
    device.finish();
  });
  require(device.stats().evictions + 1 >= static_cast<std::uint64_t>(buffers), "all were evicted");
  return microseconds_each(time, buffers);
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
  std::vector<Result> results = launch_resident(settings);
  results.push_back({"A planner decision among 100,000 buffers", "us", time_decision(100000, rounds),
                     "among 1,000", time_decision(1000, rounds)});
  const int few = settings.quick ? 100 : 10000;
  results.push_back({fmt::format("One eviction, when the budget falls over {} written buffers", 16 * few),
                     "us", time_eviction(settings, 16 * few), fmt::format("over {}", few),
                     time_eviction(settings, few)});
  return results;
}

const Registration launch({"launch", run_launch});

}  // namespace
}  // namespace tandem::bench
