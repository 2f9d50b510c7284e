#include <glad/gl.h>
#include <imgui.h>

#include <algorithm>

#include <support/studio.hpp>

#include "scene/view.hpp"
#include "util/internals.hpp"

namespace tandem::test {

using Frames = Studio;

/// A view whose "kernels" cover the viewport at one depth, in a colour that is right only on the third try.
struct Sheet {
  float z = 0.0f;
  int* tries = nullptr;
};

class SheetView : public View {
 public:
  explicit SheetView(Sheet view) : view_(view) {}

  void add_items(const ViewContext& context, Items& items) override {
    items.kernel_drawn.push_back({[this, &context] { return draw(context); }});
  }

 private:
  Layer draw(const ViewContext& context) const {
    const bool is_refined = ++*view_.tries >= 3;
    context.unrefined = !is_refined;
    const float depth = context.projection.project({0, 0, view_.z})->z;
    const auto target = context.layer_buffer<std::uint64_t>("sheet");
    target.fill(std::uint64_t{std::bit_cast<std::uint32_t>(depth)} << 32 |
                (is_refined ? green : blue).packed());
    return Layer{.color = target};
  }

  Sheet view_;
};

std::shared_ptr<View> make_view(const Sheet& view) { return std::make_shared<SheetView>(view); }

TEST_F(Frames, AScreenshotIsRefinedWithoutRunningTheLoopAgain) {
  int tries = 0;
  int turns = 0;
  const Picture picture = shoot_frames(
      [&](App& app, Frame& frame) {
        ++turns;
        frame.draw(make_view(Sheet{.z = 0.0f, .tries = &tries}));
        frame.draw(Mesh{.positions = shared(app, rectangle({-4, -1}, {-2, 1}, 0.01f)), .color = red});
        frame.draw(Mesh{.positions = shared(app, rectangle({2, -1}, {4, 1}, -0.01f)), .color = red});
      },
      CameraMode::orbit);
  EXPECT_EQ(turns, 1);
  EXPECT_EQ(tries, 3);
  EXPECT_THAT(picture.at(70, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(130, 50), Shows(green));
}

TEST_F(Frames, AFrameThatWasStillLoadingNeverBecomesTheScreenshot) {
  options.frames = 5;
  int tries = 0;
  App app(options);
  for (Frame& frame : app.frames()) {
    if (frame.index() == 1) break;
    frame.draw(make_view(Sheet{.tries = &tries}));
  }
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"shot.png", "still loading"}, [&] { app.close(); }));
  EXPECT_FALSE(std::filesystem::exists(options.screenshot));
}

TEST_F(Frames, TimeAdvancesByAFixedStepAndEachFrameCostsOneHandOver) {
  options.frames = 4;
  options.fps = 8;
  std::vector<double> times;
  shoot([&](App& app) {
    const auto points = app.shared_buffer<glm::vec4>("points", 4);
    const auto ends = app.shared_buffer<glm::vec4>("ends", 4);
    const Program program = app.program(scratch.write(
        "k.cl", "kernel void k(global float4* p) { p[get_global_id(0)].x += get_global_id(0); }"));
    for (Frame& frame : app.frames()) {
      EXPECT_EQ(frame.dt(), 0.125f);
      times.push_back(frame.time());
      program["k"].run(4, points);
      frame.draw(Points{.positions = points, .color = ColorBy{points}});
      program["k"].run(4, ends);
      frame.draw(Lines{.positions = ends});
      frame.draw(Axes{});
    }
  });
  EXPECT_THAT(times, testing::ElementsAre(0.125, 0.25, 0.375, 0.5));
  EXPECT_EQ(report()["frames"], 4);
  EXPECT_EQ(report()["transport"]["hand_overs"], 4);
}

TEST_F(Frames, LeavingTheLoopEarlyStillWritesThatFrame) {
  options.frames = 100;
  const Picture picture = shoot([](App& app) {
    const auto cell = app.shared_buffer<std::uint32_t>("cell", 1);
    for (Frame& frame : app.frames()) {
      cell.fill((frame.index() == 2 ? green : red).packed());
      frame.draw(Field{.colors = cell, .size = {1, 1}});
      if (frame.index() == 2) break;
    }
    cell.fill(blue.packed());
  });
  EXPECT_THAT(picture.at(100, 50), Shows(green));
  EXPECT_EQ(report()["frames"], 3);
}

TEST_F(Frames, TheCameraFramesFlatDataFlatAndSolidDataInPerspective) {
  Camera camera;
  const auto framed = [&](float depth) {
    return shoot([&](App& app) {
      const auto corners = shared<glm::vec3>(app, {{1000, 50, 0}, {1040, 70, depth}});
      for (Frame& frame : app.frames()) frame.draw(Points{.positions = corners, .color = red});
      camera = app.camera();
    });
  };
  const Picture flat = framed(0.0f);
  EXPECT_EQ(camera.mode, CameraMode::flat);
  EXPECT_EQ(camera.target, glm::dvec3(1020, 60, 0));
  EXPECT_THAT(flat.at(17, 91), ShowsLit(red));
  EXPECT_THAT(flat.at(182, 8), ShowsLit(red));

  const Picture solid = framed(10.0f);
  EXPECT_EQ(camera.mode, CameraMode::orbit);
  EXPECT_GT(count_lit(solid, {1, 1}, {99, 98}), 25);
  EXPECT_GT(count_lit(solid, {100, 1}, {99, 98}), 25);
}

TEST_F(Frames, ViewportsHaveTheirOwnViewsAndCameras) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto square = shared(app, rectangle({-20, -1}, {0, 1}));
    frame.draw(Mesh{.positions = square, .color = red});
    Viewport inset = frame.viewport({.name = "inset", .area = {0.25f, 0.0f, 0.5f, 0.5f}});
    inset.camera() = head_on(CameraMode::flat);
    inset.draw(Mesh{.positions = square, .color = green});
    EXPECT_EQ(inset.size(), glm::ivec2(100, 50));
    EXPECT_TRUE(
        fails_with(ErrorCode::invalid_argument, {"'inset'"}, [&] { frame.viewport({.name = "inset"}); }));
  });
  EXPECT_THAT(picture.at(40, 45), ShowsLit(red));
  EXPECT_THAT(picture.at(60, 55), ShowsLit(red));
  EXPECT_THAT(picture.at(60, 45), Shows(black)) << "the inset covers what is behind it";
  EXPECT_THAT(picture.at(60, 25), ShowsLit(green));
  EXPECT_THAT(picture.at(40, 25), Shows(black)) << "and keeps to its area";
}

TEST_F(Frames, PickingFindsTheNearestPointTriangleOrCell) {
  shoot_frames(
      [](App& app, Frame& frame) {
        frame.draw(Field{.values = managed<float>(app, {5, 6, 7, 8}),
                         .size = {2, 2},
                         .origin = {-4, -4, 0},
                         .x_step = {4, 0, 0},
                         .y_step = {0, 4, 0}});
        frame.draw(
            Points{.positions = shared<glm::vec3>(app, {{0, 0, 0.5f}, {0, 0, 1}, {0, 0, 9}, {-2, 2, -2}}),
                   .radius = 0.2f,
                   .color = ColorBy{managed<float>(app, {1, 2, 3, 4})}});
        frame.draw(Mesh{.positions = shared(app, rectangle({6, -1}, {8, 1}))});

        const Pick point = frame.pick({100, 50}).value();
        EXPECT_EQ(point.view, 1U);
        EXPECT_EQ(point.index, 1U) << "not the one behind it, nor the one behind the eye";
        EXPECT_EQ(point.position, glm::dvec3(0, 0, 1));
        EXPECT_EQ(point.value, 2.0f);

        const Pick cell = frame.pick({86, 36}).value();
        EXPECT_EQ(cell.view, 0U) << "the point there is behind the field";
        EXPECT_EQ(cell.index, 2U);
        EXPECT_EQ(cell.value, 7.0f);

        const Pick triangle = frame.pick({163, 45}).value();
        EXPECT_EQ(triangle.view, 2U);
        EXPECT_EQ(triangle.index, 1U);
        EXPECT_NEAR(triangle.position.x, 6.3f, 1e-4f);
        EXPECT_NEAR(triangle.position.y, 0.5f, 1e-4f);
        EXPECT_FALSE(frame.pick({10, 10}));
      },
      CameraMode::orbit);
}

TEST_F(Frames, RenderMemoryIsChargedAndGoesWithTheViewsThatNeedIt) {
  options.frames = 5;
  std::vector<MemoryStats> before;
  shoot_frames([&](App& app, Frame& frame) {
    before.push_back(app.device().stats());
    if (frame.index() == 1) frame.draw(Mesh{.positions = managed(app, rectangle({0, 0}, {1, 1}))});
  });
  constexpr Bytes pixels = Bytes{200} * 100;
  EXPECT_EQ(before[1].render - before[0].render, 12 * pixels);
  EXPECT_EQ(before[2].render - before[1].render, 48 * pixels);
  EXPECT_GT(before[2].shared, 0U);
  EXPECT_EQ(before[3].render, before[1].render);
  EXPECT_EQ(before[3].shared, 0U);
}

TEST_F(Frames, WidgetsAndTheOverlayAppearOnlyWhenAskedFor) {
  options.size = {640, 400};
  const auto with_widget = [&] {
    return shoot_frames([](App&, Frame&) {
      ImGui::SetNextWindowPos({500, 300});
      ImGui::SetNextWindowSize({100, 80});
      ImGui::Begin("own");
      ImGui::End();
    });
  };
  EXPECT_EQ(count_lit(with_widget(), {0, 0}, {640, 400}), 0);
  options.overlay = true;
  const Picture picture = with_widget();
  EXPECT_EQ(count_lit(picture, {510, 310}, {80, 60}), 80 * 60);
  EXPECT_EQ(count_lit(picture, {20, 20}, {280, 300}), 280 * 300);
}

TEST_F(Frames, AFrameThatCannotBeDrawnEndsTheLoop) {
  options.frames = 5;
  App app(options);
  app.next_frame()->draw(GlCalls{.draw = [](GlScope&, const Projection&) { glEnable(0); }});
  EXPECT_TRUE(
      fails_with(ErrorCode::graphics, {"own GL calls", "GL_INVALID_ENUM"}, [&] { app.next_frame(); }));
  EXPECT_EQ(app.next_frame(), nullptr);
}

TEST_F(Frames, HandlesThatOutliveTheAppThrowWhenUsed) {
  SharedBuffer<float> buffer;
  shoot_frames([&](App& app, Frame&) { buffer = app.shared_buffer<float>("late", 1); });
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"late"}, [&] { buffer.fill(1.0f); }));
}

}  // namespace tandem::test
