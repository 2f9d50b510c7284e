#include "views/volumes/cast_job.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tandem::engine {
namespace {

bool is_blend(const CastSubject& subject) { return subject.settings.mode == MODE_BLEND; }

// What the fragments of the subject with this index add to the sum by which edges are found.
std::uint32_t cast_edge_word(std::size_t index) {
  return static_cast<std::uint32_t>((index + 1) * (index + 1) * 40503U | 1U);
}

template <class T>
void resize_or_free(Device& device, Buffer<T>& buffer, const std::string& name, std::size_t size) {
  if ((buffer ? buffer.size() : 0) == size) return;
  buffer = {};
  if (size != 0) buffer = device.buffer<T>(name, size);
}

}  // namespace

void JointRays::provide(Device& device, std::span<const CastSubject> subjects, const RasterizedScene& scene,
                        std::size_t pixels) {
  const auto blends = static_cast<std::size_t>(std::ranges::count_if(subjects, is_blend));
  const bool is_alone =
      subjects.size() == 1 && !scene.fragments && !subjects.front().settings.is_translucent_surface;
  resize_or_free(device, light, "joint rays", is_alone ? 0 : pixels);
  resize_or_free(device, passages, "ray passages", is_alone ? 0 : pixels);
  resize_or_free(device, fragments, "ray fragments",
                 is_alone || blends == subjects.size() ? 0 : pixels * FRAGMENT_SLOTS);
  resize_or_free(device, bins, "bins of overlapping volumes", blends > 1 ? pixels * SLAB_BINS : 0);
}

Bytes JointRays::bytes() const {
  const auto bytes_in = [](const auto& buffer) { return buffer ? buffer.bytes() : Bytes{0}; };
  return bytes_in(light) + bytes_in(passages) + bytes_in(fragments) + bytes_in(bins);
}

CastJob::CastJob(const ViewContext& context, std::span<const CastSubject> subjects,
                 const std::vector<CastPass>& passes, const RasterizedScene& scene, const JointRays& joint,
                 int pixel_stride)
    : context_(context), joint_(joint) {
  if (scene.depth) scene_depth_ = scene.depth;
  add([subjects, pixel_stride, &joint] {
    for (const CastSubject& subject : subjects) {
      subject.rays().states.fill({});
      subject.rays().pixel_stride = pixel_stride;
    }
    if (!joint.light) return;
    joint.light.fill({});
    joint.passages.fill({});
  });
  if (!joint.light) {
    add(Cast{passes.front(), {.scene_depth = scene_depth_, .states = subjects.front().rays().states}});
    return;
  }

  const CastView camera = view_of_camera(context.scene.projection, pixel_stride);
  const ScreenBox all_rays{.max = (camera.size - 1) / pixel_stride + 1};
  if (scene.fragments) fragments_ = scene.fragments;
  if (joint.fragments) {
    add_composing("begin_fragments", camera, all_rays, {fragments_, joint.fragments});
    fragments_ = joint.fragments;
  }
  std::vector<Blend> blends;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    if (is_blend(subjects[i])) {
      if (const std::optional<DepthSpan> depths = passes[i].depths())
        blends.push_back({&passes[i], *depths, subjects[i].rays().states});
    } else if (passes[i].size() > 0 && !subjects[i].settings.is_additive) {
      add_fragments_of(subjects[i], passes[i], i);
    }
  }
  add_sums(subjects, passes, camera, all_rays);

  Arg gathered = nullptr;
  if (joint.bins) {
    add_slabs(blends);
  } else if (!blends.empty()) {
    gathered = blends.front().states;
    add(Cast{*blends.front().pass,
             {.role = CAST_TAKING_FRAGMENTS,
              .scene_depth = scene_depth_,
              .states = gathered,
              .passages = joint.passages,
              .fragments_to_take = fragments_}});
  }
  if (scene.fragments || joint.fragments)
    add_composing("finish_rays", camera, all_rays, {gathered, fragments_, joint.passages, joint.light});
}

void CastJob::add(Cast cast) {
  // A CPU takes seconds over a foggy brick that fills the window, and a frame cannot end within a launch.
  const DeviceInfo& device = context_.device.info();
  constexpr double voxels_per_core = 250'000;
  if (device.kind == DeviceKind::cpu) cast.pass.divide_into_bands(voxels_per_core * device.compute_units);
  const std::size_t steps = cast.pass.size();
  if (steps == 0) return;
  stages_.push_back({size_, [&context = context_, work = std::move(cast)](std::size_t brick, Bytes room) {
                       // The next brick is read from its file while this one crosses the link.
                       for (std::size_t next = brick; next < std::min(brick + 2, work.pass.size()); ++next) {
                         if (const std::optional<ManagedMemory>& memory = work.pass.brick(next).streamed)
                           memory->prefetch();
                       }
                       return work.pass.cast(context, brick, room, work.targets);
                     }});
  size_ += steps;
}

void CastJob::add(std::function<void()> launch) {
  stages_.push_back({size_++, [work = std::move(launch)](std::size_t /*step*/, Bytes /*room*/) {
                       work();
                       return std::size_t{1};
                     }});
}

void CastJob::add_composing(std::string_view kernel, const CastView& view, ScreenBox rays,
                            std::vector<Arg> others) {
  others.insert(others.begin(), {view, glm::ivec4(rays.min, rays.max)});
  add([&toolkit = context_.toolkit, kernel, count = rays.max - rays.min, arguments = std::move(others)] {
    toolkit.kernel("volumes/compose.cl", kernel)
        .launch(Range(count.x, count.y).padded_to_groups_of(16, 4), arguments);
  });
}

void CastJob::add_fragments_of(const CastSubject& subject, CastPass pass, std::size_t index) {
  const Rays& rays = subject.rays();
  const CastMode mode = subject.settings.mode;
  // A maximum fades out, and so has no edges.
  if (mode != MODE_MAXIMUM) pass.set_surface(cast_edge_word(index));
  if (mode == MODE_SURFACE) {
    add(Cast{pass,
             {.role = CAST_ADDING_FRAGMENTS,
              .scene_depth = scene_depth_,
              .states = rays.states,
              .passages = joint_.passages,
              .fragments_to_add_to = fragments_}});
    return;
  }
  add(Cast{pass, {.scene_depth = scene_depth_, .states = rays.states}});
  add_composing("add_layer", pass.view(), pass.rays(),
                {rays.states, mode, rays.table.entries(), fragments_, joint_.passages});
}

// The joint light is not in use yet, so it holds each sum until that has become a fragment.
void CastJob::add_sums(std::span<const CastSubject> subjects, const std::vector<CastPass>& passes,
                       const CastView& camera, ScreenBox all_rays) {
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    if (subjects[i].settings.is_additive && passes[i].size() > 0) left.push_back(i);
  }
  while (!left.empty()) {
    const CastSettings& first = subjects[left.front()].settings;
    const auto is_in_its_place = [&](std::size_t i) {
      const CastSettings& other = subjects[i].settings;
      return other.mode == first.mode && other.plane == first.plane && other.to_scene == first.to_scene;
    };
    for (const std::size_t i : left) {
      if (!is_in_its_place(i)) continue;
      const Rays& rays = subjects[i].rays();
      add(Cast{passes[i], {.scene_depth = scene_depth_, .states = rays.states}});
      add_composing("sum_layer", camera, passes[i].rays(),
                    {rays.states, first.mode, rays.table.entries(), joint_.light});
    }
    CastView view = camera;
    if (first.mode == MODE_SLICE) view.surface = cast_edge_word(left.front());
    add_composing("add_layer", view, all_rays,
                  {joint_.light, MODE_BLEND, nullptr, fragments_, joint_.passages});
    add([&light = joint_.light] { light.fill({}); });
    std::erase_if(left, is_in_its_place);
  }
}

// A slab's bins are as deep as the voxels of the finest volume in it, and it ends where another volume
// begins.
void CastJob::add_slabs(std::span<const Blend> blends) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  for (float start = -infinity; start < infinity;) {
    float end = infinity;
    for (const Blend& blend : blends) {
      if (blend.depths.farthest <= start) continue;
      end =
          std::min(end, blend.depths.nearest > start ? blend.depths.nearest
                                                     : start + float{SLAB_BINS} * blend.pass->voxel_depth());
    }
    end = std::max(end, std::nextafter(start, infinity));
    if (std::isfinite(end - start)) add_slab(blends, {start, end});
    start = end;
  }
}

void CastJob::add_slab(std::span<const Blend> blends, DepthSpan slab) {
  std::optional<ScreenBox> rays;
  CastView view{};
  for (const Blend& blend : blends) {
    CastPass part = blend.pass->within(slab);
    if (part.size() == 0) continue;
    rays = united(rays.value_or(part.rays()), part.rays());
    view = part.view();
    add(Cast{std::move(part),
             {.role = CAST_INTO_BINS,
              .scene_depth = scene_depth_,
              .states = blend.states,
              .passages = joint_.passages,
              .bins = joint_.bins,
              .joint = joint_.light}});
  }
  if (rays)
    add_composing("gather_slab", view, *rays, {joint_.bins, fragments_, joint_.passages, joint_.light});
}

std::size_t CastJob::run(std::size_t first, Bytes room) const {
  const Stage& stage = *std::prev(std::ranges::upper_bound(stages_, first, {}, &Stage::first_step));
  return stage.run(first - stage.first_step, room);
}

}  // namespace tandem::engine
