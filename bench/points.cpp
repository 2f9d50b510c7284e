// Compares points drawn by kernels with the same points drawn as GL_POINTS. Tandem's times are for whole
// frames, including the hand-over and compositing. GL's are for its one draw call.

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/interop/detail/gl/program.hpp>

#include "landscape.hpp"
#include "landscape_file.hpp"
#include "plain_opencl.hpp"
#include "viewer_rig.hpp"

namespace tandem::bench {
namespace {

struct ColoredPoint {
  glm::vec3 position;
  std::uint32_t color;
};

struct PlainPoints {
  Milliseconds time;
  std::size_t covered;
};

PlainPoints draw_gl_points(ViewerRig& rig, const SharedBuffer<ColoredPoint>& points, glm::dvec3 origin = {}) {
  const glm::ivec2 size = rig.size();
  GlScope scope = rig.app().bridge().gl();
  const gl::Program program = gl::build_program(
      "plain points",
      {.vertex = {"vertex", R"(#version 450
                           layout(location = 0) uniform mat4 to_clip;
                           layout(location = 0) in vec3 position;
                           layout(location = 1) in vec4 given;
                           out vec4 color;
                           void main() { gl_Position = to_clip * vec4(position, 1); color = given; })"},
       .fragment = {"fragment",
                    "#version 450\nin vec4 color; out vec4 pixel; void main() { pixel = color; }"}});
  const gl::Framebuffer framebuffer = gl::create_framebuffer();
  const std::array<gl::Renderbuffer, 2> targets = {gl::create_renderbuffer(), gl::create_renderbuffer()};
  glNamedRenderbufferStorage(targets[0].get(), GL_RGBA8, size.x, size.y);
  glNamedRenderbufferStorage(targets[1].get(), GL_DEPTH_COMPONENT32F, size.x, size.y);
  glNamedFramebufferRenderbuffer(framebuffer.get(), GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, targets[0].get());
  glNamedFramebufferRenderbuffer(framebuffer.get(), GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, targets[1].get());
  const gl::VertexArray vertices = gl::create_vertex_array();
  glBindVertexArray(vertices.get());
  glBindVertexBuffer(0, scope.read(points), 0, sizeof(ColoredPoint));
  glVertexAttribFormat(0, 3, GL_FLOAT, GL_FALSE, 0);
  glVertexAttribFormat(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(glm::vec3));
  glVertexAttribBinding(1, 0);
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.get());
  glViewport(0, 0, size.x, size.y);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LESS);
  glUseProgram(program.get());
  // The points are floats, counted from `origin`.
  Camera camera = rig.app().camera();
  camera.target -= origin;
  const glm::mat4 to_clip = Projection(camera, size).view_projection;
  glUniformMatrix4fv(0, 1, GL_FALSE, &to_clip[0][0]);

  const Milliseconds time = median_time({.warm_up = 1, .measured = 5}, [&] {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(points.size()));
    glFinish();
  });
  std::vector<Pixel> pixels(static_cast<std::size_t>(size.x) * size.y);
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return {time, count_covered(pixels)};
}

void require_same_cover(const Picture& picture, const PlainPoints& plain) {
  const double ratio =
      static_cast<double>(count_covered(picture.pixels)) / static_cast<double>(plain.covered);
  require(std::abs(ratio - 1) < 0.02,
          fmt::format("the kernels cover as many pixels as GL_POINTS, not {} times", ratio));
}

// A cloud keeps its picture while nothing changes, so the camera trembles. It ends where it began.
Milliseconds trembling_time(ViewerRig& rig, const std::function<void()>& frame) {
  float& yaw = rig.app().camera().yaw;
  const float start = yaw;
  const Milliseconds time = median_time({.warm_up = 4, .measured = 11}, [&] {
    yaw = yaw == start ? start + 0.01f : start;
    frame();
  });
  yaw = start;
  return time;
}

Milliseconds frame_time(ViewerRig& rig, const ViewerRig::Body& body) {
  return trembling_time(rig, [&] { rig.draw(body); });
}

// Random order is the worst case, because points that are neighbours in memory are far apart in space.
Result random_points(const Settings& settings, std::size_t count) {
  ViewerRig rig(settings);
  const Kernel scatter = rig.app().device().program("scatter.cl", {.embedded = kernel_files()})["scatter"];
  const auto points = rig.app().chunked_buffer<ColoredPoint>("points", count, count / 8);
  for (std::size_t i = 0; i < points.chunk_count(); ++i)
    scatter.run(count / 8, points.chunk(i).untyped(), i * (count / 8));
  const auto body = [&](Frame& frame) {
    frame.draw(Points{.positions = member(points, &ColoredPoint::position),
                      .radius = 1e-9f,
                      .color = member(points, &ColoredPoint::color)});
  };
  const Milliseconds time = frame_time(rig, body);

  const auto shared = rig.app().shared_buffer<ColoredPoint>("points for GL", count);
  scatter.run(count, shared.untyped(), 0);
  const PlainPoints plain = draw_gl_points(rig, shared);
  require_same_cover(rig.last_picture(body), plain);
  return {fmt::format("{} random points in a chunked buffer", count), "ms", time.count(), "GL_POINTS",
          plain.time.count()};
}

ViewerRig::Body view_of(const PointCloud& cloud) {
  return [=](Frame& frame) { frame.draw(Cloud{.points = cloud, .point_size = 0.0f}); };
}

constexpr Camera over_landscape{.up = UpAxis::z, .yaw = 10.0f, .pitch = 40.0f};

Result landscape_points(const Settings& settings, std::size_t count) {
  ViewerRig rig(settings);
  rig.app().camera() = over_landscape;
  const std::shared_ptr<const PointSource> source = make_landscape(count);
  const PointCloud cloud(source);
  rig.settle(view_of(cloud));
  const Milliseconds time = frame_time(rig, view_of(cloud));

  std::vector<ColoredPoint> points(count);
  run_in_parallel(source->piece_count(), [&](std::size_t piece) {
    std::vector<PointRecord> records;
    source->read_piece(piece, records);
    std::ranges::transform(records, &points[piece * source->info().piece_length],
                           [&](const PointRecord& record) {
                             const glm::vec3 color = record.color / 255.0f;
                             return ColoredPoint{record.position - cloud.survey().origin,
                                                 Color{color.r, color.g, color.b}.packed()};
                           });
  });
  const auto shared = rig.app().shared_buffer<ColoredPoint>("points for GL", count);
  shared.write(points);
  const PlainPoints plain = draw_gl_points(rig, shared, cloud.survey().origin);
  require_same_cover(rig.last_picture(view_of(cloud)), plain);
  return {fmt::format("{} points of a landscape", count), "ms", time.count(), "GL_POINTS",
          plain.time.count()};
}

Milliseconds link_time(const Device& device, Bytes bytes) {
  const Bytes piece = std::min(bytes, 256 * mib);
  const PlainOpenCl plain(device, "scatter.cl");
  const cl::CommandQueue queue(plain.context);
  const cl::Buffer pinned = plain.buffer(piece, CL_MEM_ALLOC_HOST_PTR);
  const cl::Buffer target = plain.buffer(piece);
  void* const host = queue.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_WRITE, 0, piece);
  const Milliseconds time =
      median_time({}, [&] { queue.enqueueWriteBuffer(target, CL_TRUE, 0, piece, host); });
  queue.enqueueUnmapMemObject(pinned, host);
  queue.finish();
  return time * (static_cast<double>(bytes) / static_cast<double>(piece));
}

// Returns the positions that are picked along a line across the picture.
std::vector<glm::vec3> picks_across(ViewerRig& rig, const PointCloud& cloud) {
  std::vector<glm::vec3> found;
  rig.draw([&](Frame& frame) {
    view_of(cloud)(frame);
    for (int i = 0; i < 8; ++i) {
      const std::optional<Pick> pick =
          frame.pick(glm::vec2(rig.size()) * (0.42f + 0.02f * static_cast<float>(i)));
      require(pick.has_value(), "the landscape fills the middle of the picture");
      found.emplace_back(pick->position);
    }
  });
  return found;
}

std::vector<Result> many_points(const Settings& settings, std::size_t count, Milliseconds gl_time) {
  ViewerRig rig(settings);
  Device& device = rig.app().device();
  rig.app().camera() = over_landscape;
  const PointCloud cloud(make_landscape(count));
  rig.settle(view_of(cloud));
  const Milliseconds resident = frame_time(rig, view_of(cloud));
  const std::vector<glm::vec3> expected = picks_across(rig, cloud);
  const MemoryStats memory = device.stats();
  require(cloud.size() == count && memory.evictions == 0, "every point is on the device");

  device.set_budget(memory.compute / 2);
  Milliseconds settling{};
  Milliseconds halved{};
  rig.hold_frame(view_of(cloud), [&](const std::function<void()>& draw_all) {
    // Each chunk needs pinned memory when it is first evicted, and the driver is slow to allocate that.
    Bytes host_before = 0;
    settling = time_once([&] {
      do {
        host_before = device.stats().host;
        for (const float turn : {0.5f, -0.5f, 0.5f, -0.5f}) {
          rig.app().camera().yaw += turn;
          draw_all();
        }
      } while (device.stats().host > host_before);
    });
    const Bytes uploaded = device.stats().uploaded;
    halved = trembling_time(rig, draw_all);
    // The few points of a quick run may all fit once they are packed.
    require(device.stats().uploaded - uploaded > memory.compute ||
                (settings.quick && device.stats().saved_by_packing != 0),
            "the frames streamed the points that do not fit");
  });
  require(picks_across(rig, cloud) == expected, "half the budget shows the same points");
  const Bytes beyond = memory.compute + memory.render + memory.shared - device.stats().budget;
  return {{fmt::format("{} points of a landscape, all resident", count), "ms", resident.count(),
           "GL_POINTS, scaled to as many", gl_time.count()},
          {"the same under a budget of half their size", "ms", halved.count(),
           "link time of what does not fit", link_time(device, beyond).count()},
          {"from lowering the budget until host memory stops growing", "ms", settling.count(),
           "one frame after that", halved.count()}};
}

struct Opening {
  Milliseconds first_picture;  // From before the device is opened.
  Milliseconds loading;        // From opening the file, with the device open.
};

Opening open_las(const Settings& settings, const std::filesystem::path& path, std::size_t count) {
  std::optional<ViewerRig> rig;
  const Milliseconds first_picture = time_once([&] {
    const PointCloud cloud(open_points(path));
    rig.emplace(settings);
    // A large file shows a preview before any point counts as loaded. A note alone covers far fewer pixels.
    const auto shows_points = [&] {
      const Picture picture = rig->shown_picture();
      return count_covered(picture.pixels) > picture.pixels.size() / 50;
    };
    do {
      rig->draw(view_of(cloud));
    } while (cloud.size() == 0 && !shows_points());
  });
  return {first_picture, time_once([&] {
            const PointCloud cloud(open_points(path));
            rig->settle(view_of(cloud));
            require(cloud.size() == count, "every point of the file is loaded");
          })};
}

std::vector<Result> opening_las(const Settings& settings, std::size_t count) {
  const test::Scratch folder;
  write_las(folder / "small.las", count, 1);
  write_las(folder / "large.las", count, 10);
  const Bytes size = std::filesystem::file_size(folder / "large.las");
  const Milliseconds plain = time_to_read(folder / "large.las");
  const Opening small = open_las(settings, folder / "small.las", count);
  const Opening large = open_las(settings, folder / "large.las", 10 * count);
  const Milliseconds described = time_once([&] { summarize(*open_points(folder / "large.las")); });
  return {{fmt::format("first picture of a LAS file of {}", format_bytes(size)), "ms",
           large.first_picture.count(), "a tenth the size", small.first_picture.count()},
          {"loading all of it", "ms", large.loading.count(), "a tenth the size", small.loading.count()},
          {"that rate, with sorting and drawing", "GB/s", gigabytes_per_second(size, large.loading), "cat",
           gigabytes_per_second(size, plain)},
          {"reading alone, as --describe does", "GB/s", gigabytes_per_second(size, described), "cat",
           gigabytes_per_second(size, plain)}};
}

std::vector<Result> run_points(const Settings& settings) {
  const std::size_t few = settings.quick ? 1 << 16 : 64 << 20;
  const std::size_t many = settings.quick ? 400'000 : 1'000'000'000;
  std::vector<Result> results = {random_points(settings, few), landscape_points(settings, few)};
  const Milliseconds gl_time(results.back().baseline_value * static_cast<double>(many) /
                             static_cast<double>(few));
  std::ranges::move(many_points(settings, many, gl_time), std::back_inserter(results));
  std::ranges::move(opening_las(settings, settings.quick ? 20'000 : 10'000'000), std::back_inserter(results));
  return results;
}

const Registration points_registration({"points", run_points});

}  // namespace
}  // namespace tandem::bench
