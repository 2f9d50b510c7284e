#include <support/studio.hpp>
#include <tandem/compute/detail/grid_access.hpp>

namespace tandem::test {

using DrawnSlabGrids = Studio;

TEST_F(DrawnSlabGrids, ShowAReducedCopyAsTheyRunAndAreExactInAScreenshot) {
  static constexpr std::size_t side = 96;
  constexpr Bytes grid_bytes = side * side * side * sizeof(float);
  options.frames = 6;
  const auto run = [&](bool is_cut) {
    return shoot([&](App& app) {
      const Kernel shift = app.device().program_from_text({"shift.cl", R"(
          kernel void shift(const global float* in, global float* out) {
            const size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
            out[i] = get_global_id(0) == 0 ? in[i] : in[i - 1];
          })"})["shift"];
      SlabGrid grid(app.device(), {.size = {side, side, side}});
      // A front, which each step moves along x. It starts further on in the far half.
      const auto cells = grid.add<float>("cells", [](std::size_t first, std::span<float> chunk) {
        for (std::size_t i = 0; i < chunk.size(); ++i)
          chunk[i] = i % side < (first + i < side * side * side / 2 ? 1 : 9) ? 1.0f : 0.0f;
      });
      app.camera() = head_on(CameraMode::flat);
      const Slice slice{
          .data = Grid{.values = cells, .spacing = glm::dvec3(0.1), .origin = {-4.8, -4.8, -7.0}},
          .position = 0.75f,
          .map = Colormap::gray,
          .range = ValueRange{0, 1}};
      MemoryStats advanced;
      for (Frame& frame : app.frames()) {
        if (frame.index() > 1) {
          // The frame before this one has been drawn, but not as an exact picture.
          EXPECT_LT(app.device().stats().uploaded - advanced.uploaded, grid_bytes / 8);
          EXPECT_EQ(frame.was_refined(), !is_cut);
        }
        grid.advance(8, [&](const Slab& slab) { shift.run(slab.range(), slab[cells], slab.next(cells)); });
        advanced = app.device().stats();
        frame.draw(slice);
      }
      if (!is_cut) return;
      // The reduced copy has kept up: its front is at x = 9 + 6 * 8.
      const auto reduced = detail::GridAccess::reduced(cells).value();
      std::vector<float> row(reduced.size.width);
      reduced.cells.read(std::as_writable_bytes(std::span(row)),
                         reduced.cells.bytes() - row.size() * sizeof(float));
      EXPECT_NEAR(static_cast<double>(std::ranges::count(row, 1.0f) * reduced.stride), 57, reduced.stride);
    });
  };
  const Picture whole = run(false);
  EXPECT_THAT(whole.at(52 + 55, 50), Shows(white));
  EXPECT_THAT(whole.at(52 + 58, 50), Shows(black));
  options.bridge.device.memory.budget =
      report()["memory"]["render"].get<Bytes>() + report()["memory"]["shared"].get<Bytes>() + grid_bytes;
  EXPECT_TRUE(same_pixels(run(true), whole));
}

}  // namespace tandem::test
