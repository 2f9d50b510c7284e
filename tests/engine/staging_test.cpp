// Arrays that GL cannot read in place, and the shared copies that views make of them.

#include <CL/cl.h>
#include <glad/gl.h>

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

TEST_F(Staging, AnUnchangedMeshLaunchesNoKernelAndNeedsNoHandOver) {
  options.frames = 5;
  const Picture picture = shoot([](App& app) {
    const auto positions = managed(app, rectangle({-1, -1}, {1, 1}));
    const auto indices = shared<int>(app, {0, 1, 2, 3, 4, 5});
    const auto count = managed<int>(app, {6});
    app.camera() = head_on(CameraMode::flat);
    std::set<std::pair<std::uint64_t, std::uint64_t>> totals;
    for (Frame& frame : app.frames()) {
      frame.draw(Mesh{.positions = positions, .indices = indices, .count = count, .color = red});
      if (frame.index() > 0) totals.emplace(app.device().stats().launches, app.bridge().status().hand_overs);
    }
    EXPECT_EQ(totals.size(), 1U);
  });
  EXPECT_THAT(picture.at(100, 50), ShowsLit(red));
}

TEST_F(Staging, EveryKindOfWriteReachesThePictureWhateverWasDeclared) {
  enum class Way { write, kernel, const_pointer, lease, held_lease, for_opencl, gl_read, other_buffer };
  // Integers are staged even from a shared buffer.
  const std::vector<glm::ivec2> left{{-6, -2}, {-2, -2}, {-4, 2}};
  const std::vector<glm::ivec2> right{{2, -2}, {6, -2}, {4, 2}};
  options.frames = 3;
  for (int number = 0; number <= static_cast<int>(Way::other_buffer); ++number) {
    const auto way = static_cast<Way>(number);
    const Picture picture = shoot([&](App& app) {
      const Program program = app.device().program_from_text({"move.cl", R"(
        kernel void move(global int2* p) { p[get_global_id(0)].x += 8; }
        kernel void cheat(global const int2* p) { ((global int2*)p)[get_global_id(0)].x += 8; })"});
      const auto own = managed(app, left);
      const auto with_gl = shared(app, left);
      const auto write_to = [&](cl_mem memory) {
        ASSERT_EQ(clEnqueueWriteBuffer(app.device().queue(), memory, CL_TRUE, 0, own.bytes(), right.data(), 0,
                                       nullptr, nullptr),
                  CL_SUCCESS);
      };
      std::optional<Lease> held;
      if (way == Way::held_lease) held = own.lease(Access::read);
      Array positions = way == Way::for_opencl || way == Way::gl_read ? Array(with_gl) : Array(own);
      app.camera() = head_on(CameraMode::flat);
      for (Frame& frame : app.frames()) {
        if (frame.index() == 2) {
          switch (way) {
            case Way::write: own.write(right); break;
            case Way::kernel: program["move"].run(3, own); break;
            case Way::const_pointer: program["cheat"].run(3, own); break;
            case Way::lease: write_to(own.lease(Access::read).memory()); break;
            case Way::held_lease: write_to(held.value().memory()); break;
            case Way::for_opencl: write_to(with_gl.for_opencl(Access::read)); break;
            case Way::gl_read:
              glNamedBufferSubData(app.bridge().gl().read(with_gl), 0, sizeof(glm::ivec2) * 3, right.data());
              break;
            case Way::other_buffer: positions = managed(app, right); break;
          }
        }
        frame.draw(Mesh{.positions = positions, .color = red});
      }
    });
    EXPECT_THAT(picture.at(60, 50), Shows(black)) << "way " << number;
    EXPECT_THAT(picture.at(140, 50), ShowsLit(red)) << "way " << number;
  }
}

TEST_F(Staging, MeshesOfEveryFormShareOneVertexArray) {
  const Picture picture = shoot_frames([](App& app, Frame& frame) {
    const auto square = [](float x) { return rectangle({x - 1, -1}, {x + 1, 1}); };
    const auto corners = shared<glm::vec2>(app, {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}});
    frame.draw(
        Mesh{.positions = shared(app, square(-6)), .color = shared(app, std::vector(6, red.packed()), "a")});
    frame.draw(Mesh{.positions = shared(app, square(-3)),
                    .color = shared(app, std::vector(6, glm::vec3(0, 1, 0)), "b")});
    frame.draw(Mesh{.positions = corners, .indices = shared<int>(app, {0, 1, 2, 0, 2, 3}), .color = blue});
    frame.draw(Mesh{.positions = shared(app, square(3)),
                    .normals = shared(app, std::vector(6, glm::vec3(0, 0, 1))),
                    .color = green});
    frame.draw(Mesh{.positions = shared(app, square(6)), .color = red});
  });
  int x = 40;
  for (const Color color : {red, green, blue, green, red}) {
    EXPECT_THAT(picture.at(x, 50), ShowsLit(color)) << x;
    x += 30;
  }
  EXPECT_EQ(count_lit(picture, {0, 0}, {200, 100}), 5 * 400);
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
