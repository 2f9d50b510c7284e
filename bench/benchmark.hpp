#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>
#include <tandem/core/embedded_file.hpp>

namespace tandem::bench {

struct Settings {
  /// Uses small sizes and few repeats, so that a CPU device takes only seconds.
  bool quick = false;
  /// The OpenCL device, as `choose_device` takes it.
  std::string device;
  /// Scans and LAS files, for the benchmarks whose result depends on the data.
  std::vector<std::filesystem::path> data;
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

/// Returns the time of each measured call of `work`. `work` must wait for whatever it starts on the device.
std::vector<Milliseconds> time_each(Repeats repeats, const std::function<void()>& work);
/// Returns the sample that the fraction `share` of all samples do not exceed.
Milliseconds percentile(std::vector<Milliseconds> samples, double share);
Milliseconds median_time(Repeats repeats, const std::function<void()>& work);
inline Milliseconds time_once(const std::function<void()>& work) { return time_each({0, 1}, work).front(); }

/// The files in bench/kernels/.
std::span<const EmbeddedFile> kernel_files();

/// Throws unless a benchmark's own check of its result holds.
void require(bool holds, const std::string& what);

/// Measures the device's FP32 rate on nothing but multiply-adds, in TFLOP/s.
double measure_arithmetic_ceiling(Device& device, const Settings& settings);

/// Measures how fast the device copies within its own memory, as bytes read plus bytes written, in GB/s. The
/// result is the faster of a kernel and the driver's copy command.
double measure_copy_ceiling(Device& device, const Settings& settings);

}  // namespace tandem::bench
