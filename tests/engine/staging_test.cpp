// Arrays that GL cannot read in place, and the shared copies that views make of them.

#include <numeric>
#include <set>

#include <support/studio.hpp>

namespace tandem::test {

using Staging = Studio;

TEST_F(Staging, AViewOfPartOfABufferCopiesOnlyThatPart) {
  const Picture picture = shoot([](App& app) {
    constexpr std::size_t size = 1'000'000;
    const auto positions = app.buffer<glm::vec3>("positions", size);
    const auto values = app.buffer<double>("values", size);
    const auto indices = app.buffer<glm::uvec3>("indices", size);
    positions.write(rectangle({-4, -1}, {-2, 1}));
    indices.write(std::vector<glm::uvec3>{{0, 1, 2}, {3, 4, 5}});
    const auto indexed = shared(app, rectangle({2, -1}, {4, 1}));
    const Bytes before = app.device().stats().shared;
    app.camera() = head_on(CameraMode::flat);
    for (Frame& frame : app.frames()) {
      frame.draw(Mesh{.positions = positions, .count = 6, .color = red});
      frame.draw(Mesh{.positions = indexed, .indices = indices, .count = 6, .color = green});
      frame.draw(Field{.values = values, .size = {2, 2}, .map = Colormap::gray, .range = ValueRange{-1, 0}});
    }
    EXPECT_LT(app.device().stats().shared - before, 256 * kib);
  });
  EXPECT_THAT(picture.at(70, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(130, 50), ShowsLit(green));
  EXPECT_THAT(picture.at(110, 40), Shows(white));
}

TEST_F(Staging, ACountThatChangesDrawsRightAndSeldomAllocates) {
  constexpr int squares = 20;
  std::vector<glm::vec3> corners;
  for (int i = 0; i < squares; ++i)
    std::ranges::copy(rectangle(glm::vec2(i - 10, 0), glm::vec2(i - 9, 1)), std::back_inserter(corners));
  corners.resize(100'000);
  const auto draw_counts = [&](const std::vector<int>& counts) {
    options.frames = counts.size();
    std::set<Bytes> sizes;
    const Picture picture = shoot([&](App& app) {
      const auto positions = managed(app, corners);
      app.camera() = head_on(CameraMode::flat);
      for (Frame& frame : app.frames()) {
        sizes.insert(app.device().stats().shared);
        frame.draw(Mesh{.positions = positions, .count = 6 * counts[frame.index()], .color = red});
      }
    });
    return std::pair(count_lit(picture, {0, 0}, {200, 100}), sizes.size());
  };
  std::vector<int> growing(squares);
  std::iota(growing.begin(), growing.end(), 1);
  const auto [lit, allocations] = draw_counts(growing);
  EXPECT_EQ(lit, squares * 100);
  EXPECT_LE(allocations, 7U);
  EXPECT_EQ(draw_counts({20, 0, 1, 15}).first, 15 * 100);
  EXPECT_EQ(draw_counts({20, 12}).first, 12 * 100);
}

TEST_F(Staging, AnArrayTakesItsElementTypeAtRunTime) {
  const ValueType three_floats{ScalarKind::floating, 4, 12};
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    const auto draw = [&](const auto& buffer, float x, Color color) {
      const std::vector<glm::vec3> corners = rectangle({x - 1, -1}, {x + 1, 1});
      buffer.write(std::as_bytes(std::span(corners)));
      EXPECT_EQ(Array(buffer).size(), 6U);
      frame.draw(Mesh{.positions = buffer, .color = color});
    };
    draw(app.device().buffer("managed", three_floats, 6), -3, red);
    draw(app.bridge().shared_buffer("shared", three_floats, 6), 3, green);
    draw(app.device().chunked_buffer("chunked", three_floats, 6, 4), 0, blue);
  });
  EXPECT_THAT(picture.at(70, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(130, 50), ShowsLit(green));
  EXPECT_THAT(picture.at(100, 50), ShowsLit(blue));
}

}  // namespace tandem::test
