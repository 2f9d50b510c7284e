#include <netcdf.h>

#include "checks.hpp"

namespace tandem::test {
namespace {

// A packed variable over time, depth, y and x, and a map of bytes with x first. The last time step is not
// written.
void write_netcdf(const std::filesystem::path& path, int mode) {
  int file = 0;
  ASSERT_EQ(nc_create(path.c_str(), mode, &file), NC_NOERR);
  const auto put_text = [&](int variable, const char* name, std::string_view text) {
    nc_put_att_text(file, variable, name, text.size(), text.data());
  };
  const auto put_numbers = [&](int variable, const char* name, nc_type type,
                               const std::vector<double>& numbers) {
    nc_put_att_double(file, variable, name, type, numbers.size(), numbers.data());
  };
  put_text(NC_GLOBAL, "title", "An ocean");
  const std::array names = {"time", "depth", "y", "x"};
  const std::array<const char*, 4> units = {"days since 2000-01-01", "m", "km", "m"};
  const std::array<std::vector<double>, 4> coordinates = {
      {{0, 1, 2}, {5, 10, 15}, {2, 1.5, 1, 0.5, 0}, {100, 350, 600}}};
  std::array<int, 4> axes{};
  std::array<int, 4> lists{};
  for (int i = 0; i < 4; ++i) {
    nc_def_dim(file, names[i], i == 0 ? NC_UNLIMITED : coordinates[i].size(), &axes[i]);
    nc_def_var(file, names[i], NC_FLOAT, 1, &axes[i], &lists[i]);
    put_text(lists[i], "units", units[i]);
  }
  put_text(lists[1], "positive", "down");
  int map = 0;
  int packed = 0;
  nc_def_var(file, "map", NC_BYTE, 2, std::array{axes[3], axes[2]}.data(), &map);
  put_text(map, "_Unsigned", "true");
  nc_def_var(file, "heat", NC_SHORT, 4, axes.data(), &packed);
  put_text(packed, "units", "K");
  put_numbers(packed, "scale_factor", NC_DOUBLE, {0.5});
  put_numbers(packed, "add_offset", NC_DOUBLE, {270});
  put_numbers(packed, "missing_value", NC_SHORT, {1011});
  // These two say the same, as a stored number and as a value.
  const bool is_unpacked = mode == NC_CLOBBER || mode == NC_NETCDF4;
  put_numbers(packed, "valid_max", is_unpacked ? NC_FLOAT : NC_SHORT, {is_unpacked ? 890.0 : 1240.0});
  nc_enddef(file);

  const std::array<std::size_t, 4> zero{};
  for (int i = 0; i < 4; ++i)
    nc_put_vara_double(file, lists[i], zero.data(), std::array{coordinates[i].size()}.data(),
                       coordinates[i].data());
  nc_put_var_int(file, map, ramp_values({5, 3, 1}, -100).data());
  for (const int time : {0, 1}) {
    nc_put_vara_int(file, packed, std::array<std::size_t, 4>{static_cast<std::size_t>(time)}.data(),
                    std::array<std::size_t, 4>{1, 3, 5, 3}.data(),
                    ramp_values({3, 5, 3}, 1000 * time).data());
  }
  ASSERT_EQ(nc_close(file), NC_NOERR);
}

TEST(Netcdf, EachVersionIsUnpackedAndPlacedAndSurvivesDamage) {
  const Scratch scratch;
  for (const int mode : {NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4}) {
    SCOPED_TRACE(mode);
    const std::filesystem::path path = scratch / fmt::format("{}.nc", mode);
    ASSERT_NO_FATAL_FAILURE(write_netcdf(path, mode));
    const auto heat = formats::open_volume(path);
    const auto unpacked = [](glm::ivec3 at) {
      return ramp(at) == 11 || ramp(at) > 240 ? NAN : (ramp(at) + 1000) * 0.5 + 270;
    };
    EXPECT_TRUE(has_values(*heat, {3, 5, 3}, unpacked, {.time = 1}));
    if (heat->info().time_steps > 2)
      EXPECT_TRUE(has_values(*heat, {3, 5, 3}, [](glm::ivec3) { return NAN; }, {.time = 2}));
    const VolumeInfo& info = heat->info();
    EXPECT_THAT(info.spacing, is_near(250, 500, 5));
    EXPECT_THAT(info.origin, is_near(100, 2000, -5));
    EXPECT_THAT(info.directions * glm::dvec3(1), is_near(1, -1, -1));
    EXPECT_EQ(info.length_unit + info.value_unit, "mK");
    EXPECT_TRUE(has_values(*formats::open_volume(path, {.part = "map"}), {3, 5, 1},
                           [](glm::ivec3 at) { return 156 + ramp({at.y, at.x, 0}); }));
    expect_damage_is_survived(path, path);
  }
}

TEST(Netcdf, ACurvedGridGetsANote) {
  const Scratch scratch;
  int file = 0;
  nc_create((scratch / "a.nc").c_str(), NC_CLOBBER, &file);
  std::array<int, 2> axes{};
  nc_def_dim(file, "y", 2, axes.data());
  nc_def_dim(file, "x", 2, &axes[1]);
  int variable = 0;
  for (const char* name : {"lon", "straight", "curved"})
    nc_def_var(file, name, NC_FLOAT, 2, axes.data(), &variable);
  nc_put_att_text(file, variable, "coordinates", 3, "lon");
  ASSERT_EQ(nc_close(file), NC_NOERR);
  const auto has_note = testing::Contains(testing::HasSubstr("curved grid"));
  EXPECT_THAT(formats::open_volume(scratch / "a.nc", {.part = "curved"})->info().notes, has_note);
  EXPECT_THAT(formats::open_volume(scratch / "a.nc", {.part = "straight"})->info().notes,
              testing::Not(has_note));
}

TEST(Netcdf, UnevenLayersAndWrappedLongitudesLieAtTheirCoordinates) {
  const Scratch scratch;
  const auto open = [&](const char* x_unit, const std::vector<double>& heights,
                        const std::vector<double>& xs = {0, 10, 20}) {
    int file = 0;
    nc_create((scratch / "a.nc").c_str(), NC_CLOBBER, &file);
    const std::array<std::vector<double>, 3> coordinates = {heights, {0, 10}, xs};
    std::array<int, 3> axes{};
    std::array<int, 4> variables{};
    for (int i = 0; i < 3; ++i) {
      const char* const name = std::array{"z", "y", "x"}[i];
      const std::string_view unit = i == 0 ? "m" : x_unit;
      nc_def_dim(file, name, coordinates[i].size(), &axes[i]);
      nc_def_var(file, name, NC_FLOAT, 1, &axes[i], &variables[i]);
      nc_put_att_text(file, variables[i], "units", unit.size(), unit.data());
    }
    nc_def_var(file, "heat", NC_SHORT, 3, axes.data(), &variables[3]);
    nc_enddef(file);
    for (int i = 0; i < 3; ++i) nc_put_var_double(file, variables[i], coordinates[i].data());
    nc_put_var_int(file, variables[3], ramp_values({3, 2, 4}).data());
    nc_close(file);
    return formats::open_volume(scratch / "a.nc");
  };
  const auto stretched = open("m", {100, 102, 108, 118});
  EXPECT_TRUE(has_values(*stretched, {3, 2, 10}, [](glm::ivec3 at) {
    return ramp({at.x, at.y, std::array{0, 1, 1, 2, 2, 2, 2, 3, 3, 3}.at(at.z)});
  }));
  EXPECT_THAT(stretched->info().spacing, is_near(10, 10, 2));
  EXPECT_THAT(stretched->info().origin, is_near(0, 0, 100));
  EXPECT_THAT(stretched->info().notes, mentions("resampled to 10"));
  // Metres over degrees have no true scale, and heights that turn back have no true place.
  const VolumeInfo counted = open("degrees", {100, 102, 108, 118})->info();
  EXPECT_THAT(counted.notes, mentions("drawn evenly"));
  EXPECT_EQ(counted.length_unit, "");
  EXPECT_THAT(open("m", {100, 120, 108, 118})->info().notes, mentions("drawn evenly"));
  const auto wrapped = open("degrees", {0, 1, 2, 3}, {355, 0, 5});
  EXPECT_EQ(wrapped->info().spacing.x * wrapped->info().directions[0].x, 5);
  EXPECT_THAT(wrapped->info().notes, testing::Not(mentions("uneven")));
}

}  // namespace
}  // namespace tandem::test
