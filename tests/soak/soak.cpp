#include "soak.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <glad/gl.h>

#include <stdexcept>

#include "open_files.hpp"

namespace soak {
namespace {

using tandem::Bytes;
using tandem::mib;

constexpr glm::ivec2 resting_size{64, 48};
// Long enough for the pool and the views' scratch memory to be given back as idle.
constexpr int resting_frames = 20;

// An App reads its options every frame. Programs have no need to change them, so the API has no call for it.
auto& live_options(tandem::App& app) {
  return const_cast<std::remove_cvref_t<decltype(app.options())>&>(app.options());
}

}  // namespace

Soak::Soak(tandem::App& app)
    : app_(app),
      frames_per_round_(app.count("round", {.gpu = 400, .cpu = 200})),
      data_(app.size("data", {.gpu = 512 * mib, .cpu = 16 * mib})),
      largest_height_(
          static_cast<int>(std::min<std::size_t>(app.count("height", {.gpu = 1440, .cpu = 240}), 4096))),
      dice_(app.count("seed", 1)),
      kernels_(app) {
  // The App's reports of progress count toward a last frame, which a soak never reaches.
  tandem::Logger& log = live_options(app).bridge.device.log;
  log = tandem::Logger([outer = log](tandem::LogLevel level, std::string_view text) {
    if (level == tandem::LogLevel::warning) outer.warning(text);
  });
}

Footprint Soak::run_round() {
  work();
  come_to_rest();
  return Footprint::measure(app_.device());
}

tandem::Frame& Soak::next_frame() {
  tandem::Frame* const frame = app_.next_frame();
  if (frame == nullptr) throw std::runtime_error("stopped before its time");
  const tandem::MemoryStats memory = app_.device().stats();
  if (memory.used() > memory.budget) {
    throw std::runtime_error(
        fmt::format("{} bytes are in use under a budget of {}", memory.used(), memory.budget));
  }
  return *frame;
}

void Soak::work() {
  app_.device().set_host_budget(2 * data_);
  Herd herd(app_, kernels_, dice_, data_, counts_.verified);
  std::optional<Scene> scene;
  std::optional<OpenFiles> files;
  for (std::size_t step = 0; step < frames_per_round_; ++step, ++counts_.frames) {
    tandem::Frame& frame = next_frame();
    change_settings();
    if (!scene || dice_.one_in(16)) scene.emplace(app_, dice_.between(2, 2 + largest_height_ / 16));
    herd.step();
    const Specimen& shown = herd.any();
    scene->draw(frame, kernels_, shown);
    if (dice_.one_in(4)) counts_.verified += scene->verify(app_.bridge(), shown);
    if (!files || dice_.one_in(16)) {
      files.emplace(dice_, dice_.between(2, 2 + largest_height_ / 8));
      counts_.files += 2;
    }
    files->draw(frame);
    counts_.voxels += files->verify(dice_);
    frame.plot("evictions", static_cast<double>(app_.device().stats().evictions));
  }
  herd.verify_all();
}

void Soak::change_settings() {
  tandem::Device& device = app_.device();
  if (dice_.one_in(8)) {
    device.set_budget(dice_.one_in(8) ? 0 : dice_.between<Bytes>(0, device.stats().floor + data_ / 2 * 3));
    ++counts_.budgets;
  }
  // Mostly roomy, as a round that lives on the disk does little else.
  if (dice_.one_in(16)) {
    device.set_host_budget(dice_.one_in(4) ? dice_.between<Bytes>(0, data_) : 2 * data_);
    ++counts_.budgets;
  }
  if (dice_.one_in(32)) device.set_policy(dice_.one_in(4) ? tandem::Policy::lru : tandem::Policy::forecast);
  if (dice_.one_in(8)) {
    resize({dice_.between(1, largest_height_ * 16 / 9), dice_.between(1, largest_height_)});
    ++counts_.resizes;
  }
  if (dice_.one_in(40)) {
    kernels_.reload();
    ++counts_.reloads;
  }
  if (dice_.one_in(160)) {
    kernels_.reload_broken();
    ++counts_.broken_reloads;
  }
  if (dice_.one_in(40)) {
    const tandem::TransportKind before = app_.bridge().status().active;
    app_.bridge().force_host_copy(dice_.one_in(3));
    if (app_.bridge().status().active != before) ++counts_.transport_switches;
  }
}

void Soak::resize(glm::ivec2 size) {
  if (app_.options().headless) {
    live_options(app_).size = size;
  } else {
    glfwSetWindowSize(glfwGetCurrentContext(), size.x, size.y);
  }
}

void Soak::come_to_rest() {
  app_.device().set_budget({});
  app_.device().set_host_budget(0);
  app_.bridge().force_host_copy(false);
  resize(resting_size);
  for (int frame = 0; frame < resting_frames; ++frame) next_frame();
  app_.device().finish();
  glFinish();
}

std::string Soak::describe() const {
  const tandem::MemoryStats memory = app_.device().stats();
  const tandem::TransportStatus& transport = app_.bridge().status();
  return fmt::format(
      "{} frames, {} budgets, {} resizes, {} reloads and {} refused, {} files of which {} voxels were "
      "checked\n"
      "{} launches, {} evictions, {} restores, {} spills, {} allocation failures\n"
      "{}: {} hand-overs, {} switches of transport, {} downgrades\n"
      "{} verified",
      counts_.frames, counts_.budgets, counts_.resizes, counts_.reloads, counts_.broken_reloads,
      counts_.files, counts_.voxels, memory.launches, memory.evictions, memory.restores, memory.spills,
      memory.allocation_failures, to_string(transport.active), transport.hand_overs,
      counts_.transport_switches, transport.downgrades, tandem::format_bytes(counts_.verified));
}

}  // namespace soak
