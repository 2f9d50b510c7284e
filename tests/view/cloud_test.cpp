// The jobs that the viewer does with a point cloud.

#include <fmt/format.h>

#include <support/data_files.hpp>

#include "cloud/cloud_file.hpp"
#include "viewer_window.hpp"

namespace tandem::test {

class CloudJobs : public ViewerWindow {
 protected:
  static constexpr glm::dvec3 corner{500'000, 5'000'000, 0};

  /// Two tiles of 20 x 40 m, side by side, with a point every half metre. The ground has a building 5 m high
  /// in its middle, from 15 to 25 m.
  std::filesystem::path tiles() {
    for (int tile = 0; tile < 2; ++tile) {
      std::vector<LasPoint> points;
      for (int i = 0; i < 40 * 80; ++i) {
        const int x = 2000 * tile + 50 * (i % 40) + 25;
        const int y = 50 * (i / 40) + 25;
        const bool is_roof = std::abs(x - 2000) < 500 && std::abs(y - 2000) < 500;
        points.push_back({{x, y, is_roof ? 500 : 0}, {}, 0, static_cast<std::uint8_t>(is_roof ? 6 : 2)});
      }
      scratch.write(fmt::format("tiles/{}.las", tile), las_file(points));
    }
    return scratch / "tiles";
  }

  glm::vec2 pixel_at(double x, double y, double z) { return pixel_of(corner + glm::dvec3(x, y, z)); }
  bool shows(double x, double y, double z, std::uint32_t rgb) {
    settle();
    const Pixel pixel = color_at(pixel_at(x, y, z));
    const auto is_near = [&](int channel, int shift) {
      return std::abs(channel - static_cast<int>(rgb >> shift & 255)) < 12;
    };
    return is_near(pixel.r, 16) && is_near(pixel.g, 8) && is_near(pixel.b, 0);
  }

  /// Exports through the dialog, and returns the points of the file, from the corner.
  std::vector<PointRecord> exported(const std::string& name) {
    answer_dialog({scratch / name});
    press("Save points");
    for (int frame = 0; frame < 2000 && !std::filesystem::exists(scratch / name); ++frame) settle();
    settle();
    const auto source = open_points(scratch / name);
    std::vector<PointRecord> points;
    source->read(0, source->info().length, points);
    for (PointRecord& point : points) point.position -= corner;
    return points;
  }
};

TEST_F(CloudJobs, TilesAreColouredCutAndExported) {
  constexpr std::uint32_t building = 0xE8604A;
  constexpr std::uint32_t ground = 0xB08454;
  options.parameters = {{"eye_dome", "0"}, {"map", "gray"}, {"point_size", "1.5"}};
  launch({tiles()});
  EXPECT_EQ(file().facts().size, "6,400 points");

  // The roof is at the top of the range, and then in its middle.
  EXPECT_TRUE(shows(20, 20, 5, 0xFFFFFF));
  type_into("range/to", "10");
  EXPECT_TRUE(shows(20, 20, 5, 0x808080));
  EXPECT_EQ(file().state().at("height_range"), "0 10");

  choose("color", 4);
  EXPECT_TRUE(shows(20, 20, 5, building));
  const glm::vec2 legend = legend_line("building");
  click(legend);
  EXPECT_FALSE(shows(20, 20, 5, building));
  EXPECT_TRUE(shows(30, 10, 0, ground));
  EXPECT_EQ(exported("ground.ply").size(), 6400 - 400);
  click(legend);
  EXPECT_TRUE(shows(20, 20, 5, building));

  // A slab along the diagonal is seen side on, with the roof above the middle of the ground.
  press("Slab");
  drag(pixel_at(2, 2, 0), pixel_at(38, 38, 0));
  type_into("thickness", "2");
  EXPECT_TRUE(app->camera().parallel);
  EXPECT_EQ(app->camera().pitch, 0);
  EXPECT_NEAR(app->camera().yaw, 45, 1);
  EXPECT_TRUE(shows(20, 20, 5, building));
  EXPECT_TRUE(shows(10, 10, 0, ground));
  EXPECT_FALSE(shows(20, 20, 0, ground)) << "the ground before and behind the building is cut away";
  const std::vector<PointRecord> slab = exported("slab.las");
  EXPECT_NEAR(static_cast<double>(slab.size()), 4 * 2 * 40 * std::sqrt(2), 70);
  for (const PointRecord& point : slab) ASSERT_LT(std::abs(point.position.x - point.position.y), 1.7);
  EXPECT_THAT(read_file(scratch / "dialog.arguments"), testing::HasSubstr("tiles-part.las"));

  press("Uncut");
  press("Box");
  drag(pixel_at(10, 12, 0), pixel_at(30, 20, 0));
  EXPECT_EQ(exported("box.las").size(), 40 * 16);
  type_into("z/from", "1");
  press("Side on");
  EXPECT_TRUE(shows(20, 17, 5, building));
  EXPECT_FALSE(shows(12, 17, 0, ground));
  const std::vector<PointRecord> roof = exported("roof.las");
  EXPECT_EQ(roof.size(), 20 * 10);
  for (const PointRecord& point : roof) ASSERT_EQ(point.classification, 6);

  // All of that returns from what is saved.
  press("ground");
  press("Slab");
  drag(pixel_at(12, 13, 0), pixel_at(28, 19, 0));
  TextValues state = file().state();
  EXPECT_EQ(state.at("hidden_classes"), "2");
  const auto source = open_points(scratch / "tiles");
  const viewer::CloudFile again({.app = *app, .saved = state}, source, PointCloud(source));
  const PointFilter filter = file<viewer::CloudFile>().filter();
  EXPECT_EQ(again.filter().hidden_classes, filter.hidden_classes);
  EXPECT_TRUE(again.filter().box.value().min == filter.box.value().min);
  EXPECT_NEAR(again.filter().slab.value().to, filter.slab.value().to, 1e-6);
  EXPECT_EQ(again.state().at("height_range"), "0 10");
}

}  // namespace tandem::test
