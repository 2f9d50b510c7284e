#include "breakdown.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <tandem/compute/detail/device_calls.hpp>

namespace tandem::bench {
namespace {

using NamedTimes = std::map<std::string, Milliseconds>;

/// Times the renderer's passes on the device. Each is a debug group, so for its lifetime this takes the place
/// of the two calls that mark those.
class PassTimer {
 public:
  PassTimer() : push_(std::exchange(glPushDebugGroup, &begin)), pop_(std::exchange(glPopDebugGroup, &end)) {}
  ~PassTimer() {
    glPushDebugGroup = push_;
    glPopDebugGroup = pop_;
  }
  PassTimer(const PassTimer&) = delete;
  PassTimer& operator=(const PassTimer&) = delete;

  /// Adds the times of the passes since the last call to `times`.
  static void collect(NamedTimes& times) {
    for (const auto& [name, query, start] : std::exchange(queries(), {})) {
      GLuint64 nanoseconds = 0;
      glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
      glDeleteQueries(1, &query);
      // llvmpipe gives the time since it started for a context's first query.
      const std::chrono::nanoseconds time(nanoseconds);
      if (time <= std::chrono::steady_clock::now() - start) times[fmt::format("GL pass '{}'", name)] += time;
    }
  }

 private:
  struct Query {
    std::string pass;
    GLuint name = 0;
    std::chrono::steady_clock::time_point start;
  };

  static std::vector<Query>& queries() {
    static std::vector<Query> all;
    return all;
  }
  static void begin(GLenum /*source*/, GLuint /*id*/, GLsizei length, const GLchar* name) {
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    queries().push_back({std::string(name, length), query, std::chrono::steady_clock::now()});
  }
  static void end() { glEndQuery(GL_TIME_ELAPSED); }

  PFNGLPUSHDEBUGGROUPPROC push_;
  PFNGLPOPDEBUGGROUPPROC pop_;
};

}  // namespace

void add_breakdown(std::vector<Result>& results, ViewerRig& rig, const ViewerRig::Body& body,
                   const FrameTiming& time_frames) {
  Device& device = rig.app().device();
  const Journal& journal = detail::journal_of(device);
  // The frame in progress may hold the times of other work.
  rig.draw(body);
  const std::uint64_t first_frame = journal.frame();
  NamedTimes times;
  const PassTimer timer;
  const Milliseconds whole = time_frames([&](Frame& frame) {
    detail::set_profiling(device, true);
    PassTimer::collect(times);
    times["host: the loop's body"] += time_once([&] { body(frame); });
  });
  PassTimer::collect(times);
  device.finish();

  for (const JournalEntry& entry : journal.entries()) {
    if (entry.frame >= first_frame && entry.on_device && entry.activity == Activity::kernel)
      times[fmt::format("kernel '{}'", entry.text)] += entry.duration;
  }
  for (const FrameTimes& frame : journal.frames()) {
    if (frame.frame < first_frame) continue;
    times["host: launching"] += frame.host[static_cast<std::size_t>(Activity::kernel)];
    times["host: handing over"] += frame.host[static_cast<std::size_t>(Activity::hand_over)];
    times["host: waiting for kernels"] += frame.host[static_cast<std::size_t>(Activity::wait)];
    times["host: GL calls and glFinish"] += frame.host[static_cast<std::size_t>(Activity::draw)];
  }
  const auto frames = static_cast<double>(journal.frame() - first_frame);
  for (const auto& [name, time] : times) {
    if (time.count() / frames >= 0.005)
      results.push_back(
          {"... " + name, "ms", time.count() / frames, "the frame, with timers", whole.count()});
  }
}

void add_breakdown(std::vector<Result>& results, ViewerRig& rig, const ViewerRig::Body& body,
                   Repeats repeats) {
  add_breakdown(results, rig, body,
                [&](const ViewerRig::Body& timed) { return median_time(repeats, [&] { rig.draw(timed); }); });
}

}  // namespace tandem::bench
