// What happens to frames, handles and signal handlers when their App or run ends.

#include <glad/gl.h>

#include <type_traits>

#include <support/test_driver.hpp>

#include "runs.hpp"

namespace tandem::test {

static_assert(!std::is_move_constructible_v<App>,
              "an App that could be moved would leave an empty one behind");

class Lifetimes : public Studio {
 protected:
  Lifetimes() { options.screenshot.clear(); }

  static void expect_every_call_refused(Frame& frame) {
    const std::vector<std::function<void()>> calls{[&] { frame.draw(Label{.text = "late"}); },
                                                   [&] { frame.text("late"); },
                                                   [&] { frame.legend({}); },
                                                   [&] { frame.title("late"); },
                                                   [&] { frame.color_bar({.label = "late"}); },
                                                   [&] { frame.describe_plot(Plot{}); },
                                                   [&] { frame.plot("late", 1); },
                                                   [&] { frame.viewport({.name = "late"}); },
                                                   [&] { frame.camera(); },
                                                   [&] { frame.size(); },
                                                   [&] { frame.pointer(); },
                                                   [&] { frame.position_at({1, 1}); },
                                                   [&] { frame.claim_drag(); },
                                                   [&] { frame.pick(); },
                                                   [&] { frame.pick({1, 1}); },
                                                   [&] { frame.index(); },
                                                   [&] { frame.advancing(); },
                                                   [&] { frame.dt(); },
                                                   [&] { frame.time(); },
                                                   [&] { frame.was_refined(); },
                                                   [&] { frame.key('a'); },
                                                   [&] { frame.key(Key::left); }};
    for (std::size_t i = 0; i < calls.size(); ++i)
      EXPECT_TRUE(fails_with(ErrorCode::closed, {"after its frame had ended"}, calls[i])) << "call " << i;
  }

  static int count_gl_programs() {
    int count = 0;
    for (GLuint name = 1; name < 1000; ++name) count += glIsProgram(name) == GL_TRUE ? 1 : 0;
    return count;
  }
};

TEST_F(Lifetimes, AFrameIsRefusedAfterItsLoopItsAppOrAMove) {
  std::optional<Frame> copy;
  {
    App app(options);
    Frame* const frame = app.next_frame();
    copy = *frame;
    EXPECT_EQ(app.next_frame(), nullptr);
    expect_every_call_refused(*frame);
  }
  expect_every_call_refused(*copy);

  App app(options);
  Frame& frame = *app.next_frame();
  copy = frame;
  Frame moved = std::move(*copy);
  expect_every_call_refused(*copy);  // NOLINT(bugprone-use-after-move)
  moved.text("still valid");
  app.close();
  expect_every_call_refused(frame);
}

TEST_F(Lifetimes, AViewportIsRefusedInALaterFrame) {
  options.frames = 3;
  App app(options);
  Viewport inset = app.next_frame()->viewport({.name = "inset"});
  app.next_frame();
  app.next_frame();
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"Viewport"}, [&] { inset.text("late"); }));
}

TEST_F(Lifetimes, AViewsCallbackMayAskItsFrameButNotAddToIt) {
  App app(options);
  double time = 0.0;
  for (Frame& frame : app.frames()) {
    frame.draw(GlCalls{.draw = [&](GlScope&, const Projection&) {
      time = frame.time();
      EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"being drawn"}, [&] { frame.draw(Label{}); }));
    }});
  }
  EXPECT_DOUBLE_EQ(time, 1.0 / 60);
}

TEST_F(Lifetimes, AViewsCallbackMayQuitButNotCloseTheAppOrBeginAFrame) {
  options.frames = 3;
  App app(options);
  int calls = 0;
  for (Frame& frame : app.frames()) {
    frame.draw(GlCalls{.draw = [&](GlScope&, const Projection&) {
      ++calls;
      EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"being drawn"}, [&] { app.close(); }));
      EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"being drawn"}, [&] { app.next_frame(); }));
      app.quit();
    }});
  }
  app.close();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(report()["frames"], 1);
}

TEST_F(Lifetimes, AClosedAppEndsItsLoopAndRefusesNewWork) {
  options.frames = 5;
  App app(options);
  int frames = 0;
  for ([[maybe_unused]] const Frame& frame : app.frames()) {
    ++frames;
    app.close();
  }
  EXPECT_EQ(frames, 1);
  const std::vector<std::function<void()>> calls{[&] { app.next_frame(); }, [&] { app.frames().begin(); },
                                                 [&] { app.checkbox("late"); }, [&] { app.count("late", 1); },
                                                 [&] { app.buffer<int>("late", 1); }};
  for (const auto& call : calls) EXPECT_TRUE(fails_with(ErrorCode::closed, {"has been closed"}, call));
}

TEST_F(Lifetimes, ALoopThatOutlivesItsAppIsAnError) {
  std::optional<App> app(options);
  FrameRange frames = app->frames();
  app.reset();
  EXPECT_TRUE(fails_with(ErrorCode::closed, {"destroyed"}, [&] { frames.begin(); }));
}

TEST_F(Lifetimes, AParameterScanOrCloudStillWorksAfterAMove) {
  const auto move_from = []<class Handle>(Handle& handle) {
    const Handle taken = static_cast<Handle&&>(handle);
  };
  App app(options);
  Parameter<int> level = app.slider("level", 3, 0, 9);
  Scan scan{VolumeFile(scratch.write("v_2x1x1_uint8.raw", "ab"))};
  PointCloud cloud(open_points(scratch.write("p.xyz", "1 2 3\n4 5 6\n")));
  move_from(level);
  move_from(scan);
  move_from(cloud);
  EXPECT_EQ(level.value(), 3);
  EXPECT_EQ(scan.info().size.x, 2);
  EXPECT_LE(cloud.size(), 2U);
}

TEST_F(Lifetimes, ASecondAppCannotOpenUntilTheFirstHasClosed) {
  App second({.name = "second", .headless = true});
  options.screenshot = scratch / "shot.png";
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    EXPECT_TRUE(
        fails_with(ErrorCode::invalid_argument, {"'second'", "another App"}, [&] { second.device(); }));
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"another App"},
                           [] { App({.headless = true}).next_frame(); }));
    frame.draw(Mesh{.positions = shared(app, rectangle({-1, -1}, {1, 1})), .color = red});
  });
  EXPECT_THAT(picture.at(100, 50), ShowsLit(red));
  EXPECT_NE(second.next_frame(), nullptr);
}

TEST_F(Lifetimes, AProgramIsFreedWithItsLastKernel) {
  TestDriver driver;
  App app(options);
  const auto values = app.buffer<int>("values", 1);
  const auto live_objects = [&] {
    app.device().finish();
    return driver.counters().live_objects;
  };
  Kernel kernel = app.program(scratch.write("k.cl", "kernel void k(global int* v) { v[0] = 7; }"))["k"];
  app.next_frame();
  kernel.run(1, values);
  EXPECT_EQ(values.read()[0], 7);
  const std::uint64_t with_program = live_objects();
  kernel = {};
  EXPECT_EQ(live_objects(), with_program - 1) << "the cl_kernel, which alone holds the cl_program";
}

TEST_F(Lifetimes, AShaderIsFreedWithItsLastCopy) {
  const std::filesystem::path file = scratch.write("own.glsl", "void main() {}");
  options.frames = 3;
  App app(options);
  app.next_frame();
  app.next_frame();
  const int without = count_gl_programs();
  Shader kept = app.shader(file);
  for (int i = 0; i < 5; ++i) app.shader(file);
  EXPECT_LE(count_gl_programs(), without + 2);
  kept = {};
  app.next_frame();
  EXPECT_EQ(count_gl_programs(), without);
}

}  // namespace tandem::test
