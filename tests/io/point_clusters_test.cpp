#include <tandem/io/detail/point_clusters.hpp>

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <random>
#include <support/data_files.hpp>
#include <support/scratch.hpp>

namespace tandem::test {
namespace {

PointSurvey survey_of(std::string_view contents) {
  const Scratch scratch;
  return survey(*open_points(scratch.write("cloud", contents)));
}

TEST(PointSurvey, DecidesTheColourDepthOnceForTheFile) {
  EXPECT_EQ(survey_of(las_file({{.color = {3, 3, 3}}, {.color = {255, 0, 0}}})).full_color, 255);
  EXPECT_EQ(survey_of(las_file({{.color = {3, 3, 3}}, {.color = {0, 256, 0}}})).full_color, 65535);
  EXPECT_EQ(survey_of("x y z r g b\n1 2 3 0.5 1 0\n").full_color, 1);
  EXPECT_FALSE(survey_of(las_file({{}, {}})).has_color);
}

TEST(PointSurvey, LeavesAStrayPointOutOfItsBounds) {
  std::string text = "0 0 0\n";
  for (int i = 0; i < 400; ++i) text += fmt::format("{} {} 100\n", 600000 + i % 20, 5000000 + i / 20);
  const PointSurvey found = survey_of(text);
  EXPECT_TRUE(found.bounds.min == glm::dvec3(600000, 5000000, 100));
  EXPECT_TRUE(found.bounds.max == glm::dvec3(600019, 5000019, 100));
  EXPECT_EQ(found.estimated_count, 401);
  EXPECT_NEAR(found.spacing, 1, 0.1);
}

// Each point carries its own index as its colour.
std::vector<PointRecord> scattered_points(std::size_t count, glm::dvec3 corner) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> metres(0, 100);
  std::vector<PointRecord> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = {corner + glm::dvec3{metres(random), metres(random), metres(random) / 50},
                 {i & 255, i >> 8, 0},
                 0.5F,
                 7};
  }
  return points;
}

TEST(PointClusters, KeepEveryPointToAMillimetreDespiteAStray) {
  const glm::dvec3 corner(600000, 5000000, 100);
  std::vector<PointRecord> points = scattered_points(20000, corner);
  points[123].position = {};
  ClusteredPoints result;
  PointClusterer({.origin = corner}).cluster(points, result);

  std::vector<int> seen(points.size());
  double area = 0;
  for (const PointCluster& cluster : result.clusters) {
    ASSERT_LE(cluster.count, PointCluster::most_points);
    area += double{cluster.step.x} * cluster.step.y * 65535 * 65535;
    for (std::uint32_t i = 0; i < cluster.count; ++i) {
      const std::uint32_t coarse = result.words.at(cluster.first_word + i);
      const std::uint32_t fine = result.words.at(cluster.first_word + cluster.stride() + i);
      const std::uint32_t color = result.words.at(cluster.first_word + 2 * cluster.stride() + i);
      const glm::dvec3 steps((coarse & 2047) << 5 | (fine & 31),
                             (coarse >> 11 & 2047) << 5 | (fine >> 5 & 31),
                             (coarse >> 22) << 6 | (fine >> 10 & 63));
      const glm::dvec3 position = corner + glm::dvec3(cluster.corner) + steps * glm::dvec3(cluster.step);
      ASSERT_LT(glm::distance(position, points.at(color & 0xFFFF).position), 0.001);
      ASSERT_EQ(color >> 24, 7);
      ASSERT_EQ(fine >> 16, 32768);
      ++seen[color & 0xFFFF];
    }
  }
  EXPECT_EQ(seen, std::vector<int>(points.size(), 1));
  EXPECT_LE(area, 100 * 100) << "clusters overlap, so they are not sorted";
  EXPECT_LT(result.clusters.size(), 64);
}

TEST(PointClusters, TakeAnyNumberOfPointsInOnePlace) {
  ClusteredPoints result;
  PointClusterer({}).cluster(std::vector<PointRecord>(2050, {.position = {1, 2, 3}}), result);
  ASSERT_EQ(result.clusters.size(), 3);
  EXPECT_EQ(result.clusters[2].count, 2);
  EXPECT_TRUE(result.clusters[2].corner == glm::vec3(1, 2, 3));
}

}  // namespace
}  // namespace tandem::test
