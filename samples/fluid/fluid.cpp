// A wind tunnel with a timeline. You can scrub back through its history while it keeps running.

#include <algorithm>

#include "scene.hpp"

namespace fluid {
namespace {

// Work-groups lie along x, so the length is a multiple of 32.
glm::ivec3 tunnel_size(std::size_t height) {
  if (height < 16 || height > 1024) {
    throw tandem::Error(tandem::ErrorCode::usage, "height",
                        "the tunnel's height must be from 16 to 1024 cells");
  }
  const auto side = static_cast<int>(height);
  return {(side * 12 / 5 + 16) / 32 * 32, side, side};
}

// Unless told otherwise, the tunnel takes at most a quarter of the budget.
std::size_t default_height(tandem::Device& device) {
  if (device.info().kind == tandem::DeviceKind::cpu) return 72;
  constexpr double bytes_per_cell = 110;
  const double cells =
      static_cast<double>(std::min(device.stats().budget / 4, device.info().max_allocation)) / bytes_per_cell;
  return std::clamp<std::size_t>(static_cast<std::size_t>(std::cbrt(cells / 2.4)) / 8 * 8, 32,
                                 device.info().shares_host_memory ? 80 : 160);
}

// By default the history takes only a small part of the host's memory. It is written all the time, so it must
// also fit the device and host budgets, or spilling it would wear out the disk. A CPU device can evict only
// to disk, so there an explicit --budget does not shorten the history.
tandem::Bytes default_history(tandem::Device& device) {
  const tandem::DeviceInfo& info = device.info();
  const tandem::MemoryStats memory = device.stats();
  const bool is_cpu = info.kind == tandem::DeviceKind::cpu;
  const tandem::Bytes wanted =
      std::min(is_cpu ? 512 * tandem::mib : 16 * tandem::gib,
               memory.host_capacity / 8 + (info.shares_host_memory ? 0 : memory.capacity / 4));
  if (is_cpu && !device.memory_options().budget.is_automatic()) return wanted;
  return std::min(wanted, (memory.budget + memory.host_budget) / 2);
}

// Lets the obstacle follow the pointer, in the plane that faces the camera.
class ObstacleHandle {
 public:
  /// Call it when only the obstacle has been drawn, so that smoke cannot be in the way. Returns how far the
  /// obstacle was dragged, in cells.
  glm::vec3 follow(tandem::Frame& frame) {
    const tandem::Pointer pointer = frame.pointer();
    if (pointer.left.pressed) {
      is_held_ = frame.pick().has_value();
      last_ = pointer.position;
    }
    is_held_ = is_held_ && pointer.left.down;
    if (!is_held_) return {};
    frame.claim_drag();
    return pointer.position - std::exchange(last_, pointer.position);
  }

 private:
  bool is_held_ = false;
  glm::vec3 last_{0};
};

void run(tandem::App& app) {
  std::vector<Triangles> shapes = {delta_wing(), ball(), ring()};
  std::vector<std::string> names = {"wing", "ball", "ring"};
  if (const auto file = app.argument("file")) {
    shapes.insert(shapes.begin(), read_obstacle(*file));
    names.insert(names.begin(), "file");
  }

  const bool is_cpu = app.device().info().kind == tandem::DeviceKind::cpu;
  const glm::ivec3 size = tunnel_size(
      app.count("height", default_height(app.device()), {.help = "The tunnel's height in cells."}));
  const std::size_t motes =
      app.count("motes", {.gpu = 96'000, .cpu = 48'000}, {.help = "The number of smoke particles."});
  const tandem::Bytes history = app.size("history", default_history(app.device()),
                                         {.help = "The memory for the moments that the timeline can show."});
  tandem::HistorySlider timeline(app);
  const auto shape = app.choice("obstacle", names, 0, {.help = "The shape in the wind. Drag it to move it."});
  const auto pitch = app.slider("pitch", shapes.size() == 3 ? 28.0f : 0.0f, -45.0f, 45.0f,
                                {.help = "The obstacle's angle of attack, in degrees."});
  const auto reynolds =
      app.slider("reynolds", 50'000.0f, 100.0f, 1e6f,
                 {.help = "The Reynolds number. A higher one makes the flow more turbulent."});
  const auto steps =
      app.slider("steps", is_cpu ? 4 : 8, 1, 32, {.help = "The steps of the simulation in each frame."});
  const auto vortices = app.checkbox("vortices", true, {.help = "Draws the swirl as a volume."});
  const auto smoke = app.checkbox("smoke", true, {.help = "Draws the particles that the wind carries."});
  const auto slice = app.checkbox("slice", true, {.help = "Draws the speed on a plane."});
  const auto slice_position =
      app.slider("slice_at", 0.25f, 0.0f, 1.0f, {.help = "Where the slice lies, across the tunnel."});
  // A run of one frame has no time for the wake to grow, so the wind first blows through this fraction of the
  // tunnel's length.
  const bool is_still = app.options().headless && app.options().frames.value_or(1) == 1;
  const auto head_start =
      app.slider("head_start", is_still ? 1.0f : 0.0f, 0.0f, 4.0f,
                 {.help = "How many lengths of the tunnel the wind blows before the first frame."});

  Tunnel tunnel(app, {.size = size, .motes = motes, .history = history});
  Scene scene(app, tunnel);
  ObstacleHandle handle;
  glm::vec3 place(0.24f, 0.55f, 0.5f);

  for (tandem::Frame& frame : app.frames()) {
    const bool is_first = frame.index() == 0;
    // The camera steps back from a narrow picture, such as a small window leaves beside the overlay.
    const glm::vec2 picture = frame.size();
    if (is_first) frame.camera().distance *= std::max(1.3f * picture.y / picture.x, 1.0f);
    if (is_first || shape.changed() || pitch.changed()) tunnel.set_obstacle(shapes[shape], pitch, place);
    tunnel.set_reynolds_number(reynolds);
    const float early_steps = is_first ? head_start * static_cast<float>(size.x) / Tunnel::wind : 0;
    for (int done = 0; static_cast<float>(done) < early_steps && !app.stop_requested(); done += 16) {
      tunnel.advance(16);
      // Without this wait, all the steps would be queued before a signal could stop them.
      app.device().finish();
    }
    if (is_first || frame.advancing()) {
      tunnel.advance(steps);
      tunnel.record();
      if (const auto drag = tunnel.take_drag_coefficient()) frame.plot("drag coefficient", *drag);
    }

    const Moment& moment = timeline.moment(tunnel.history());
    scene.load(moment);
    scene.draw_obstacle(frame);
    if (const glm::vec3 moved = handle.follow(frame); moved != glm::vec3(0)) {
      place = glm::clamp(place + moved / glm::vec3(size), 0.1f, 0.9f);
      tunnel.move_obstacle(place);
    }
    scene.draw_flow(frame,
                    {.vortices = vortices, .smoke = smoke, .slice = slice, .slice_position = slice_position});
    frame.text("step " + std::to_string(moment.step) + " of " +
               std::to_string(tunnel.history().newest().step));
  }
}

}  // namespace
}  // namespace fluid

int main(int argc, char** argv) {
  const tandem::AppInfo program{
      .name = "fluid",
      .summary = "A lattice Boltzmann wind tunnel. Drag the obstacle, and scrub back through the timeline.",
      .arguments = {{.name = "file", .help = "An obstacle, as an STL file with the wind along x and z up"}},
      .harmless_setup = true};
  return tandem::run(program, argc, argv, fluid::run);
}
