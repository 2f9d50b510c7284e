#include "views/volumes/caster.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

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

}  // namespace

std::optional<Layer> Caster::draw(const ViewContext& context, Voxels& voxels, std::span<VoxelLevel> levels,
                                  const CastSettings& settings, const SharedBuffer<float>& scene_depth) {
  const Call call{context, voxels, levels, scene_depth ? Arg(scene_depth) : Arg(nullptr)};
  const bool is_complete = voxels.progress() == 1.0f;
  context.unrefined = context.unrefined || !is_complete;
  if (call.levels.empty() || (context.exact && !is_complete)) return std::nullopt;

  pixels_ = {};
  pixels_ = context.layer_buffer<glm::uvec2>("volume pixels");
  if (!states_ || states_.size() != pixels_.size())
    states_ = context.device.buffer<RayState>("volume rays", pixels_.size());
  table_.set(context.device, settings.transfer);

  // A GPU redraws a Grid in less time than it would take to find out whether the Grid has changed.
  const bool always_redraws =
      !voxels.version() && (!is_cpu(context) || context.exact || settings.mode == MODE_SLICE);
  Inputs inputs{settings, voxels.size(), voxels.version().value_or(0),
                always_redraws ? 0 : checksum(call, scene_depth)};
  const bool has_changed = always_redraws || inputs != inputs_;
  if (has_changed) {
    inputs_ = std::move(inputs);
    is_exact_ = false;
    bricks_done_ = 0;
  }
  if (has_changed && !always_redraws && !context.exact) {
    draw_draft(call);
  } else if (!is_exact_) {
    refine(call, always_redraws ? 1h : context.exact ? 1s : 24ms);
  }
  context.unrefined = context.unrefined || !is_exact_;
  return Layer{.form = settings.mode == MODE_SLICE ? Layer::Form::packed : Layer::Form::translucent,
               .color = pixels_};
}

// A checksum of what may change without a version: the scene's depth, and the voxels of a Grid.
std::uint32_t Caster::checksum(const Call& call, const SharedBuffer<float>& scene_depth) {
  if (!scene_depth && call.voxels.version()) return 0;
  Toolkit& toolkit = call.context.toolkit;
  if (!checksum_) checksum_ = call.context.device.buffer<std::uint32_t>("volume checksum", 1);
  checksum_.fill(0);
  if (scene_depth) {
    toolkit.kernel("volumes/show_rays.cl", "sum_depths")
        .run(Range(is_cpu(call.context) ? 64 : 32768).in_groups_of(64), scene_depth, scene_depth.size(),
             checksum_);
  }
  if (!call.voxels.version()) {
    for (const Brick& brick : call.levels[0].bricks) {
      const glm::ivec3 size = brick.core.size();
      toolkit.kernel("volumes/voxels.cl", "sum_voxels", call.levels[0].defines)
          .launch(
              Range(static_cast<std::size_t>(size.y) * size.z).padded_to_groups_of(64),
              brick.arguments({static_cast<std::uint32_t>(call.voxels.index_of(brick.core.min)), checksum_}));
    }
  }
  return checksum_.read().front();
}

CastPass Caster::pass_over(const Call& call, std::size_t level, int pixel_stride) const {
  return {call.voxels, call.levels[level], inputs_.settings, table_, pixel_stride};
}

Bytes Caster::room_for_bricks(const Device& device) const {
  const MemoryStats memory = device.stats();
  return memory.budget - std::min(memory.budget, memory.render + memory.shared + states_.bytes());
}

void Caster::draw_draft(const Call& call) {
  Device& device = call.context.device;
  const bool is_slice = inputs_.settings.mode == MODE_SLICE;
  if (!draft_quality_) draft_quality_ = is_cpu(call.context) && !is_slice ? 3 : 0;
  const DraftQuality quality = draft_qualities[*draft_quality_];

  // The finest level that fits the budget is restored a little in each frame. Until it is whole, the next
  // level that is on the device is drawn. A coarse level may take only half the room, so that the finest can
  // stream through the rest.
  const Bytes room = room_for_bricks(device);
  const CastClock::time_point deadline = CastClock::now() + 5ms;
  std::size_t level = std::min(quality.finest_level, call.levels.size() - 1);
  for (; level + 1 < call.levels.size(); ++level) {
    const CastPass pass = pass_over(call, level, quality.pixel_stride);
    if (bytes_of(pass) <= (level == 0 ? room / 10 * 9 : room / 2) && restore_until(pass, deadline)) break;
  }

  device.finish();
  const CastClock::time_point start = CastClock::now();
  const CastPass pass = pass_over(call, level, quality.pixel_stride);
  states_.fill({});
  for (std::size_t step = 0; step < pass.size();)
    step += pass.cast(call.context, step, room / 2, call.scene_depth, states_);
  show(call, pass.view());
  is_exact_ = level == 0 && quality.pixel_stride == 1;
  device.finish();

  const CastClock::duration taken = CastClock::now() - start;
  const std::chrono::milliseconds allowed = is_cpu(call.context) ? 80ms : 13ms;
  if (taken > allowed && *draft_quality_ + 1 < draft_qualities.size() && !is_slice) ++*draft_quality_;
  if (taken < allowed / 4 && *draft_quality_ > 0) --*draft_quality_;
}

void Caster::refine(const Call& call, std::chrono::milliseconds duration) {
  const CastClock::time_point deadline = CastClock::now() + duration;
  const CastPass pass = pass_over(call, 0, 1);
  brick_count_ = pass.size();
  if (bricks_done_ == 0) states_.fill({});
  pixel_stride_ = 1;
  const Bytes room = room_for_bricks(call.context.device);
  while (bricks_done_ < pass.size()) {
    // The next brick is read from its file while this one crosses the link.
    for (std::size_t step = bricks_done_; step < std::min(bricks_done_ + 2, pass.size()); ++step) {
      if (const std::optional<ManagedMemory>& memory = pass.brick(step).streamed) memory->prefetch();
    }
    bricks_done_ += pass.cast(call.context, bricks_done_, room / 2, call.scene_depth, states_);
    if (is_cpu(call.context)) call.context.device.finish();  // There, a launch takes long enough to count.
    if (bricks_done_ < pass.size() && CastClock::now() >= deadline) return;
  }
  show(call, pass.view());
  is_exact_ = true;
}

void Caster::show(const Call& call, const CastView& view) {
  pixel_stride_ = view.pixel_stride;
  const Range range = Range(view.size.x, view.size.y).padded_to_groups_of(16, 4);
  Toolkit& toolkit = call.context.toolkit;
  if (inputs_.settings.mode == MODE_SLICE) {
    toolkit.kernel("volumes/show_rays.cl", "show_opaque")
        .run(range, states_, view.size, view.pixel_stride, view.linearize, table_.entries(),
             overwrite(pixels_));
  } else {
    toolkit.kernel("volumes/show_rays.cl", "show_translucent")
        .run(range, states_, view.size, view.pixel_stride, inputs_.settings.mode, table_.entries(),
             overwrite(pixels_.untyped()));
  }
}

std::optional<glm::dvec3> Caster::position_at(glm::vec2 pixel) const {
  const Projection& projection = inputs_.settings.projection;
  const glm::ivec2 at(pixel.x, static_cast<float>(projection.size.y - 1) - std::floor(pixel.y));
  if (!states_ || at.x < 0 || at.y < 0 || at.x >= projection.size.x || at.y >= projection.size.y)
    return std::nullopt;
  RayState state{};
  states_.read({&state, 1},
               static_cast<std::size_t>(at.y / pixel_stride_) * projection.size.x + at.x / pixel_stride_);
  constexpr std::uint32_t faintest = 0xFFFFU / 20;
  const CastMode mode = inputs_.settings.mode;
  const bool is_shown = mode == MODE_MAXIMUM ? state.light[0] != 0
                        : mode == MODE_SLICE ? state.light[1] != 0
                                             : state.light[1] >> 16 >= faintest;
  if (!is_shown) return std::nullopt;
  const Ray ray = projection.ray(glm::floor(pixel) + 0.5f);
  const glm::vec3 position =
      ray.origin + ray.direction * (state.depth / -(glm::mat3(projection.view) * ray.direction).z);
  return glm::dvec3(glm::inverse(inputs_.settings.to_scene) * glm::dvec4(position, 1));
}

std::optional<float> Caster::refinement() const {
  if (is_exact_ || bricks_done_ == 0) return std::nullopt;
  return static_cast<float>(bricks_done_) / static_cast<float>(brick_count_);
}

}  // namespace tandem::engine
