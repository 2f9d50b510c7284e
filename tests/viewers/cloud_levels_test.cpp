// Clouds that exceed the budget, are still loading, or are shown in part.

#include <cmath>
#include <condition_variable>
#include <mutex>
#include <support/studio.hpp>
#include <support/test_driver.hpp>

#include "app/session.hpp"
#include "util/internals.hpp"

namespace tandem::test {
namespace {

// Rolling ground of 16 by 16 around (0, 0), which comes in 8 by 8 tiles. Its left half is red and of class 2,
// and the rest green and of class 6.
class TiledGround : public PointSource {
 public:
  explicit TiledGround(std::uint64_t count, double relief = 0.7)
      : PointSource({.name = "ground",
                     .length = count,
                     .piece_length = count / 64,
                     .has_color = true,
                     .has_classification = true,
                     .full_color = 255,
                     .z_is_up = true}),
        relief_(relief) {}

 protected:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    for (std::uint64_t index = begin; index < end; ++index) {
      const auto turn = static_cast<std::uint32_t>(index);
      const std::uint64_t tile = index / info().piece_length;
      const glm::dvec2 at = 2.0 * (glm::dvec2(turn * 0xC13FA9A9U, turn * 0x91E10DA5U) * 0x1p-32 +
                                   glm::dvec2(tile % 8, tile / 8)) -
                            8.0;
      points.push_back({.position = {at, relief_ * std::sin(at.x) * std::cos(at.y)},
                        .color = {at.x < 0 ? 255 : 0, at.x < 0 ? 0 : 255, relief_ > 0 ? turn % 200 : 0},
                        .classification = static_cast<std::uint8_t>(at.x < 0 ? 2 : 6)});
    }
  }

 private:
  double relief_;
};

// Its pieces wait until the test lets them through, as on a slow disk.
class StalledGround final : public TiledGround {
 public:
  using TiledGround::TiledGround;

  std::vector<PointRange> preview(std::uint64_t count) const override { return spread_ranges(count); }
  void release() {
    const std::scoped_lock lock(mutex_);
    is_released_ = true;
    released_.notify_all();
  }

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    std::unique_lock lock(mutex_);
    released_.wait_for(lock, std::chrono::minutes(1),
                       [&] { return is_released_ || end - begin < info().piece_length; });
    lock.unlock();
    TiledGround::append(begin, end, points);
  }

  mutable std::mutex mutex_;
  mutable std::condition_variable released_;
  bool is_released_ = false;
};

}  // namespace

class CloudDetail : public Studio {
 protected:
  CloudDetail() {
    options.frames = 100'000;
    options.screenshot.clear();
  }

  static Camera flight(int step) {
    const auto moment = static_cast<float>(step);
    return {.mode = CameraMode::orbit,
            .up = UpAxis::z,
            .target = {0.4 * step - 2, 0.3 * step - 1, 0},
            .distance = 28.0f - 2.6f * moment,
            .yaw = 35.0f * moment,
            .pitch = 50.0f - 3.5f * moment};
  }

  // Draws a frame as a window would, and returns whether it was final.
  static bool draw(App& app, Frame*& frame, const Cloud& view, const Camera& camera) {
    frame->camera() = camera;
    frame->draw(view);
    frame = app.next_frame();
    return frame->was_refined();
  }

  static Picture shown(App& app) {
    return engine::Internals::session(app).graphics().get().renderer.read_picture();
  }

  static double share_covered(const Picture& draft, const Picture& full) {
    int both = 0;
    for (std::size_t i = 0; i < full.pixels.size(); ++i)
      both += full.pixels[i] != Pixel{} && draft.pixels[i] != Pixel{} ? 1 : 0;
    return static_cast<double>(both) / count_lit(full, {0, 0}, {200, 100});
  }

  static std::vector<BufferInfo> buffers_named(App& app, std::string_view start) {
    std::vector<BufferInfo> found = app.device().buffers();
    std::erase_if(found, [&](const BufferInfo& buffer) { return !buffer.name.starts_with(start); });
    return found;
  }
};

TEST_F(CloudDetail, UnderAnEighthOfItsSizeACloudMovesWithoutHolesAndRestsExactly) {
  constexpr std::uint64_t count = 512'000;
  constexpr int steps = 10;
  const auto source = std::make_shared<TiledGround>(count);
  const auto view_at = [](const PointCloud& cloud, int step) {
    return Cloud{.points = cloud, .point_size = step % 3 == 2 ? 0.0f : 1.0f};
  };
  TestDriver driver;
  std::vector<Picture> full;
  Bytes overhead = 0;
  {
    App app(options);
    Frame* frame = app.next_frame();
    const PointCloud cloud(source);
    while (!draw(app, frame, view_at(cloud, 0), flight(-1))) continue;
    for (int step = 0; step < steps; ++step) {
      EXPECT_TRUE(draw(app, frame, view_at(cloud, step), flight(step)))
          << "a cloud that fits is always exact";
      full.push_back(shown(app));
      ASSERT_GT(count_lit(full.back(), {0, 0}, {200, 100}), 3000);
    }
    EXPECT_THAT(buffers_named(app, "coarse"), testing::IsEmpty());
    overhead = app.device().stats().render + app.device().stats().shared + 8 * 200 * 100;
  }

  const Bytes budget = overhead + count * 12 / 8;
  options.bridge.device.memory.budget = budget;
  options.bridge.device.memory.host_budget = 64 * mib;
  for (const char* hidden : {"", "cl_khr_int64_extended_atomics"}) {
    SCOPED_TRACE(hidden);
    driver.behaviour().hidden_extensions = hidden;
    App app(options);
    Frame* frame = app.next_frame();
    const PointCloud cloud(source);
    while (!draw(app, frame, view_at(cloud, 0), flight(-1))) continue;
    const std::vector<BufferInfo> chunks = buffers_named(app, "points[");
    const std::size_t passes = app.device().info().has_extension("cl_khr_int64_extended_atomics") ? 1 : 2;
    for (int step = 0; step < steps; ++step) {
      const Bytes uploaded = app.device().stats().uploaded;
      EXPECT_FALSE(draw(app, frame, view_at(cloud, step), flight(step))) << step;
      EXPECT_LE(app.device().stats().uploaded - uploaded, chunks.front().bytes) << step;
      const Picture draft = shown(app);
      EXPECT_GE(share_covered(draft, full[step]), 0.98) << step;
      EXPECT_GE(share_covered(full[step], draft), step % 3 == 2 ? 0.5 : 0.85)
          << "a draft is hardly larger, at step " << step;
      if (step % 4 != 1) continue;

      // However slow the machine is, a frame draws at least one chunk in one of the passes.
      std::size_t frames = 1;
      for (; !draw(app, frame, view_at(cloud, step), flight(step)); ++frames)
        ASSERT_LT(frames, 2 * chunks.size());
      EXPECT_TRUE(same_pixels(shown(app), full[step])) << step;
      EXPECT_LE(app.device().stats().uploaded - uploaded,
                passes * (chunks.size() + 1) * chunks.front().bytes);
      const std::uint64_t launches = app.device().stats().launches;
      EXPECT_TRUE(draw(app, frame, view_at(cloud, step), flight(step)));
      EXPECT_EQ(app.device().stats().launches, launches) << "at rest, a frame draws no points";
    }
    frame->camera() = flight(0);
    frame->draw(view_at(cloud, 0));
    EXPECT_TRUE(same_pixels(frame->picture(), full[0])) << "a picture that is saved is never a draft";
    EXPECT_LE(app.device().stats().peak, budget);
  }
}

TEST_F(CloudDetail, TwoCloudsShareABudgetThatChanges) {
  constexpr std::uint64_t count = 256'000;
  options.bridge.device.memory.host_budget = 64 * mib;
  App app(options);
  Frame* frame = app.next_frame();
  const PointCloud hills(std::make_shared<TiledGround>(count));
  const PointCloud plain(std::make_shared<TiledGround>(count, 0.1));
  const auto draw_both = [&](int step) {
    frame->draw(Cloud{.points = hills});
    return draw(app, frame, {.points = plain}, flight(step));
  };
  while (!draw_both(0)) continue;
  const Picture full = shown(app);
  const MemoryStats ample = app.device().stats();
  const Bytes chunk = buffers_named(app, "points[").front().bytes;
  for (const Bytes part : {2, 4}) {
    app.device().set_budget(ample.render + ample.shared + ample.compute / part);
    while (!draw_both(1)) continue;
    draw_both(2);
    const Bytes uploaded = app.device().stats().uploaded;
    EXPECT_FALSE(draw_both(0));
    EXPECT_LE(app.device().stats().uploaded - uploaded, 2 * chunk) << part;
    EXPECT_GE(share_covered(shown(app), full), 0.98);
    while (!draw_both(0)) continue;
    EXPECT_TRUE(same_pixels(shown(app), full));
  }
  app.device().set_budget(ample.budget);
  EXPECT_TRUE(draw_both(1));
  EXPECT_THAT(buffers_named(app, "coarse"), testing::IsEmpty());
}

TEST_F(CloudDetail, APreviewCoversTheWholeExtentBeforeAnyPieceHasLoaded) {
  const auto source = std::make_shared<StalledGround>(64'000);
  const Cloud view{.points = PointCloud(source)};
  App app(options);
  Frame* frame = app.next_frame();
  Picture preview;
  // Frames change until the last of the preview has arrived. The corner shows the progress.
  for (int unchanged = 0; unchanged < 8;) {
    EXPECT_FALSE(draw(app, frame, view, flight(0)));
    const Picture next = shown(app);
    unchanged = next.pixels == preview.pixels ? unchanged + 1 : 0;
    preview = next;
  }
  EXPECT_EQ(view.points.size(), 0);
  source->release();
  while (!draw(app, frame, view, flight(0))) continue;
  const Picture full = shown(app);
  EXPECT_GE(share_covered(preview, full), 0.97);
  EXPECT_THAT(buffers_named(app, "preview"), testing::IsEmpty());
  frame->draw(Cloud{.points = PointCloud(std::make_shared<TiledGround>(64'000))});
  EXPECT_TRUE(same_pixels(frame->picture(), full)) << "the preview leaves no trace";
}

// Seen head on, the flat ground fills the picture from x = 20 to 180, at ten pixels a unit.
TEST_F(CloudDetail, AFilterChoosesWhatIsDrawnAndPickedAndOpacityWhatShowsThrough) {
  constexpr double far = std::numeric_limits<double>::infinity();
  App app(options);
  Frame* frame = app.next_frame();
  fail_on_gl_debug_output();
  app.camera() = head_on(CameraMode::flat);
  Cloud view{.points = PointCloud(std::make_shared<TiledGround>(256'000, 0)), .point_size = 0, .eye_dome = 0};
  std::optional<Pick> pick;
  const auto picture = [&] {
    frame->draw(view);
    const Picture result = frame->picture();
    pick = frame->pick({60, 50});
    frame = app.next_frame();
    return result;
  };
  EXPECT_EQ(count_lit(picture(), {0, 0}, {200, 100}), 160 * 100);
  EXPECT_TRUE(pick);

  view.filter.hidden_classes[2] = true;
  EXPECT_EQ(count_lit(picture(), {0, 0}, {100, 100}), 0);
  EXPECT_FALSE(pick);
  EXPECT_EQ(view.points.nearest({-4, 0, 0}, view.filter).value().classification, 6);

  view.filter = {.box = PointBounds{{-2.95, -0.95, 0}, {4.95, 1.95, far}}};
  const Picture boxed = picture();
  EXPECT_EQ(count_lit(boxed, {0, 0}, {200, 100}), count_lit(boxed, {70, 30}, {80, 30}));
  EXPECT_GT(count_lit(boxed, {70, 30}, {80, 30}), 80 * 30 - 5);
  view.filter.slab = {.normal = {2, 2, 0}, .from = 0, .to = 4};
  const Picture sliced = picture();
  EXPECT_THAT(sliced.at(110, 50), Shows(green));
  EXPECT_THAT(sliced.at(95, 35), Shows(red));
  for (const glm::ivec2 pixel : {glm::ivec2(97, 50), {123, 50}, {85, 25}})
    EXPECT_THAT(sliced.at(pixel.x, pixel.y), Shows(black));

  view.filter = {};
  view.opacity = 0.5f;
  frame->draw(Mesh{.positions = shared(app, rectangle({-9, 1}, {9, 4}, -1)), .color = blue},
              {.pickable = false});
  frame->draw(Mesh{.positions = shared(app, rectangle({-9, -4}, {9, -1}, 1)), .color = blue},
              {.pickable = false});
  const Picture translucent = picture();
  EXPECT_THAT(translucent.at(60, 50), Shows(Color::hex(0xBC0000)));
  EXPECT_GT(translucent.at(60, 25).b, 80);
  EXPECT_GE(translucent.at(60, 25).r, 0xBB);
  EXPECT_THAT(translucent.at(60, 75), ShowsLit(blue));

  view.opacity = NAN;
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"opacity"}, picture));
  view = {.points = view.points, .filter = {.slab = PointSlab{.normal = {}}}};
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"filter", "normal"}, picture));
}

}  // namespace tandem::test
