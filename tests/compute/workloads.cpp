#include "workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace tandem::test {
namespace {

class WorkloadBuilder {
 public:
  explicit WorkloadBuilder(unsigned seed) : random(seed) {}

  std::size_t between(std::size_t low, std::size_t high) { return low + random() % (high - low + 1); }
  double share(double low, double high) {
    return low + (high - low) * static_cast<double>(between(0, 999)) / 1000;
  }

  void add_equal(std::size_t count) { workload.sizes.assign(count, 8 * mib); }
  void add_mixed(std::size_t count) {
    constexpr std::array<Bytes, 7> sizes = {1, 2, 4, 4, 8, 16, 32};
    while (workload.sizes.size() < count) workload.sizes.push_back(sizes[between(0, 6)] * mib);
  }
  /// A budget that holds this share of the first `count` buffers.
  void hold(double part, std::size_t count) {
    const Bytes total = std::accumulate(workload.sizes.begin(), workload.sizes.begin() + count, Bytes{0});
    workload.budget = static_cast<Bytes>(part * static_cast<double>(total));
  }
  void read(std::size_t buffer) { workload.launches.push_back({{buffer}}); }

  std::mt19937 random;
  Workload workload;
};

Workload sweep(unsigned seed, double low, double high, bool mixed, bool shuffled) {
  WorkloadBuilder builder(seed);
  std::vector<std::size_t> order(builder.between(50, 150));
  std::iota(order.begin(), order.end(), 0);
  mixed ? builder.add_mixed(order.size()) : builder.add_equal(order.size());
  builder.hold(builder.share(low, high), order.size());
  for (int frame = 0; frame < 60; ++frame) {
    if (shuffled) std::ranges::shuffle(order, builder.random);
    for (const std::size_t buffer : order) builder.read(buffer);
  }
  return builder.workload;
}

Workload ping_pong(unsigned seed) {
  WorkloadBuilder builder(seed);
  const std::size_t count = builder.between(15, 60);
  builder.add_equal(3 * count);
  builder.hold(builder.share(0.55, 0.8), 3 * count);
  for (std::size_t frame = 0; frame < 80; ++frame) {
    for (std::size_t i = 0; i < count; ++i) {
      builder.workload.launches.push_back(
          {{i + frame % 2 * count}, {2 * count + i}, {i + (1 - frame % 2) * count, true}});
    }
  }
  return builder.workload;
}

// A simulation's four buffers each frame, and one step of its history, which plays round or back and forth.
Workload history(unsigned seed, bool scrubs) {
  WorkloadBuilder builder(seed);
  const std::size_t steps = builder.between(30, 90);
  builder.add_equal(steps + 4);
  builder.hold(builder.share(0.5, 0.8), steps + 4);
  for (std::size_t frame = 0; frame < 20 * steps; ++frame) {
    for (std::size_t i = 0; i < 4; ++i) builder.read(steps + i);
    const std::size_t there_and_back = frame % (2 * steps - 2);
    builder.read(scrubs ? std::min(there_and_back, 2 * steps - 2 - there_and_back) : frame % steps);
  }
  return builder.workload;
}

Workload scene_changes(unsigned seed) {
  WorkloadBuilder builder(seed);
  const std::size_t count = builder.between(50, 120);
  builder.add_mixed(3 * count);
  builder.hold(builder.share(0.65, 0.8), count);
  for (std::size_t frame = 0; frame < 120; ++frame) {
    for (std::size_t i = 0; i < count; ++i) builder.read(frame / 30 % 3 * count + i);
  }
  return builder.workload;
}

// Bricks round a circling camera, a third of them in view.
Workload orbit(unsigned seed) {
  WorkloadBuilder builder(seed);
  std::vector<double> bearings(builder.between(150, 300));
  for (double& bearing : bearings) bearing = builder.share(0, 1);
  builder.add_equal(bearings.size());
  builder.hold(builder.share(0.5, 0.7), bearings.size());
  const double period = builder.share(22, 40);
  for (int frame = 0; frame < 300; ++frame) {
    for (std::size_t i = 0; i < bearings.size(); ++i) {
      if (std::fmod(bearings[i] + frame / period, 1) < 1.0 / 3) builder.read(i);
    }
  }
  return builder.workload;
}

Workload skewed_random(unsigned seed) {
  WorkloadBuilder builder(seed);
  std::vector<double> weights(builder.between(100, 400));
  builder.add_mixed(weights.size());
  builder.hold(builder.share(0.25, 0.55), weights.size());
  const double skew = builder.share(0.8, 1.2);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = std::pow(static_cast<double>(i + 1), -skew);
  std::discrete_distribution<std::size_t> pick(weights.begin(), weights.end());
  for (int use = 0; use < 8000; ++use) builder.read(pick(builder.random));
  return builder.workload;
}

}  // namespace

std::string Workload::trace() const {
  std::string text = "budget " + std::to_string(budget) + '\n';
  for (std::size_t i = 0; i < sizes.size(); ++i)
    text += "buffer " + std::to_string(i) + ' ' + std::to_string(sizes[i]) + '\n';
  for (const std::vector<Use>& launch : launches) {
    text += "use";
    for (const Use& use : launch) text += (use.overwrites ? " w:" : " r:") + std::to_string(use.buffer);
    text += '\n';
  }
  return text;
}

Bytes Workload::clairvoyant_uploads() const {
  std::vector<std::vector<std::size_t>> later(sizes.size(),
                                              {SIZE_MAX});  // each buffer's uses, next at the back
  for (std::size_t time = launches.size(); time-- > 0;) {
    for (const Use& use : launches[time]) later[use.buffer].push_back(time);
  }
  std::vector<std::size_t> resident;
  std::vector<bool> is_resident(sizes.size());
  Bytes used = 0;
  Bytes uploaded = 0;
  for (const std::vector<Use>& launch : launches) {
    for (const Use& use : launch) {
      if (is_resident[use.buffer]) continue;
      for (used += sizes[use.buffer]; used > budget;) {
        const auto furthest =
            std::ranges::max_element(resident, {}, [&](std::size_t i) { return later[i].back(); });
        used -= sizes[*furthest];
        is_resident[*furthest] = false;
        resident.erase(furthest);
      }
      resident.push_back(use.buffer);
      is_resident[use.buffer] = true;
      if (!use.overwrites) uploaded += sizes[use.buffer];
    }
    for (const Use& use : launch) later[use.buffer].pop_back();
  }
  return uploaded;
}

std::vector<WorkloadKind> workload_kinds() {
  return {{"tight_loop", [](unsigned seed) { return sweep(seed, 0.85, 0.95, false, false); }, 1.05},
          {"double_loop", [](unsigned seed) { return sweep(seed, 0.5, 0.5, false, false); }, 1.05},
          {"mixed_loop", [](unsigned seed) { return sweep(seed, 0.6, 0.85, true, false); }, 1.05},
          {"ping_pong", ping_pong, 1.05},
          {"playback", [](unsigned seed) { return history(seed, false); }, 1.05},
          {"scrub", [](unsigned seed) { return history(seed, true); }, 1.1},
          {"scene_changes", scene_changes, 1.1},
          {"orbit", orbit, 1.2},
          {"shuffled_order", [](unsigned seed) { return sweep(seed, 0.6, 0.85, false, true); }, 1.2},
          {"skewed_random", skewed_random, 1, true}};
}

}  // namespace tandem::test
