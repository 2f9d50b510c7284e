// That what a file says about the up axis outranks the shape of its points.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <support/data_files.hpp>
#include <support/scratch.hpp>

#include <tandem/io/point_survey.hpp>

namespace tandem::test {
namespace {

constexpr int y_up = 1;
constexpr int z_up = 2;

class UpAxisOfAFile : public testing::Test {
 protected:
  // The corners of a box. A street is flattest along y, and a field along z.
  static std::vector<double> corners(glm::dvec3 size, glm::dvec3 origin = {}) {
    std::vector<double> values;
    for (int corner = 0; corner < 8; ++corner) {
      for (int axis = 0; axis < 3; ++axis) values.push_back(origin[axis] + size[axis] * (corner >> axis & 1));
    }
    return values;
  }
  static std::string rows(const std::vector<double>& values, char separator) {
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i)
      text += fmt::format("{}{}", values[i], i % 3 == 2 ? '\n' : separator);
    return text;
  }
  int up_of(const std::string& contents, const std::string& columns = "") const {
    return survey(*open_points(scratch.write("cloud", contents), {.columns = columns})).up_axis;
  }

  Scratch scratch;
  const std::vector<double> street = corners({100, 10, 25});
  const std::vector<double> field = corners({100, 80, 5});
};

TEST_F(UpAxisOfAFile, FollowsATablesHeader) {
  for (const char* header :
       {"easting,northing,elevation", "Easting (m),Northing (m),Z", "X,Y,ELEV", "lon,lat,alt", "x,y,height",
        "E,N,H", "x_m,y_m,elevation_m", "x,y,Z [altitude]", "gpsLon,gpsLat,gpsAlt", "east,north,up",
        "x,y,depth", "# Z-up\nx,y,z", "# exported with up axis: Z"})
    EXPECT_EQ(up_of(header + ("\n" + rows(street, ','))), z_up) << header;
  EXPECT_EQ(up_of("# x (m) y (m) z (elevation)\n" + rows(street, ' ')), z_up);
  for (const char* header :
       {"x,height,z", "X,Y (up),Z", "x,elevation,depth", "# Y is up", "# Y up Z forward\nx,y,z"})
    EXPECT_EQ(up_of(header + ("\n" + rows(field, ','))), y_up) << header;
}

TEST_F(UpAxisOfAFile, FollowsTheUsersColumns) {
  EXPECT_EQ(up_of(rows(street, ','), "easting,northing,elevation"), z_up);
  EXPECT_EQ(up_of("a,b,Elevation_ft\n" + rows(street, ','), "x,y,z"), z_up);
}

TEST_F(UpAxisOfAFile, FollowsAPlysPropertiesAndComments) {
  const auto ply = [](std::string_view comment, std::string_view third, const std::vector<double>& values) {
    return fmt::format(
        "ply\nformat ascii 1.0\ncomment {}\nelement vertex 8\nproperty float x\nproperty float y\n"
        "property float {}\nend_header\n{}",
        comment, third, rows(values, ' '));
  };
  EXPECT_EQ(up_of(ply("a scan", "elevation", street)), z_up);
  EXPECT_EQ(up_of(ply("Z_UP", "z", street)), z_up);
  EXPECT_EQ(up_of(ply("UpAxis = Y", "z", field)), y_up);
}

TEST_F(UpAxisOfAFile, FollowsTheFieldsOfAnArray) {
  const std::string dictionary =
      "{'descr': [('east', '<f8'), ('north', '<f8'), ('z', '<f8')], 'fortran_order': False, 'shape': (8,)}";
  EXPECT_EQ(up_of("\x93NUMPY\x01" + std::string{'\0', static_cast<char>(dictionary.size()), '\0'} +
                  dictionary + packed<double>(street)),
            z_up);
}

TEST_F(UpAxisOfAFile, FollowsTheShapeOnlyWhereNothingElseTells) {
  EXPECT_EQ(up_of("x,y,z\n" + rows(street, ',')), y_up);
  EXPECT_EQ(up_of("x,y,z\n" + rows(field, ',')), z_up);
  EXPECT_EQ(up_of("x,y,vertical_error,z\n0,0,1,0\n9,0,1,1\n0,9,1,1\n"), z_up) << "a header is no remark";
  EXPECT_EQ(up_of(rows(corners({100, 10, 25}, {500'000, 5'400'000, 100}), ' ')), z_up);
}

}  // namespace
}  // namespace tandem::test
