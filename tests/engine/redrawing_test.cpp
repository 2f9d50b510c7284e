// Views are drawn when the frame ends, so one buffer cannot show two contents in a frame.

#include <support/errors.hpp>
#include <support/studio.hpp>

namespace tandem::test {
namespace {

constexpr const char* redrawing_kernels = R"(
kernel void raise(global float* values) { values[get_global_id(0)] += 1; }
kernel void raise_through_const(const global float* values) { ((global float*)values)[get_global_id(0)] += 1; }
kernel void only_read(global float* values) {}
)";

class Redrawing : public testing::Test {
 protected:
  // Whether drawing `values` in two viewports, with `between` called between them, is refused.
  template <class Values>
  bool is_refused(const Values& values, const std::function<void()>& between) {
    Frame& frame = *app.next_frame();
    frame.viewport({.name = "left", .area = {0, 0, 0.5f, 1}}).draw(Field{.values = values, .size = {2, 2}});
    between();
    try {
      frame.viewport({.name = "right", .area = {0.5f, 0, 0.5f, 1}})
          .draw(Field{.values = values, .size = {2, 2}});
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::invalid_argument);
      EXPECT_THAT(error.what(), testing::ContainsRegex("'values.*' was drawn, changed and drawn again"));
      return true;
    }
    return false;
  }

  template <class Values>
  void expect_each_change_refused(const Values& values) {
    EXPECT_TRUE(is_refused(values, [&] { program["raise"].run(4, values); }));
    EXPECT_TRUE(is_refused(values, [&] { program["raise_through_const"].run(4, values); }));
    EXPECT_TRUE(is_refused(values, [&] { program["raise"].run(4, overwrite(values)); }));
    EXPECT_TRUE(is_refused(values, [&] { values.fill(0.5f); }));
    EXPECT_TRUE(is_refused(values, [&] { values.write(std::vector{9.0f}); }));
    EXPECT_FALSE(is_refused(values, [&] { program["only_read"].run(4, values); }));
    EXPECT_FALSE(is_refused(values, [&] { values.read(); }));
  }

  App app{{.name = "redrawing", .headless = true, .frames = 100, .size = glm::ivec2(32, 16)}};
  Program program = app.device().program_from_text({"redrawing.cl", redrawing_kernels});
};

TEST_F(Redrawing, AManagedBufferIsRefusedOnlyIfItReallyChanged) {
  const auto values = app.buffer<float>("values", 4);
  expect_each_change_refused(values);
  EXPECT_FALSE(is_refused(values, [&] {
    program["only_read"].run(4, values);
    values.evict();
  }));
}

TEST_F(Redrawing, ASharedBufferIsRefusedOnlyIfItReallyChanged) {
  const auto values = app.shared_buffer<float>("values", 4);
  expect_each_change_refused(values);
  EXPECT_TRUE(is_refused(values, [&] { app.bridge().gl().write(values); }));
}

TEST_F(Redrawing, AChunkOrAnImageThatChangedIsRefused) {
  const auto chunked = app.chunked_buffer<float>("values", 4, 2);
  EXPECT_TRUE(is_refused(chunked, [&] { program["raise"].run(2, chunked.chunk(1)); }));
  const auto image = app.image<float>("values", {2, 2});
  EXPECT_TRUE(is_refused(image, [&] { image.fill(1.0f); }));
}

TEST_F(Redrawing, AChangeIsRefusedInAnyRoleButNotBetweenFrames) {
  const auto positions = app.shared_buffer<glm::vec4>("positions", 4);
  const auto heat = app.buffer<float>("heat", 4);
  for (int i = 0; i < 2; ++i) {
    app.next_frame()->draw(Points{.positions = positions, .color = ColorBy{heat}});
    program["raise"].run(4, heat);
  }
  Frame& frame = *app.next_frame();
  frame.draw(Points{.positions = positions, .color = ColorBy{heat}});
  program["raise"].run(4, heat);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'heat'"},
                         [&] { frame.draw(Slice{.data = Grid{.values = heat, .size = {2, 2, 1}}}); }));
}

}  // namespace
}  // namespace tandem::test
