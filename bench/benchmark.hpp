#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>
#include <tandem/core/embedded_file.hpp>

namespace tandem::bench {

struct Settings {
  /// Small sizes and few repeats, so that a CPU device takes seconds.
  bool quick = false;
  /// The OpenCL device, as `choose_device` takes it.
  std::string device;
};

/// One figure, beside the baseline or ceiling that was measured in the same run and unit.
struct Result {
  std::string name;
  std::string unit;
  double value = 0;
  std::string baseline;
  double baseline_value = 0;
};

/// A benchmark warms up, repeats, and throws if what it computed is wrong.
struct Benchmark {
  const char* name;
  std::vector<Result> (*run)(const Settings&);
};

/// Defining one of these in a file of bench/ adds a benchmark to tandem-bench.
struct Registration {
  explicit Registration(Benchmark benchmark) noexcept;
};

/// The registered benchmarks, by name.
std::map<std::string_view, Benchmark>& benchmarks();

struct Repeats {
  int warm_up = 3;
  int measured = 15;
};

/// The time of each measured call of `work`, which must wait for what it starts.
std::vector<Milliseconds> time_each(Repeats repeats, const std::function<void()>& work);
/// The sample that `share` of them do not exceed.
Milliseconds percentile(std::vector<Milliseconds> samples, double share);
Milliseconds median_time(Repeats repeats, const std::function<void()>& work);
inline Milliseconds time_once(const std::function<void()>& work) { return time_each({0, 1}, work).front(); }

/// The files in bench/kernels/.
std::span<const EmbeddedFile> kernel_files();

/// Throws unless a benchmark's own check of its result holds.
void require(bool holds, const std::string& what);

/// The device's FP32 rate on nothing but multiply-adds, in TFLOP/s.
double measure_arithmetic_ceiling(Device& device, const Settings& settings);

/// The device's rate of copying within its memory, bytes read plus bytes written, in GB/s: the better of a
/// kernel's and the driver's own.
double measure_copy_ceiling(Device& device, const Settings& settings);

}  // namespace tandem::bench
