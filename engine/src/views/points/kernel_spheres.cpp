#include "views/points/kernel_spheres.hpp"

#include <glad/gl.h>

#include <bit>

#include "gpu/texel_buffer.hpp"
#include "views/common/paint_shader.hpp"
#include "views/common/parts.hpp"
#include "views/points/rasterizer.hpp"

namespace tandem::engine {
namespace {

/// As `list_large_spheres` writes it.
struct LargeSphere {
  glm::vec3 position;
  float radius;
  std::uint32_t color;
};

constexpr const char* large_list_name = "large spheres";
constexpr const char* samples_name = "sphere samples";

/// Everything is kept in a part of the view's memory that can be freed at once.
ViewMemory& memory_of(const ViewContext& context) { return context.memory.get<ViewMemory>("spheres"); }

SphereView sphere_view(const ViewContext& context, float radius) {
  const Projection& camera = context.scene.projection;
  const glm::mat4& to_clip = camera.projection;
  const glm::vec2 ahead = camera.perspective ? -glm::vec2(to_clip[2]) : glm::vec2(to_clip[3]);
  const glm::vec2 axis = (ahead + 1.0f) * glm::vec2(camera.size) / 2.0f;
  return {.to_eye = camera.view,
          .size = camera.size,
          .tiles = (camera.size + int{SPHERE_TILE} - 1) / int{SPHERE_TILE},
          .axis = {axis.x, axis.y},
          .pixel_size = 2.0f / (to_clip[1][1] * static_cast<float>(camera.size.y)),
          .is_perspective = camera.perspective ? 1 : 0,
          .depth_factor = (camera.perspective ? to_clip[3][2] : to_clip[2][2]) / 2.0f,
          .depth_offset = (1.0f + (camera.perspective ? -to_clip[2][2] : to_clip[3][2])) / 2.0f,
          .radius = context.scene.length_from_world(radius),
          .default_radius = 3.0f * context.scale};
}

std::size_t blocks_in(const PointRun& run) { return (run.length() + SPHERE_BLOCK - 1) / SPHERE_BLOCK; }

Range group_for_each_block(const PointRun& run) {
  return Range(blocks_in(run) * SPHERE_GROUP).in_groups_of(SPHERE_GROUP);
}

/// A managed buffer of at least `count` words that the view keeps.
Buffer<std::uint32_t> kept_words(const ViewContext& context, const std::string& name, std::size_t count) {
  auto& words = memory_of(context).get<Buffer<std::uint32_t>>(name);
  if (!words || words.size() != std::bit_ceil(count))
    words = context.device.buffer<std::uint32_t>(name, std::bit_ceil(count));
  return words;
}

}  // namespace

bool KernelSpheres::fits(glm::ivec2 size) {
  // The kernels count the samples' words in an int.
  return std::size_t{KERNEL_SAMPLES} * size.x * size.y <=
         std::min<std::size_t>(most_buffer_texels(), 1U << 30);
}

void KernelSpheres::free_memory(const ViewContext& context) { memory_of(context) = {}; }

void KernelSpheres::add_items(const ViewContext& context, Items& items) {
  view_ = sphere_view(context, arrays_.radius());
  const bool has_small = count(context);
  const bool has_large = large_starts_.back() != 0;
  items.preparations.push_back({[this, &context, has_large] {
    arrays_.prepare(context);
    if (has_large) list_large(context);
  }});
  if (has_small) {
    items.sampled.push_back(
        {[this, &context](SharedBuffer<glm::uvec2>& samples) { draw_small(context, samples); }});
  } else {
    memory_of(context).get<SharedBuffer<glm::uvec2>>(samples_name) = {};
  }
  if (has_large) {
    items.opaque.push_back({.draw = [this, &context](GlScope& gl) { draw_large(context, gl); }});
  } else {
    memory_of(context).get<SharedBuffer<LargeSphere>>(large_list_name) = {};
  }
  arrays_.add_bar(context, items);
}

bool KernelSpheres::count(const ViewContext& context) {
  const std::vector<PointRun> runs = arrays_.runs(context, PointArrays::Colors::unread);
  std::size_t blocks = 0;
  for (const PointRun& run : runs) blocks += blocks_in(run);
  const Buffer<std::uint32_t> counts = kept_words(context, "sphere counts", blocks);
  const Kernel kernel = arrays_.kernel(context, "points/sphere_sizes.cl", "count_spheres");
  std::size_t first_block = 0;
  for (const PointRun& run : runs) {
    kernel.launch(group_for_each_block(run), run.between({view_}, {first_block, counts}));
    first_block += blocks_in(run);
  }
  const std::vector<std::uint32_t> found = counts.read();
  bool has_small = false;
  large_starts_ = {0};
  for (const std::uint32_t both : std::span(found).first(blocks)) {
    large_starts_.push_back(large_starts_.back() + (both & 0xFFFFU));
    has_small = has_small || both > 0xFFFFU;
  }
  return has_small;
}

void KernelSpheres::list_large(const ViewContext& context) {
  const std::size_t total = large_starts_.back();
  const Buffer<std::uint32_t> starts = kept_words(context, "large sphere places", large_starts_.size());
  starts.write(large_starts_);
  // The number changes as the camera moves, so the list has room to spare.
  std::size_t capacity = memory_of(context).get<SharedBuffer<LargeSphere>>(large_list_name).size();
  if (capacity < total || capacity > 4 * total + 1024) capacity = total + total / 2 + 256;
  const SharedBuffer<LargeSphere> list =
      memory_of(context).shared_buffer<LargeSphere>(context.bridge, large_list_name, capacity).first(total);

  const Kernel kernel = arrays_.kernel(context, "points/sphere_sizes.cl", "list_large_spheres");
  std::size_t first_block = 0;
  for (const PointRun& run : arrays_.runs(context, PointArrays::Colors::read)) {
    if (large_starts_[first_block] != large_starts_[first_block + blocks_in(run)])
      kernel.launch(group_for_each_block(run), run.between({view_}, {first_block, starts, list.untyped()}));
    first_block += blocks_in(run);
  }
  large_.emplace(
      VertexStream::Description{.view = "Points",
                                .attributes = {{member(list, &LargeSphere::position)},
                                               {member(list, &LargeSphere::color), StageAs::colors},
                                               {member(list, &LargeSphere::radius)}},
                                .capacity = total});
  large_->stage_arrays(context);
}

void KernelSpheres::draw_large(const ViewContext& context, GlScope& gl) const {
  const VertexStream& stream = large_.value();
  const Paint paint(
      member(memory_of(context).get<SharedBuffer<LargeSphere>>(large_list_name), &LargeSphere::color));
  const ShaderProgram& shader =
      use_painted_shader(context, "points/spheres.glsl", paint, stream.attribute(1), {},
                         {{"PART", static_cast<int>(FragmentPart::all_opaque)}});
  // The list is in the scene's space already, and has whole radii.
  shader.set("placement", glm::mat4(glm::vec4(1), glm::vec4(0), glm::vec4(0), glm::vec4(1)));
  shader.set("radius", 1.0f);
  glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
  stream.draw(gl, GL_POINTS);
}

void KernelSpheres::draw_small(const ViewContext& context, SharedBuffer<glm::uvec2>& samples) const {
  if (samples) {
    memory_of(context).get<SharedBuffer<glm::uvec2>>(samples_name) = {};
  } else {
    samples = memory_of(context).shared_buffer<glm::uvec2>(
        context.bridge, samples_name, std::size_t{KERNEL_SAMPLES} * view_.size.x * view_.size.y);
    constexpr std::uint32_t nothing = ~0U;
    samples.untyped().fill(std::as_bytes(std::span(&nothing, 1)), {0, samples.bytes()});
  }
  const glm::uvec2 tiles(view_.tiles);
  const Buffer<std::uint32_t> earlier =
      kept_words(context, "earlier sphere tiles", std::size_t{tiles.x} * tiles.y);
  const Buffer<std::uint32_t> present = kept_words(context, "sphere tiles", std::size_t{tiles.x} * tiles.y);
  const Kernel draw = arrays_.kernel(context, "points/spheres.cl", "draw_spheres");
  const Kernel find_tiles = arrays_.kernel(context, "points/spheres.cl", "find_tile_depths");
  const Range each_tile = Range(tiles.x, tiles.y).padded_to_groups_of(16, 4);
  const int passes = has_wide_atomics(context.device) ? 1 : 2;

  // Each chunk is finished before the next, so that it has to be on the device only once.
  for (const PointRun& run : arrays_.runs(context, PointArrays::Colors::read)) {
    const auto draw_run = [&](const Arg& tested) {
      for (int pass = 0; pass < passes; ++pass) {
        draw.launch(Range(run.length()).padded_to_groups_of(SPHERE_GROUP),
                    run.between({view_}, {earlier, tested, pass, samples.untyped()}));
      }
    };
    draw_run(nullptr);
    find_tiles.run(each_tile, view_, samples.untyped(), present);
    draw_run(present);
  }
  find_tiles.run(each_tile, view_, samples.untyped(), earlier);
}

}  // namespace tandem::engine
