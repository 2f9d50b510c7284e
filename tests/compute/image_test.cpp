#include <array>

#include "fixture.hpp"

namespace tandem::test {
namespace {

// Fills, writes and copies boxes, with an eviction to the disk between the steps.
template <class T>
void expect_boxes_to_work(T a, T b, T c) {
  Device device({.memory = {.host_budget = 0}});
  for (const std::size_t depth : {1, 2}) {
    const auto image = device.image<T>("image", {3, 2, depth});
    const auto copy = device.image<T>("copy", {3, 2, depth});
    const std::size_t z = depth - 1;
    image.fill(a, {1, 0, z, {2, 2}});
    image.evict();
    image.write(std::vector{b, c}, {2, 0, z, {1, 2}});
    image.evict();
    copy.copy_from(image);
    copy.evict();

    std::vector<T> expected(6 * z);
    expected.insert(expected.end(), {T{}, a, b, T{}, a, c});
    EXPECT_EQ(copy.read(), expected);
    std::vector<T> column(2);
    copy.read(column, {2, 0, z, {1, 2}});
    EXPECT_EQ(column, (std::vector{b, c}));
    EXPECT_EQ(copy.read_async({1, 1, z, {}}).get()[0], a);
  }
}

}  // namespace

TEST(Image, KeepsTexelsOfEveryFormatThroughEviction) {
  expect_boxes_to_work<std::uint8_t>(201, 2, 3);
  expect_boxes_to_work<std::uint16_t>(60001, 2, 3);
  expect_boxes_to_work<std::uint32_t>(4000000001, 2, 3);
  expect_boxes_to_work<float>(-1.5F, 2, 3);
  expect_boxes_to_work<std::array<std::uint8_t, 4>>({1, 2, 3, 255}, {5}, {6});
  expect_boxes_to_work<std::array<std::uint16_t, 4>>({0x3C00, 0xC100, 0x3555, 0}, {5}, {6});
  expect_boxes_to_work<std::array<float, 4>>({1, -2, 3, 0.25F}, {5}, {6});
}

TEST(Image, ALargeFillCoversItsBoxAndNoMore) {
  Device device;
  const auto image = device.image<float>("image", {100, 90, 50});
  image.fill(2.5F, {3, 2, 1, {95, 83, 47}});
  const std::vector<float> texels = image.read();
  for (std::size_t i = 0; i < texels.size(); ++i) {
    const bool is_inside = i % 100 - 3 < 95 && i / 100 % 90 - 2 < 83 && i / 9000 - 1 < 47;
    ASSERT_EQ(texels[i], is_inside ? 2.5F : 0.0F) << i;
  }
}

TEST(Image, RejectsWhatDoesNotFitByName) {
  Device device;
  const auto image = device.image<float>("heights", {4, 4});
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'heights'", "outside"},
                         [&] { image.fill(1, {3, 0, 0, {2, 1}}); }));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'heights'", "fewer"},
                         [&] { image.write(std::vector<float>(15)); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::too_large, {"'wide'"}, [&] { device.image<float>("wide", {1 << 30, 1}); }));
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"'flat'"}, [&] { device.image<float>("flat", {4, 0}); }));
}

}  // namespace tandem::test
