// Images as instruments have them, handles, readouts that do not wait, and progressive renderers.

#include <CL/cl.h>
#include <fmt/format.h>

#include "app/session.hpp"
#include "util/internals.hpp"
#include "windows.hpp"

namespace tandem::test {

using InstrumentImages = Studio;

TEST_F(InstrumentImages, SixteenBitIntegersShowAndPickAsCountsAlsoInABorrowedImage) {
  shoot_frames([](App& app, Frame& frame) {
    const Image<std::int16_t> with_sign = app.image<std::int16_t>("signed", {2, 1});
    with_sign.fill(-100);
    const SharedTexture texture = app.shared_texture("shared", {{2, 1}, TexelFormat::r16ui});
    texture.write(std::as_bytes(std::span<const std::uint16_t>({{100, 65535}})));
    const cl_image_format format{CL_R, CL_UNSIGNED_INT16};
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, 2, 1};
    cl_mem own =
        clCreateImage(app.device().context(), CL_MEM_READ_WRITE, &format, &description, nullptr, nullptr);
    const Image<std::uint16_t> borrowed(app.device().borrow_image("own", own));
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"not a buffer"},
                           [&] { app.device().borrow_untyped("own", own); }));
    clReleaseMemObject(own);
    EXPECT_EQ(borrowed.untyped().layout(), texture.layout());
    borrowed.fill(40'000);

    frame.draw(Field{.values = with_sign});
    frame.draw(Field{.values = texture, .origin = {0, 1, 0}});
    frame.draw(Field{.values = borrowed, .origin = {0, 2, 0}});
    EXPECT_EQ(frame.pick({105, 45}).value().value, -100);
    EXPECT_EQ(frame.pick({105, 35}).value().value, 100);
    EXPECT_EQ(frame.readout({115, 35}).value().value, 65535);
    EXPECT_EQ(frame.pick({105, 25}).value().value, 40'000);
    EXPECT_EQ(frame.statistics("texture", {texture}).value().mean, 32817.5);
  });
}

TEST_F(InstrumentImages, RowsRunDownwardWithOneCellToAPixel) {
  constexpr int width = 37;
  constexpr int height = 21;
  std::vector<std::uint32_t> colors(width * height);
  for (std::uint32_t i = 0; i < colors.size(); ++i)
    colors[i] = 0xFF000000U | (i % 2 * 255) << 16 | (i / width * 12) << 8 | (10 + i % width * 6);
  glm::dvec3 corner;
  const Picture picture = shoot([&](App& app) {
    app.camera() = {.target = {10.3, 7.8, 0}, .shift = {0.113f, -0.071f}, .y_down = true};
    for (Frame& frame : app.frames()) {
      frame.camera().set_pixel_size(1, frame.size());
      frame.draw(Field{.colors = managed(app, colors), .size = {width, height}});
      corner = frame.position_at({0, 0});
    }
  });
  EXPECT_NEAR(corner.x, -101, 1e-3);
  EXPECT_NEAR(corner.y, -49, 1e-3);
  for (int i = 0; i < width * height; ++i) {
    const auto wanted = std::bit_cast<Pixel>(colors[i]);
    ASSERT_THAT(picture.at(101 + i % width, 49 + i / width),
                Shows(Color::hex(wanted.r << 16 | wanted.g << 8 | wanted.b)))
        << i;
  }
}

TEST_F(InstrumentImages, TheNumbersOfRowsRiseDownward) {
  options.size = {200, 200};
  const auto heights_of_the_tick = [&](bool y_down) {
    const Picture picture = shoot([&](App& app) {
      app.camera() = {.mode = CameraMode::flat,
                      .target = {5, 5, 0},
                      .distance = 10,
                      .field_of_view = 90,
                      .y_down = y_down};
      for (Frame& frame : app.frames())
        frame.draw(Axes{.bounds = Bounds{.max = {10, 10, 0}},
                        .x = "",
                        .y = "",
                        .x_ticks = {.count = 0},
                        .y_ticks = {.values = {2}}});
    });
    return std::pair(count_lit(picture, {20, 60}, {25, 20}) != 0,
                     count_lit(picture, {20, 120}, {25, 20}) != 0);
  };
  EXPECT_EQ(heights_of_the_tick(true), std::pair(true, false));
  EXPECT_EQ(heights_of_the_tick(false), std::pair(false, true));
}

using Films = Studio;

TEST_F(Films, SumPassesUntilTheCameraOrAKernelChangesAndAreSavedAsFloats) {
  options.frames = 9;
  const auto source = scratch.write("trace.cl", R"(
    kernel void trace(global float4* sums, float16 to_world, uint pass) {
      const float2 at = (float2)(get_global_id(0), get_global_id(1)) + 0.5f;
      const float4 point = to_world.s0123 * at.x + to_world.s4567 * at.y + to_world.scdef;
      if (point.y / point.w > 0) sums[get_global_id(1) * get_global_size(0) + get_global_id(0)] += (float4)(pass, 0, 0.25f, 1);
    })");
  std::vector<std::uint32_t> passes;
  std::vector<glm::vec3> saved(200 * 100);
  const Picture picture = shoot([&](App& app) {
    app.camera() = head_on(CameraMode::orbit);
    const Program program = app.program(source);
    Film film(app.bridge(), "light");
    for (Frame& frame : app.frames()) {
      if (frame.index() == 3) program.rebuild();
      if (frame.index() == 5) frame.camera().distance = 6;
      const bool has_restarted = film.follow(frame, {program});
      EXPECT_EQ(has_restarted, film.passes() == 0);
      passes.push_back(film.passes());
      program["trace"].run(film.pixels(), film.sums(), film.pixel_to_world(), film.passes());
      frame.draw(
          Exposure{.light = film.sums(), .size = film.size(), .stops = 1, .tone_map = ToneMap::reinhard});
    }
    film.save(scratch / "light.npy");
    read_npy(scratch / "light.npy", std::span(saved));
  });
  EXPECT_THAT(passes, testing::ElementsAre(0, 1, 2, 0, 1, 0, 1, 2, 3));
  EXPECT_EQ(saved[49 * 200], glm::vec3(1.5f, 0, 0.25f));
  EXPECT_EQ(saved[50 * 200], glm::vec3(0));
  // Twice that light is mapped to 3/4 and 1/3.
  EXPECT_THAT(picture.at(0, 49), Shows(Color::hex(0xE1009C)));
  EXPECT_THAT(picture.at(199, 50), Shows(black));
  const nlohmann::json rows = report()["buffers"];
  EXPECT_GT(rows.size(), 2U);
  for (const nlohmann::json& row : rows)
    EXPECT_THAT(row["name"].get<std::string>(), testing::Not(testing::HasSubstr("multisampled")));
}

TEST_F(Films, RestartWhenTheUserChangesAParameterOfTheLight) {
  options.frames = 7;
  App app(options);
  app.slider("roughness", 0.5f, 0.0f, 1.0f);
  app.slider("stops", 0.0f, 0.0f, 1.0f, {.restarts_films = false});
  engine::Parameters& parameters = engine::Internals::session(app).controls().parameters;
  Film film(app.bridge(), "light");
  std::vector<std::uint32_t> passes;
  for (Frame& frame : app.frames()) {
    frame.text("a frame");
    if (frame.index() == 1) parameters.restore({"stops", "1"}, {});
    if (frame.index() == 2 || frame.index() == 4) parameters.restore({"roughness", "1"}, {});
    if (frame.index() == 4) continue;
    film.follow(frame);
    passes.push_back(film.passes());
  }
  EXPECT_THAT(passes, testing::ElementsAre(0, 1, 0, 1, 0, 1));
}

TEST_F(Films, ATextureIsShownBehindOtherViews) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    Film film(app.bridge(), "light");
    film.follow(frame);
    EXPECT_EQ(film.texture().extent(), (Extent{200, 100}));
    film.texture().write(
        std::as_bytes(std::span<const glm::vec4>(std::vector(200 * 100, glm::vec4(0, 0, 9, 1)))));
    frame.draw(Mesh{.positions = shared(app, rectangle({-1, -1}, {1, 1})), .color = red});
    frame.draw(Exposure{.light = film.texture(), .tone_map = ToneMap::clip});
  });
  EXPECT_THAT(picture.at(100, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(20, 20), Shows(blue));
}

/// Keeps the kernels that are queued from now on from starting, until it is destroyed. A call that waited for
/// one would never return.
class StalledQueue {
 public:
  explicit StalledQueue(Device& device) : gate_(clCreateUserEvent(device.context(), nullptr)) {
    clEnqueueBarrierWithWaitList(device.queue(), 1, &gate_, nullptr);
  }
  ~StalledQueue() {
    clSetUserEventStatus(gate_, CL_COMPLETE);
    clReleaseEvent(gate_);
  }
  StalledQueue(const StalledQueue&) = delete;
  StalledQueue& operator=(const StalledQueue&) = delete;

 private:
  cl_event gate_;
};

TEST_F(Windows, DraggedHandlesAreMeasuredAndNothingWaitsForKernels) {
  options.screenshot.clear();
  App app(options);
  // Each cell holds its column, and is ten pixels wide.
  std::vector<std::uint16_t> columns(20 * 20);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = i % 20;
  const CellArray image{managed(app, columns), {20, 20}};
  const auto unrelated = shared<float>(app, std::vector(10, 0.0f));
  const auto counter = app.buffer<int>("counter", 1);
  const Kernel slow =
      app.device().program_from_text({"slow.cl", "kernel void slow(global int* n) { ++*n; }"})["slow"];
  slow.run(1, counter);
  RectangleHandle region({2, 2}, {6, 5}, {.limits = Bounds{.max = {20, 20, 0}}, .step = 1});
  LineHandle line({0.5, 15.5}, {3.5, 15.5}, {.step = 1});
  Samples counts;
  Samples profile;
  std::optional<Statistics> statistics;
  std::optional<Pick> under;
  float written = 0;
  glm::dvec2 origin;
  each_frame = [&](Frame& frame) {
    if (frame.index() == 0) frame.camera() = {.target = {10, 10, 0}, .y_down = true};
    frame.camera().set_pixel_size(0.1, frame.size());
    origin = -10.0 * glm::dvec2(frame.position_at({0, 0}));
    frame.draw(Field{.values = image.values, .size = image.size});
    std::optional<StalledQueue> stalled;
    if (frame.index() > 2) stalled.emplace(app.device());
    slow.run(1, counter);
    unrelated.write(std::vector(10, ++written));
    line.update(frame);
    region.update(frame);
    frame.describe_plot({.name = "counts", .area = Area{0, 0.85f, 0.5f, 0.15f}});
    frame.describe_plot({.name = "profile", .area = Area{0.5f, 0.85f, 0.5f, 0.15f}});
    counts = frame.plot("counts", "", ValueCounts{.cells = image, .region = region.bounds()});
    profile = frame.plot("profile", "", Profile{image, line.from, line.to});
    statistics = frame.statistics("region", image, region.bounds());
    under = frame.readout();
  };
  start(app);
  act(app, {"key h"});
  const auto move_to = [&](double x, double y) {
    return fmt::format("mousemove {:.0f} {:.0f}", origin.x + 10 * x, origin.y + 10 * y);
  };
  const auto drag = [&](glm::dvec2 from, glm::dvec2 to) {
    act(app, {move_to(from.x, from.y), "mousedown 1", move_to(to.x, to.y), "mouseup 1"});
  };
  const glm::dvec3 target = app.camera().target;

  drag({4, 3.5}, {11.2, 6.5});
  EXPECT_EQ(region.bounds(), (Bounds{{9, 5, 0}, {13, 8, 0}}));
  EXPECT_TRUE(turn_until(app, [&] { return counts.x == std::vector<double>{9, 10, 11, 12}; }));
  EXPECT_THAT(counts.y, testing::ElementsAre(3, 3, 3, 3));
  EXPECT_TRUE(turn_until(app, [&] { return under && under->value == 11; }));

  drag({13, 8}, {22, 12});
  EXPECT_EQ(region.bounds(), (Bounds{{9, 5, 0}, {20, 12, 0}}));
  EXPECT_TRUE(turn_until(app, [&] { return statistics.value().count == 77; }));
  EXPECT_EQ(counts.y, std::vector(11, 7.0));
  EXPECT_DOUBLE_EQ(statistics.value().mean, 14);

  drag({3.5, 15.5}, {5.5, 15.5});
  drag({3, 15.5}, {5, 14.5});
  EXPECT_TRUE(turn_until(app, [&] { return profile.y == std::vector<double>{2, 3, 4, 5, 6, 7}; }));
  EXPECT_EQ(line.from, glm::dvec2(2.5, 14.5));
  EXPECT_LT(glm::distance(app.camera().target, target), 1e-6) << "a handle's drag must not pan";
  EXPECT_EQ(unrelated.read(), std::vector(10, written));
}

}  // namespace tandem::test
