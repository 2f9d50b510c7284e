#include "views/volumes/caster.hpp"

#include <algorithm>
#include <array>

namespace tandem::engine {
namespace {

using CastClock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct DraftQuality {
  int pixel_stride;
  std::size_t finest_level;
};

// From best to fastest. Each takes a half to a quarter of the time of the one before.
constexpr std::array<DraftQuality, 7> draft_qualities = {
    {{1, 0}, {1, 1}, {2, 1}, {3, 1}, {4, 2}, {6, 2}, {8, 3}}};

bool is_cpu(const ViewContext& context) { return context.device.info().kind == DeviceKind::cpu; }

Bytes bytes_of(const CastPass& pass) {
  Bytes bytes = 0;
  for (std::size_t i = 0; i < pass.size(); ++i) bytes += pass.brick(i).streamed_bytes();
  return bytes;
}

// Restores bricks until `deadline`, and returns whether all of them are on the device.
bool restore_until(const CastPass& pass, CastClock::time_point deadline) {
  for (std::size_t i = 0; i < pass.size(); ++i) {
    const Brick& brick = pass.brick(i);
    if (brick.is_on_device()) continue;
    if (CastClock::now() >= deadline || !brick.streamed->prefetch()) return false;
  }
  return true;
}

CastPass pass_over(const CastSubject& subject, std::size_t level, int pixel_stride) {
  return {*subject.voxels, subject.levels[level], subject.settings, subject.rays().table, pixel_stride};
}

// The finest level that fits the budget is restored a little in each frame. Until it is whole, the next level
// that is on the device is drawn. A coarse level may take only half the room, so that the finest can stream
// through the rest.
std::size_t level_for_draft(const CastSubject& subject, DraftQuality quality, Bytes room,
                            CastClock::time_point deadline) {
  std::size_t level = std::min(quality.finest_level, subject.levels.size() - 1);
  for (; level + 1 < subject.levels.size(); ++level) {
    const CastPass pass = pass_over(subject, level, quality.pixel_stride);
    if (bytes_of(pass) <= (level == 0 ? room / 10 * 9 : room / 2) && restore_until(pass, deadline)) break;
  }
  return level;
}

bool has_version(const CastSubject& subject) { return subject.voxels->version().has_value(); }

}  // namespace

bool Caster::Call::is_opaque() const {
  if (subjects.empty()) return false;
  const CastSettings& settings = subjects.front().settings;
  return (settings.mode == MODE_SURFACE || settings.mode == MODE_SLICE) && !settings.is_translucent_surface;
}

bool Caster::Call::is_only_slices() const {
  return std::ranges::all_of(subjects,
                             [](const CastSubject& subject) { return subject.settings.mode == MODE_SLICE; });
}

std::optional<Layer> Caster::draw(const ViewContext& context, std::vector<CastSubject> subjects,
                                  const RasterizedScene& scene) {
  const auto is_loading = [](const CastSubject& subject) { return subject.voxels->progress() < 1.0f; };
  const bool is_complete = std::ranges::none_of(subjects, is_loading);
  context.unrefined = context.unrefined || !is_complete;
  std::erase_if(subjects, [](const CastSubject& subject) { return subject.levels.empty(); });
  if ((subjects.empty() && !scene.fragments) || (context.exact && !is_complete)) return std::nullopt;
  const Call call{context, subjects, scene};
  const bool has_new_buffers = provide_buffers(call);

  // A GPU redraws a Grid in less time than it would take to find out whether the Grid has changed.
  const bool always_redraws = std::ranges::none_of(subjects, has_version) &&
                              (!is_cpu(context) || context.exact || call.is_only_slices());
  Inputs inputs{.checksum = always_redraws ? 0 : checksum(call)};
  for (const CastSubject& subject : subjects)
    inputs.subjects.push_back({subject.settings, subject.voxels->size(), subject.voxels->part(),
                               subject.voxels->version().value_or(0), &subject.rays()});
  const bool has_changed = always_redraws || has_new_buffers || inputs != inputs_;
  if (has_changed) {
    inputs_ = std::move(inputs);
    is_exact_ = false;
    steps_done_ = 0;
  }
  if (has_changed && !always_redraws && !context.exact) {
    draw_draft(call);
  } else if (!is_exact_) {
    // Where the rest of a frame is slow, as with GL on a CPU, a fixed time would take ever so many frames.
    const auto rest = std::chrono::duration_cast<std::chrono::milliseconds>(CastClock::now() - last_end_);
    refine(call, always_redraws    ? 1h
                 : context.exact   ? 1s
                 : is_cpu(context) ? std::clamp(rest / 2, 24ms, 250ms)
                                   : 24ms);
  }
  last_end_ = CastClock::now();
  context.unrefined = context.unrefined || !is_exact_;
  return Layer{.form = call.is_opaque() ? Layer::Form::packed : Layer::Form::translucent,
               .color = pixels_,
               .surfaces = surfaces_ ? std::optional<Arg>(surfaces_) : std::nullopt,
               .order = order_ ? std::optional<Arg>(order_) : std::nullopt};
}

bool Caster::provide_buffers(const Call& call) {
  const ViewContext& context = call.context;
  const std::size_t count = static_cast<std::size_t>(context.projection.size.x) * context.projection.size.y;
  const Bytes joint_before = joint_.bytes();
  joint_.provide(context.device, call.subjects, call.scene, count);
  const bool has_edges = std::ranges::any_of(
      call.subjects, [](const CastSubject& subject) { return subject.settings.is_translucent_surface; });
  if (pixels_ && pixels_.size() != count) pixels_ = {};
  if (surfaces_ && (surfaces_.size() != count || !has_edges)) surfaces_ = {};
  const bool has_order = call.scene.needs_order && !call.subjects.empty();
  if (order_ && (order_.size() != count || !has_order)) order_ = {};
  bool is_any_new = joint_.bytes() != joint_before || !pixels_;
  subject_name_ = call.subjects.size() == 1 ? call.subjects.front().name() : "volumes";
  if (!pixels_) pixels_ = context.bridge.shared_buffer<glm::uvec2>("pixels of " + subject_name_, count);
  if (!surfaces_ && has_edges)
    surfaces_ = context.bridge.shared_buffer<std::uint32_t>("edges of " + subject_name_, count);
  if (!order_ && has_order) order_ = context.bridge.shared_buffer<float>("order of " + subject_name_, count);
  for (const CastSubject& subject : call.subjects) {
    Rays& rays = subject.rays();
    rays.settings = subject.settings;
    rays.table.set(context.device, subject.settings.colors);
    if (rays.states && rays.states.size() == count) continue;
    rays.states = context.device.buffer<RayState>("rays of " + subject.name(), count);
    is_any_new = true;
  }
  return is_any_new;
}

// A checksum of what may change without a version: what GL has drawn, and the voxels of a Grid.
std::uint32_t Caster::checksum(const Call& call) {
  const RasterizedScene& scene = call.scene;
  if (!scene.depth && !scene.fragments && std::ranges::all_of(call.subjects, has_version)) return 0;
  Toolkit& toolkit = call.context.toolkit;
  if (!checksum_) checksum_ = call.context.device.buffer<std::uint32_t>("volume checksum", 1);
  checksum_.fill(0);
  const auto sum_words = [&](const auto& buffer) {
    if (!buffer) return;
    toolkit.kernel("volumes/show_rays.cl", "sum_words")
        .run(Range(is_cpu(call.context) ? 64 : 32768).in_groups_of(64), buffer.untyped(), buffer.bytes() / 4,
             checksum_);
  };
  sum_words(scene.depth);
  sum_words(scene.fragments);
  for (const CastSubject& subject : call.subjects) {
    if (has_version(subject)) continue;
    for (const Brick& brick : subject.levels[0].bricks) {
      const glm::ivec3 size = brick.core.size();
      toolkit.kernel("volumes/voxels.cl", "sum_voxels", subject.levels[0].defines)
          .launch(Range(static_cast<std::size_t>(size.y) * size.z).padded_to_groups_of(64),
                  brick.arguments(
                      {static_cast<std::uint32_t>(subject.voxels->index_of(brick.core.min)), checksum_}));
    }
  }
  return checksum_.read().front();
}

// What the budget leaves for the bricks of each subject.
Bytes Caster::room_for_bricks(const Call& call) const {
  const MemoryStats memory = call.context.device.stats();
  Bytes taken = memory.render + memory.shared + joint_.bytes();
  for (const CastSubject& subject : call.subjects) taken += subject.rays().states.bytes();
  return (memory.budget - std::min(memory.budget, taken)) / std::max<std::size_t>(call.subjects.size(), 1);
}

void Caster::draw_draft(const Call& call) {
  const bool is_slice = call.is_only_slices();
  std::size_t quality = draft_quality_.value_or(is_cpu(call.context) && !is_slice ? 3 : 0);
  const std::size_t fastest = is_slice ? quality : draft_qualities.size() - 1;
  const std::chrono::milliseconds allowed = is_cpu(call.context) ? 80ms : 13ms;
  // One change can make a picture a hundred times slower. Such a draft is given up for a coarser one.
  std::optional<CastClock::duration> taken;
  while (!(taken = try_draft(call, quality, is_cpu(call.context) && quality < fastest ? 5 * allowed : 1h)))
    quality = std::min(quality + 2, fastest);
  if (*taken > allowed && quality < fastest) ++quality;
  if (*taken < allowed / 4 && quality > 0) --quality;
  draft_quality_ = quality;
}

std::optional<CastClock::duration> Caster::try_draft(const Call& call, std::size_t quality_index,
                                                     std::chrono::milliseconds longest) {
  Device& device = call.context.device;
  const DraftQuality quality = draft_qualities[quality_index];
  const Bytes room = room_for_bricks(call);
  const CastClock::time_point deadline = CastClock::now() + 5ms;
  std::vector<CastPass> passes;
  is_exact_ = quality.pixel_stride == 1;
  for (const CastSubject& subject : call.subjects) {
    const std::size_t level = level_for_draft(subject, quality, room, deadline);
    passes.push_back(pass_over(subject, level, quality.pixel_stride));
    is_exact_ = is_exact_ && level == 0;
  }

  device.finish();
  const CastClock::time_point start = CastClock::now();
  const CastJob job(call.context, call.subjects, passes, call.scene, joint_, quality.pixel_stride);
  // The slowest step does not count, since it may have built a kernel.
  CastClock::duration slowest{};
  for (std::size_t step = 0; step < job.size();) {
    const CastClock::time_point before = CastClock::now();
    step += job.run(step, room / 2);
    if (is_cpu(call.context)) device.finish();
    slowest = std::max(slowest, CastClock::now() - before);
    if (step < job.size() && CastClock::now() - start - slowest > longest) return std::nullopt;
  }
  show(call, quality.pixel_stride);
  device.finish();
  return CastClock::now() - start;
}

void Caster::refine(const Call& call, std::chrono::milliseconds duration) {
  const CastClock::time_point deadline = CastClock::now() + duration;
  std::vector<CastPass> passes;
  passes.reserve(call.subjects.size());
  for (const CastSubject& subject : call.subjects) passes.push_back(pass_over(subject, 0, 1));
  const CastJob job(call.context, call.subjects, passes, call.scene, joint_, 1);
  step_count_ = job.size();
  const Bytes room = room_for_bricks(call);
  while (steps_done_ < job.size()) {
    steps_done_ += job.run(steps_done_, room / 2);
    if (is_cpu(call.context)) call.context.device.finish();  // There, a launch takes long enough to count.
    if (steps_done_ < job.size() && CastClock::now() >= deadline) return;
  }
  show(call, 1);
  is_exact_ = true;
}

void Caster::show(const Call& call, int pixel_stride) {
  const CastView view = view_of_camera(call.context.scene.projection, pixel_stride);
  const Range range = Range(view.size.x, view.size.y).padded_to_groups_of(16, 4);
  const auto kernel = [&](std::string_view name) {
    return call.context.toolkit.kernel("volumes/show_rays.cl", name);
  };
  if (surfaces_) {
    kernel("show_surfaces")
        .run(Range(surfaces_.size()).padded_to_groups_of(64), joint_.passages, surfaces_.size(), pixel_stride,
             overwrite(surfaces_));
  }
  for (std::size_t i = 0; order_ && i < call.subjects.size(); ++i) {
    const Rays& rays = call.subjects[i].rays();
    kernel("show_order")
        .run(range, rays.states, view.size, pixel_stride, rays.settings.mode, i,
             i == 0 ? overwrite(order_) : Arg(order_));
  }
  if (joint_.light) {
    kernel("show_translucent")
        .run(range, joint_.light, view.size, pixel_stride, MODE_BLEND, nullptr, overwrite(pixels_.untyped()));
    return;
  }
  const Rays& rays = call.subjects.front().rays();
  if (call.is_opaque()) {
    kernel("show_opaque")
        .run(range, view, rays.states, rays.settings.mode, rays.table.entries(), overwrite(pixels_));
  } else {
    kernel("show_translucent")
        .run(range, rays.states, view.size, pixel_stride, rays.settings.mode, rays.table.entries(),
             overwrite(pixels_.untyped()));
  }
}

std::optional<float> Caster::refinement() const {
  if (is_exact_ || steps_done_ == 0) return std::nullopt;
  return static_cast<float>(steps_done_) / static_cast<float>(step_count_);
}

}  // namespace tandem::engine
