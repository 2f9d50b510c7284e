// Measures what it costs to combine the ranks' pictures: `mpirun -n R tandem-bench-ranks [--size WxH]
// [--frames N]`.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include <tandem/cluster/mpi.hpp>

#include "benchmark.hpp"
#include "scenes.hpp"

namespace tandem::bench {
namespace {

/// The medians over a scene's frames. The last two are those of the rank for which they are greatest.
struct SceneCost {
  std::string name;
  Milliseconds frame{};
  Milliseconds combining{};
  Bytes sent = 0;
};

/// With no team, each rank draws its part and combines nothing.
std::vector<SceneCost> measure_scenes(AppOptions options, Repeats repeats, int rank, int ranks) {
  App app(std::move(options));
  std::vector<SceneCost> costs;
  for (const RankScene& scene : rank_scenes(app, rank, ranks, 128)) {
    SceneCost& cost = costs.emplace_back(scene.name);
    std::vector<Milliseconds> combining;
    cost.frame = median_time(repeats, [&] {
      scene.draw(*app.next_frame());
      app.draw_frame();
      MPI_Barrier(MPI_COMM_WORLD);
      Milliseconds longest{};
      cost.sent = 0;
      for (const cluster::RankStatus& status : cluster::statuses(app)) {
        longest = std::max(longest, status.combining);
        cost.sent = std::max(cost.sent, status.sent);
      }
      combining.push_back(longest);
    });
    combining.erase(combining.begin(), combining.begin() + repeats.warm_up);
    cost.combining = percentile(combining, 0.5);
  }
  if (rank == 0 && app.options().team)
    fmt::print("`mpirun -n {} tandem-bench-ranks` on {}, driver {}:\n\n", ranks, app.device().info().name,
               app.device().info().driver);
  app.close();
  return costs;
}

/// The plainest way to combine opaque pixels, with no GPU in it.
Milliseconds measure_plain_reduction(std::size_t pixels, Repeats repeats) {
  const std::vector<std::uint64_t> own(pixels, 1);
  std::vector<std::uint64_t> least(pixels);
  return median_time(repeats, [&] {
    MPI_Reduce(own.data(), least.data(), static_cast<int>(pixels), MPI_UINT64_T, MPI_MIN, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
  });
}

void measure_ranks(const std::vector<std::string>& words) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  require(ranks > 1, "it needs several ranks, as in `mpirun -n 4 tandem-bench-ranks`");
  AppOptions options = options_from_flags({.name = "bench-ranks"}, words);
  const Repeats repeats{.measured = static_cast<int>(options.frames.value_or(40))};
  const glm::ivec2 size = options.size.value_or(glm::ivec2(1920, 1080));
  options.headless = true;
  options.frames = ~std::uint64_t{0};
  options.size = size;

  options.team = cluster::team_of(MPI_COMM_WORLD);
  const std::vector<SceneCost> together = measure_scenes(options, repeats, rank, ranks);
  options.team = nullptr;
  const std::vector<SceneCost> apart = measure_scenes(options, repeats, rank, ranks);
  const std::size_t pixels = static_cast<std::size_t>(size.x) * size.y;
  const Milliseconds reduction = measure_plain_reduction(pixels, repeats);
  if (rank != 0) return;

  fmt::print(
      "| At {}x{} | A frame | With nothing combined | Difference | Of it, between the ranks | Most sent by a "
      "rank | In pictures |\n"
      "|---|---|---|---|---|---|---|\n",
      size.x, size.y);
  for (std::size_t i = 0; i < together.size(); ++i) {
    const auto& [name, frame, combining, sent] = together[i];
    constexpr double picture_bytes = 12;  // A pixel's light and depth, as the renderer keeps them.
    fmt::print("| {} | {:.2f} ms | {:.2f} ms | {:.2f} ms | {:.2f} ms | {} | {:.2f} |\n", name, frame.count(),
               apart[i].frame.count(), (frame - apart[i].frame).count(), combining.count(),
               format_bytes(sent), static_cast<double>(sent) / static_cast<double>(pixels) / picture_bytes);
  }
  fmt::print("\n`MPI_Reduce` of 8 bytes a pixel takes {:.2f} ms.\n", reduction.count());
}

}  // namespace
}  // namespace tandem::bench

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  try {
    tandem::bench::measure_ranks({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tandem-bench-ranks: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
