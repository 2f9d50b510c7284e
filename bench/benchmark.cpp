#include "benchmark.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace tandem::bench {

std::map<std::string_view, Benchmark>& benchmarks() {
  static std::map<std::string_view, Benchmark> all;
  return all;
}

Registration::Registration(Benchmark benchmark) noexcept { benchmarks().emplace(benchmark.name, benchmark); }

std::vector<Milliseconds> time_each(Repeats repeats, const std::function<void()>& work) {
  for (int i = 0; i < repeats.warm_up; ++i) work();
  std::vector<Milliseconds> times;
  for (int i = 0; i < repeats.measured; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work();
    times.emplace_back(std::chrono::steady_clock::now() - start);
  }
  return times;
}

Milliseconds percentile(std::vector<Milliseconds> samples, double share) {
  require(!samples.empty(), "there are samples to rank");
  std::ranges::sort(samples);
  const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(samples.size())));
  return samples[std::clamp<std::size_t>(rank, 1, samples.size()) - 1];
}

Milliseconds median_time(Repeats repeats, const std::function<void()>& work) {
  return percentile(time_each(repeats, work), 0.5);
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("the benchmark's check failed: " + what);
}

}  // namespace tandem::bench
