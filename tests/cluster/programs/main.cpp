// The program that jobs_test.cpp starts. It has a communicator of its own, whose ranks run the other way than
// the world's. Only the job "leave" has Tandem start MPI.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include <tandem/cluster/mpi.hpp>

#include "jobs.hpp"

namespace tandem::test {
namespace {

/// In the second frame, the ranks from 1 on do something that must end the job.
void misbehave(App& app, const std::string& how) {
  for (Frame& frame : app.frames()) {
    frame.text("a frame");
    if (frame.index() == 0) continue;
    int rank = cluster::rank(app);
    if (how == "throw" && rank > 0) throw std::runtime_error("the pump has burst.");
    if (how == "exit") rank == 1 ? std::exit(3) : static_cast<void>(MPI_Barrier(MPI_COMM_WORLD));
    if (how == "differ") cluster::save_checkpoint(app, "state", {{"rank", Storable(std::span(&rank, 1))}});
    if (how == "die" && rank == 1) std::raise(SIGKILL);
    if (how == "stray" && rank == 1) const cluster::SlabGrid grid(app, {.size = {4, 4, 4}});
  }
}

/// One rank, counted from 1, has little of its budget left, and needs most of that for a launch.
void draw_crowded(App& app) {
  const bool is_crowded = static_cast<int>(app.count("crowded", 1)) == cluster::rank(app) + 1;
  const Bytes room = app.size("room", 8 * mib);
  const Reservation crowd = app.device().reserve("crowd", is_crowded ? 64 * mib - room : 1);
  const auto cells = app.buffer<float>("cells", is_crowded ? (room - 4 * mib) / sizeof(float) : 1);
  const Kernel touch =
      app.device().program_from_text({"touch.cl", "kernel void touch(global float* at) { ++*at; }"})["touch"];
  const auto corners = app.shared_buffer<glm::vec3>("corners", 3);
  corners.write(std::vector<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, cluster::rank(app)}});
  for (Frame& frame : app.frames()) {
    touch.run(1, cells);
    frame.draw(Mesh{.positions = corners});
    if (frame.index() != 0) continue;
    try {
      frame.picture({.size = glm::ivec2(2000)});
    } catch (const Error& error) {
      if (error.code() == ErrorCode::over_budget) std::puts("refused");
    }
  }
}

void run_job(App& app) {
  const std::string job = app.argument("job").value();
  if (job == "scenes") return draw_scenes(app);
  if (job == "grids") return compare_grids(app);
  if (job == "overreach") return reach_beyond_halo(app);
  if (job == "wrap") return wrap_unannounced(app);
  if (job == "crowd") return draw_crowded(app);
  misbehave(app, job);
}

}  // namespace
}  // namespace tandem::test

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "leave")
    return tandem::cluster::run({.name = "jobs"}, argc - 1, argv + 1, [](tandem::App&) { std::exit(0); });
  int provided = 0;
  int rank = 0;
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  const int status = tandem::cluster::run(reversed, {.name = "jobs", .arguments = {{"job", "What to do"}}},
                                          argc, argv, tandem::test::run_job);
  MPI_Finalize();
  return status;
}
