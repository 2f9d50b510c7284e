// Measures the Volume view on raw files. It is compared with a plain ray caster when the whole volume fits,
// and streams when only an eighth does.

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <glm/matrix.hpp>
#include <tandem/io/detail/voxel_box.hpp>

#include "util/internals.hpp"
#include "viewer_rig.hpp"
#include "views/volumes/scan_store.hpp"

namespace tandem::bench {
namespace {

constexpr float specimen_density = 150.0f;
constexpr Camera at_specimen{.up = UpAxis::z, .fill = 1.25f};

// This shows the bone, and hides the flesh and the air.
TransferFunction specimen_transfer() {
  return TransferFunction::parse("14000:#9a2a28:0,22000:#d9603c:0.22,32000:#f2bc80:0.8,42000:#fff8ec:1");
}

Program specimen_program(Device& device, int lit_together = 1) {
  return device.program("specimen.cl", {.defines = {{"LIT_TOGETHER", std::to_string(lit_together)}},
                                        .embedded = kernel_files()});
}

std::filesystem::path write_specimen(const Settings& settings, const test::Scratch& folder, glm::ivec3 size) {
  std::filesystem::path path = folder / fmt::format("specimen_{}x{}x{}_uint16.raw", size.x, size.y, size.z);
  Device device({.device = settings.device});
  const Kernel make = specimen_program(device)["make_specimen"];
  constexpr int slices = 4;
  const auto slab = device.buffer<std::uint16_t>("slab", voxel_count({size.x, size.y, slices}));
  std::ofstream file(path, std::ios::binary);
  for (int z = 0; z < size.z; z += slices) {
    make.run(Range(size.x, size.y, slices).in_groups_of(16, 4), overwrite(slab), glm::ivec4(size, 0), z);
    const Readback<std::uint16_t> voxels = slab.read_async();
    file.write(reinterpret_cast<const char*>(voxels.get().data()),
               static_cast<std::streamsize>(slab.bytes()));
  }
  require(file.flush().good(), "the temporary folder has room for the volume");
  return path;
}

// The pyramid is built anew each time, beside the file.
Scan open_specimen(const std::filesystem::path& path) {
  return Scan(VolumeFile(path), {.cache_directory = path.parent_path(), .cache_limit = 0});
}

ViewerRig::Body view_of(const Scan& scan) {
  return [scan, transfer = specimen_transfer()](Frame& frame) {
    frame.draw(Volume{.data = scan, .transfer = transfer, .density = specimen_density});
  };
}

struct PlainRays {
  Milliseconds time;
  Picture picture;
};

// The timed frames hand the pixels to GL but draw no view, because a Field would cost more than a Volume's
// compositing.
PlainRays cast_plainly(const Settings& settings, const Scan& scan, Camera camera, Repeats repeats,
                       int lit_together) {
  ViewerRig rig(settings);
  App& app = rig.app();
  const glm::ivec3 size = engine::Internals::store(scan).pyramid().size(0);
  const glm::vec<3, std::size_t> extent = size;
  const auto volume = app.image<std::uint16_t>(
      "volume", {extent.x, extent.y, extent.z}, [&](std::span<std::uint16_t> voxels) {
        engine::Internals::store(scan).pyramid().read(0, {{}, size}, std::as_writable_bytes(voxels));
      });
  const TransferFunction transfer = specimen_transfer();
  const ValueRange range = transfer.range();
  const auto table = app.buffer<glm::vec4>("table", 2048, [&](std::span<glm::vec4> entries) {
    for (int i = 0; i < 2048; ++i)
      entries[i] = transfer.at(static_cast<float>(std::lerp(range.min, range.max, i / 2047.0))).linear();
  });
  const glm::vec2 to_table =
      glm::vec2(65535, -range.min) * 2047.0f / static_cast<float>(range.max - range.min) + glm::vec2(0, 0.5f);
  const auto pixels =
      app.shared_buffer<std::uint32_t>("pixels", static_cast<std::size_t>(rig.size().x) * rig.size().y);
  const Kernel cast = specimen_program(app.device(), lit_together)["plain_rays"];
  const glm::vec2 middle = glm::vec2(rig.size()) / 2.0f;
  app.camera() = {
      .mode = CameraMode::flat, .target = {middle, 0}, .distance = middle.y, .field_of_view = 90.0f};

  const auto cast_rays = [&] {
    const Projection projection(camera, rig.size());
    const glm::mat4 axes = glm::inverse(projection.view);
    cast.run(Range(rig.size().x, rig.size().y).padded_to_groups_of(8, 8), volume,
             glm::mat4(axes[3] + 0.5f, axes[0], axes[1], axes[2]), 1 / projection.projection[1][1],
             rig.size(), to_table, table, specimen_density * 0.5f / static_cast<float>(size.x),
             overwrite(pixels.untyped()));
  };
  const Milliseconds time = median_time(repeats, [&] {
    camera.yaw += 360.0f / static_cast<float>(repeats.measured);
    rig.draw([&](Frame&) {
      cast_rays();
      app.bridge().gl().read(pixels);
    });
  });
  return {time, rig.last_picture([&](Frame& frame) {
            frame.draw(Field{.colors = pixels, .size = rig.size(), .interpolate = false});
          })};
}

// Returns the total difference between the pictures, as a fraction of the brightness of `reference`.
double difference_between(const Picture& picture, const Picture& reference) {
  double difference = 0;
  double brightness = 0;
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    for (const auto channel : {&Pixel::r, &Pixel::g, &Pixel::b}) {
      difference += std::abs(picture.pixels[i].*channel - reference.pixels[i].*channel);
      brightness += reference.pixels[i].*channel;
    }
  }
  return difference / brightness;
}

std::vector<Result> resident_volume(const Settings& settings, const std::filesystem::path& path) {
  const Scan scan = open_specimen(path);
  const Repeats repeats{.warm_up = settings.quick ? 1 : 8, .measured = settings.quick ? 3 : 45};
  std::optional<ViewerRig> rig(std::in_place, settings);
  rig->app().camera() = at_specimen;
  rig->settle(view_of(scan));
  const Camera start = rig->app().camera();
  // If a frame is drawn coarsely, its time includes the frames that make it exact.
  const Milliseconds time = median_time(repeats, [&] {
    rig->app().camera().yaw += 360.0f / static_cast<float>(repeats.measured);
    rig->settle(view_of(scan));
  });
  const Picture picture = rig->last_picture(view_of(scan));
  rig.reset();

  const PlainRays plain = cast_plainly(settings, scan, start, repeats, 1);
  const PlainRays paired = cast_plainly(settings, scan, start, repeats, 2);
  for (const PlainRays* rays : {&paired, &plain}) {
    const double difference = difference_between(picture, rays->picture);
    require(difference < 0.04, fmt::format("both casters draw the same picture, not one {} off", difference));
  }
  return {{fmt::format("volume of {}, all resident", format_bytes(std::filesystem::file_size(path))), "ms",
           time.count(), "plain ray caster", plain.time.count()},
          {"the same", "ms", time.count(), "that caster, lighting pairs of samples", paired.time.count()}};
}

Milliseconds time_to_build(const std::filesystem::path& path) {
  return time_once([&] { require(open_specimen(path).wait(3600), "the pyramid is built"); });
}

std::vector<Result> streamed_volume(const Settings& settings, const std::filesystem::path& path,
                                    const std::filesystem::path& small) {
  const Bytes size = std::filesystem::file_size(path);
  const Bytes budget = size / 8;
  const Milliseconds plain_read = time_to_read(path);
  std::optional<Scan> scan;
  std::optional<ViewerRig> rig;
  const Milliseconds first_picture = time_once([&] {
    scan = open_specimen(path);
    rig.emplace(settings, budget);
    rig->app().camera() = at_specimen;
    while (!engine::Internals::store(*scan).pyramid().preview()) rig->draw(view_of(*scan));
    rig->draw(view_of(*scan));
  });
  require(scan->wait(3600), "the pyramid is built");
  const Milliseconds building = time_to_build(path);

  // The camera orbits three times, each from a standstill. There is no warm-up, so the frames that restore a
  // level count too.
  const int frames = settings.quick ? 3 : 180;
  std::vector<Milliseconds> moving;
  std::vector<Milliseconds> resting;
  rig->draw(view_of(*scan));
  for (int turn = 0; turn < 3; ++turn) {
    std::ranges::copy(time_each({.warm_up = 0, .measured = frames},
                                [&] {
                                  rig->app().camera().yaw += 400.0f / static_cast<float>(frames);
                                  rig->draw(view_of(*scan));
                                }),
                      std::back_inserter(moving));
    resting.push_back(rig->settle(view_of(*scan)));
  }
  const MemoryStats memory = rig->app().device().stats();
  require(memory.peak <= budget && memory.evictions > 0, "the volume streams within its budget");
  const Picture picture = rig->last_picture(view_of(*scan));
  require(count_covered(picture.pixels) > picture.pixels.size() / 8, "the volume shows");

  const std::string name =
      fmt::format("volume of {} under a budget of {}", format_bytes(size), format_bytes(budget));
  return {
      {name + ", orbiting: median", "ms", percentile(moving, 0.5).count(), "60 frames a second", 1000.0 / 60},
      {"its 99th percentile", "ms", percentile(moving, 0.99).count(), "30 frames a second", 1000.0 / 30},
      {"from resting until exact, slowest of three", "ms", percentile(resting, 1).count(), "cat",
       plain_read.count()},
      {"first picture of that file", "ms", first_picture.count(), "cat", plain_read.count()},
      {"building its pyramid", "ms", building.count(), "a sixteenth the size", time_to_build(small).count()},
      {"that rate", "GB/s", gigabytes_per_second(size, building), "cat",
       gigabytes_per_second(size, plain_read)}};
}

std::vector<Result> run_volume(const Settings& settings) {
  const test::Scratch folder;
  // In a smaller specimen the struts are so thin that the picture depends on where the samples fall.
  const glm::ivec3 size = settings.quick ? glm::ivec3(160, 160, 80) : glm::ivec3(1024, 1024, 512);
  const std::filesystem::path small = write_specimen(settings, folder, size);
  std::vector<Result> results = resident_volume(settings, small);
  std::ranges::copy(
      streamed_volume(settings, write_specimen(settings, folder, size * glm::ivec3(2, 2, 4)), small),
      std::back_inserter(results));
  return results;
}

const Registration volume_registration({"volume", run_volume});

}  // namespace
}  // namespace tandem::bench
