#include "obstacle.hpp"

#include <numbers>

#include <support/errors.hpp>
#include <support/scratch.hpp>

namespace tandem::test {
namespace {

const fluid::Triangles one_triangle = {{1, 3, -2}, {4.5f, 6, -5}, {-7, 90, -8}};

std::string binary_stl(std::string header, std::uint32_t promised) {
  header.resize(80, ' ');
  const std::array<float, 12> record = {0, 0, 1, 1, 2, 3, 4.5f, 5, 6, -7, 8, 90};
  header.append(reinterpret_cast<const char*>(&promised), sizeof promised);
  header.append(reinterpret_cast<const char*>(record.data()), sizeof record);
  return header + "ab";
}

}  // namespace

TEST(Stl, ReadsTheSameHoweverItWasSaved) {
  const Scratch scratch;
  for (const std::string& contents :
       {std::string(
            "solid a\nfacet normal 0 0 1\n outer loop\n  vertex 1 2 3\n  vertex 4.5 5 6\n  vertex -7 8 9e1\n"
            " endloop\nendfacet\nendsolid a\n"),
        std::string(
            "\xEF\xBB\xBFSOLID vertex\r\n\r\nFACET NORMAL 0 0 0\r\nOUTER LOOP\r\nVERTEX\t+1.0E+00 2 3\r\n"
            "VERTEX 4,5 5 6\r\nVERTEX -7 8 90\r\nENDLOOP\r\nENDFACET\r\nEND SOLID"),
        binary_stl("binary", 1), binary_stl("solid, though binary", 1)}) {
    EXPECT_TRUE(fluid::read_obstacle(scratch.write("a.stl", contents)) == one_triangle) << contents;
  }
}

TEST(Stl, ABadFileIsNamedWithItsFault) {
  const Scratch scratch;
  const auto rejects = [&](const std::string& contents, const char* why) {
    return fails_with(ErrorCode::file_format, {"bad.stl", why},
                      [&] { fluid::read_obstacle(scratch.write("bad.stl", contents)); });
  };
  EXPECT_TRUE(rejects("", "too short"));
  EXPECT_TRUE(rejects(binary_stl("", 4000000), "promises 4000000 triangles"));
  EXPECT_TRUE(rejects(binary_stl("", 0), "no triangle"));
  EXPECT_TRUE(rejects("solid\nvertex 1 2 3\nvertex 1 2 4\nvertex 1 3 3\nendloop\n", "cut"));
  EXPECT_TRUE(rejects("solid\nvertex 1 2\n", "line 2"));
  EXPECT_TRUE(rejects("solid\nvertex 1 2 nan\nvertex 1 2 4\nvertex 1 3 3\nendsolid\n", "finite"));
}

TEST(Obstacle, ABallIsFilledAndARingKeepsItsHole) {
  const fluid::Obstacle ball(fluid::ball(), {50, 40, 60}, 0);
  // The cells that the surface touches add about three quarters of a cell to the radius.
  const double radius = 20.75;
  EXPECT_NEAR(std::ranges::count(ball.mask.solid, 1) / (4 * std::numbers::pi / 3 * std::pow(radius, 3)), 1,
              0.03);
  EXPECT_NEAR(ball.frontal_area / (std::numbers::pi * radius * radius), 1, 0.03);

  const fluid::Mask ring = fluid::Obstacle(fluid::ring(), glm::vec3(40), 0).mask;
  const glm::ivec3 middle = ring.size / 2;
  const auto solid_at = [&](int y) {
    return ring.solid[middle.x + ring.size.x * (y + ring.size.y * middle.z)];
  };
  EXPECT_EQ(solid_at(middle.y), 0);
  EXPECT_EQ(solid_at(middle.y + 16), 1);
}

}  // namespace tandem::test
