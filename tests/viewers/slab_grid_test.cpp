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

TEST_F(DrawnSlabGrids, OfTwoAxesAreFieldsUnderAnyBudgetAndZoom) {
  static constexpr std::size_t side = 1500;
  // The lower half is stripes of one cell. The upper half is zeros, but for a NaN and a one.
  const auto fill = [](std::size_t first, std::span<float> cells) {
    for (float& cell : cells) {
      const std::size_t x = first % side;
      const std::size_t y = first++ / side;
      cell = y < side / 2 ? static_cast<float>(x % 2)
             : y != 1207  ? 0.0f
             : x == 307   ? NAN
             : x == 1207  ? 1.0f
                          : 0.0f;
    }
  };
  const auto draw = [&](bool is_grid, double cell_size, Minify minify) {
    return shoot([&](App& app) {
      SlabGrid grid(app.device(), {.size = {side, side}});
      Field field{.origin = {-cell_size * side / 2, -cell_size * side / 2, 0}};
      field.values = is_grid ? Array(grid.add<float>("cells", fill))
                             : Array(app.chunked_buffer<float>("cells", side * side, side * side, fill));
      if (!is_grid) field.size = glm::ivec2(side);
      field.x_step.x = field.y_step.y = cell_size;
      field.map = Colormap::gray;
      field.range = ValueRange{0, 1};
      field.minify = minify;
      app.camera() = head_on(CameraMode::flat);
      for (Frame& frame : app.frames()) frame.draw(field);
    });
  };
  // A cell is a fifteenth of a pixel, and then five pixels.
  for (const auto& [cell_size, minify] :
       {std::pair(10.0 / side, Minify::average), {10.0 / side, Minify::maximum}, {0.5, Minify::average}}) {
    options.bridge.device.memory.budget = {};
    const Picture plain = draw(false, cell_size, minify);
    const Picture roomy = draw(true, cell_size, minify);
    EXPECT_GT(count_lit(roomy, {50, 50}, {100, 50}), 2000);
    for (std::size_t i = 0; i < plain.pixels.size(); ++i) {
      const Pixel expected = plain.pixels[i];
      const Pixel found = roomy.pixels[i];
      ASSERT_LE(std::max(std::abs(expected.r - found.r), std::abs(expected.g - found.g)), 1)
          << cell_size << " " << i;
    }
    options.bridge.device.memory.budget = report()["memory"]["render"].get<Bytes>() + 4 * mib;
    EXPECT_TRUE(same_pixels(draw(true, cell_size, minify), roomy)) << cell_size;
  }
}

TEST_F(DrawnSlabGrids, OfTwoAxesAreNoVolumes) {
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"as a Field"}, [&] {
    shoot_frames([](App& app, Frame& frame) {
      SlabGrid grid(app.device(), {.size = {64, 64}});
      frame.draw(Slice{.data = Grid{.values = grid.add<float>("cells")}});
    });
  }));
}

}  // namespace tandem::test
