// Counts and indices that lie beyond a view's arrays.

#include <support/studio.hpp>

namespace tandem::test {

class Limits : public Studio {
 protected:
  testing::AssertionResult is_refused(std::initializer_list<std::string> words,
                                      const std::function<void(App&, Frame&)>& body) {
    return fails_with(ErrorCode::invalid_argument, words,
                      [&] {
                        App app(options);
                        for (Frame& frame : app.frames()) body(app, frame);
                        app.close();
                      })
           << (options.screenshot.empty() ? " without a screenshot" : "");
  }

  static Array square(App& app) { return shared<glm::vec2>(app, {{0, 0}, {1, 0}, {1, 1}, {0, 1}}, "square"); }
};

TEST_F(Limits, AnIndexBeyondThePositionsIsAnErrorAndNoPictureIsSaved) {
  EXPECT_TRUE(is_refused({"'faces' has the index 4", "'square' holds 4", "Mesh"}, [](App& app, Frame& frame) {
    frame.draw(
        Mesh{.positions = square(app), .indices = shared<glm::uvec3>(app, {{0, 1, 2}, {0, 4, 2}}, "faces")});
  }));
  EXPECT_TRUE(is_refused({"'ends' has the index -1", "Lines"}, [](App& app, Frame& frame) {
    std::vector<int> ends(5002, 3);
    ends.back() = -1;
    frame.draw(Lines{.positions = square(app), .indices = managed(app, ends, "ends")});
  }));
  EXPECT_TRUE(is_refused({"has the index 0", "'none' holds 0"}, [](App& app, Frame& frame) {
    frame.draw(Mesh{.positions = app.buffer<glm::vec3>("none", 0), .indices = shared<int>(app, {0, 0, 0})});
  }));
  EXPECT_FALSE(std::filesystem::exists(scratch / "shot.png"));
}

TEST_F(Limits, IndicesAreCheckedAgainOnceTheyMayHaveChanged) {
  options.frames = 4;
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"has the index 9"}, [&] {
    App app(options);
    const Array corners = square(app);
    const auto indices = shared<int>(app, {0, 1, 2});
    const Program program = app.device().program_from_text(
        {"cheat.cl", "kernel void cheat(global const int* indices) { *(global int*)indices = 9; }"});
    for (Frame& frame : app.frames()) {
      if (frame.index() == 2) program["cheat"].run(1, indices);
      frame.draw(Mesh{.positions = corners, .indices = indices});
    }
    app.close();
  }));
}

TEST_F(Limits, IndicesThatAreNotDrawnMayHoldAnything) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto indices = shared<int>(app, {0, 1, 3, 99, 99, 99});
    frame.draw(Mesh{.positions = square(app), .indices = indices, .count = 3, .color = red});
    frame.draw(Lines{.positions = square(app), .indices = indices, .count = managed<int>(app, {2})});
  });
  EXPECT_THAT(picture.at(103, 46), ShowsLit(red));
}

TEST_F(Limits, ACountOnTheDeviceBeyondTheBuffersIsAnErrorInEveryView) {
  const std::filesystem::path file = scratch.write("plain.glsl", R"(
    #ifdef VERTEX_STAGE
    void main() { gl_Position = vec4(0); }
    #else
    void main() {}
    #endif)");
  for (int kind = 0; kind < 7; ++kind) {
    EXPECT_TRUE(is_refused(
        {"the count in 'alive' is 5", "hold 4"},
        [&](App& app, Frame& frame) {
          const Count count = managed<std::uint32_t>(app, {5}, "alive");
          const Array points = square(app);
          if (kind < 3)
            frame.draw(
                Points{.positions = points, .count = count, .style = static_cast<PointStyle>(kind + 1)});
          if (kind == 3)
            frame.draw(Lines{.positions = points, .indices = shared<int>(app, {0, 1, 2, 3}), .count = count});
          if (kind == 4) frame.draw(Mesh{.positions = points, .count = count});
          if (kind == 5) frame.draw(Arrows{.positions = points, .vectors = points, .count = count});
          if (kind == 6)
            frame.draw(Shaded{.shader = app.shader(file), .count = count, .attributes = {points}});
        }))
        << "kind " << kind;
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "shot.png"));
}

TEST_F(Limits, AFaultInAnyOneFrameIsFoundWhetherOrNotAPictureIsSaved) {
  options.frames = 3;
  for (const bool saves : {true, false}) {
    if (!saves) options.screenshot.clear();
    for (std::uint64_t faulty = 0; faulty < 3; ++faulty) {
      EXPECT_TRUE(is_refused({"is -2"},
                             [&](App& app, Frame& frame) {
                               if (frame.index() == faulty)
                                 frame.draw(
                                     Points{.positions = square(app), .count = managed<int>(app, {-2})});
                             }))
          << "frame " << faulty;
    }
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "shot.png"));
}

TEST_F(Limits, AFaultIsFoundWhenTheLoopIsLeftBeforeTheNextDraw) {
  options.frames = 9;
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"has the index 7"}, [&] {
    App app(options);
    for (Frame& frame : app.frames()) {
      if (frame.index() == 1) break;
      frame.draw(Mesh{.positions = square(app), .indices = shared<int>(app, {0, 1, 7})});
    }
    app.close();
  }));
  EXPECT_FALSE(std::filesystem::exists(scratch / "shot.png"));
}

}  // namespace tandem::test
