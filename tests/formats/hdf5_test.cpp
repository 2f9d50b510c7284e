#include <hdf5.h>

#include <map>

#include "checks.hpp"

namespace tandem::test {
namespace {

class Hdf5 : public testing::Test {
 protected:
  /// Writes a new file, whose identifiers all close with it.
  std::filesystem::path write(const std::string& name, const std::function<void(hid_t file)>& fill) const {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    const hid_t file = H5Fcreate((scratch / name).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
    fill(file);
    H5Fclose(file);
    return scratch / name;
  }

  static hid_t add(hid_t file, const char* name, const std::vector<hsize_t>& shape,
                   const std::vector<int>& values, hid_t type = H5T_STD_I16BE, hid_t creation = H5P_DEFAULT) {
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hid_t space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
    const hid_t data_set = H5Dcreate2(file, name, type, space, links, creation, H5P_DEFAULT);
    if (!values.empty()) H5Dwrite(data_set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    return data_set;
  }

  static hid_t in_chunks(const std::string& filters = "") {
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    const std::array<hsize_t, 3> shape = {3, 2, 4};
    H5Pset_chunk(creation, 3, shape.data());
    for (const char filter : filters) {
      if (filter == 's') H5Pset_shuffle(creation);
      if (filter == 'd') H5Pset_deflate(creation, 4);
      if (filter == 'f') H5Pset_fletcher32(creation);
      if (filter == 'o') H5Pset_scaleoffset(creation, H5Z_SO_INT, 0);
    }
    return creation;
  }

  Scratch scratch;
};

TEST_F(Hdf5, EachLayoutAndFilterGivesTheSameVolume) {
  const std::vector<const char*> filters = {"", "d", "sdf", "fd", "o"};
  const auto path = write("a.h5", [&](hid_t file) {
    add(file, "scan/plain", {4, 5, 7}, ramp_values({7, 5, 4}));
    for (const char* const filter : filters)
      add(file, fmt::format("scan/chunks-{}", filter).c_str(), {4, 5, 7}, ramp_values({7, 5, 4}),
          H5T_STD_I32LE, in_chunks(filter));
    add(file, "thumbnail", {2, 2}, {1, 2, 3, 4});
  });
  const auto first = formats::open_volume(path);
  ASSERT_EQ(first->info().parts.size(), filters.size() + 2);
  EXPECT_EQ(first->info().part, "/scan/chunks-");
  for (const std::string& part : std::span(first->info().parts).first(filters.size() + 1))
    EXPECT_TRUE(has_values(*formats::open_volume(path, {.part = part}), {7, 5, 4}, ramp)) << part;
  EXPECT_TRUE(
      fails_with(ErrorCode::usage, {"/scan/plain"}, [&] { formats::open_volume(path, {.part = "other"}); }));
}

TEST_F(Hdf5, UnnamedAxesAreTakenAsTheNoteSays) {
  const auto path = write("a.h5", [&](hid_t file) {
    add(file, "film", {3, 1, 5, 7}, ramp_values({7, 5, 3}));
    add(file, "vectors", {1, 4, 5, 3}, ramp_values({3, 5, 4}));
  });
  const auto film = formats::open_volume(path);
  EXPECT_TRUE(has_values(*film, {7, 5, 1}, [](glm::ivec3 at) { return ramp(at) + 200; }, {.time = 2}));
  EXPECT_THAT(film->info().notes, mentions("(3, 1, 5, 7) is taken as (time, z, y, x)"));
  EXPECT_TRUE(has_values(*formats::open_volume(path, {.part = "vectors"}), {5, 4, 1},
                         [](glm::ivec3 at) { return ramp({2, at.x, at.y}); }, {.channel = 2}));
}

TEST_F(Hdf5, AnImageOfItkHasItsPlace) {
  const auto path = write("a.h5", [&](hid_t file) {
    add(file, "ITKImage/0/VoxelData", {4, 5, 7}, ramp_values({7, 5, 4}));
    add(file, "ITKImage/0/Spacing", {3}, {1, 2, 3}, H5T_IEEE_F64LE);
    add(file, "ITKImage/0/Origin", {3}, {10, 20, 30}, H5T_IEEE_F64LE);
    add(file, "ITKImage/0/Directions", {3, 3}, {0, 1, 0, 0, 0, 1, 1, 0, 0}, H5T_IEEE_F64LE);
  });
  const VolumeInfo info = formats::open_volume(path)->info();
  EXPECT_THAT(info.spacing, is_near(1, 2, 3));
  EXPECT_THAT(info.origin, is_near(-10, -20, 30));
  EXPECT_THAT(info.directions[0], is_near(0, -1, 0));
  EXPECT_THAT(info.directions[2], is_near(-1, 0, 0));
}

TEST_F(Hdf5, PointsAreListsRecordsOrAMatrix) {
  const std::vector<int> rows = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const auto path = write("a.h5", [&](hid_t file) {
    add(file, "lists/X", {4}, {1, 4, 7, 10});
    add(file, "lists/Y", {4}, {2, 5, 8, 11}, H5T_IEEE_F64LE);
    add(file, "lists/Z", {4}, {3, 6, 9, 12});
    add(file, "lists/Intensity", {4}, {0, 0, 0, 77});
    add(file, "matrix", {4, 3}, rows);
    const hid_t record = H5Tcreate(H5T_COMPOUND, 3 * sizeof(int));
    for (const int axis : {2, 0, 1})
      H5Tinsert(record, std::string(1, "xyz"[axis]).c_str(), axis * sizeof(int), H5T_NATIVE_INT);
    H5Dwrite(add(file, "records", {4}, {}, record), record, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows.data());
  });
  EXPECT_EQ(formats::kind_of(path), FileKind::points);
  std::vector<PointRecord> points;
  for (const char* const part : {"/matrix", "/records", "lists", "/lists/X,Y,Z"}) {
    formats::open_points(path, {.part = part})->read(1, 4, points);
    ASSERT_EQ(points.size(), 3U) << part;
    EXPECT_THAT(points[2].position, is_near(10, 11, 12)) << part;
  }
  EXPECT_EQ(points[2].intensity, 77);
}

TEST_F(Hdf5, PositionsComeBeforeOtherVectors) {
  const auto path = write("a.h5", [&](hid_t file) {
    for (const char* const name : {"gas/Acceleration", "gas/Coordinates"})
      add(file, name, {4, 3}, ramp_values({3, 4, 1}));
  });
  EXPECT_EQ(formats::open_points(path)->info().part, "/gas/Coordinates");
}

TEST_F(Hdf5, ImarisLosesItsPaddingAndHasItsVoxelSizeChannelsTimesAndLevels) {
  const auto path = write("a.ims", [&](hid_t file) {
    const auto describe = [&](const std::string& group, const std::map<std::string, std::string>& texts) {
      for (const auto& [key, text] : texts) {
        const hsize_t letters = text.size();
        H5Awrite(
            H5Acreate_by_name(file, group.c_str(), key.c_str(), H5T_C_S1,
                              H5Screate_simple(1, &letters, nullptr), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
            H5T_C_S1, text.data());
      }
    };
    for (int i = 0; i < 8; ++i) {
      const std::string group =
          fmt::format("DataSet/ResolutionLevel {}/TimePoint {}/Channel {}", i / 4, i / 2 % 2, i % 2);
      add(file, (group + "/Data").c_str(), {4, 8, 16}, ramp_values({16, 8, 4}, 1000 * i), H5T_STD_U16LE,
          in_chunks("d"));
      describe(group,
               {{"ImageSizeX", i < 4 ? "10" : "5"}, {"ImageSizeY", i < 4 ? "6" : "3"}, {"ImageSizeZ", "3"}});
    }
    for (const char* const group : {"DataSetInfo", "DataSetInfo/Image", "DataSetInfo/Channel 1"})
      H5Gcreate2(file, group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    describe("DataSetInfo/Channel 1", {{"Name", "GFP"}});
    describe("DataSetInfo/Image", {{"ExtMin0", "100"},
                                   {"ExtMax0", "102.5"},
                                   {"ExtMin1", "0"},
                                   {"ExtMax1", "3"},
                                   {"ExtMin2", "-6"},
                                   {"ExtMax2", "0"},
                                   {"Unit", "nm"}});
  });
  const auto image = formats::open_volume(path);
  EXPECT_EQ(shape_of(*image), (Shape{10, 6, 3, 2, 2}));
  EXPECT_TRUE(has_values(*image, {10, 6, 3}, [](glm::ivec3 at) { return ramp(at) + 2000; }, {.time = 1}));
  EXPECT_TRUE(
      has_values(*image, {5, 3, 3}, [](glm::ivec3 at) { return ramp(at) + 5000; }, {.channel = 1}, 1));
  EXPECT_THAT(image->info().spacing, is_near(0.25, 0.5, 2));
  EXPECT_THAT(image->info().origin, is_near(100.125, 0.25, -5));
  EXPECT_EQ(image->info().length_unit, "nm");
  EXPECT_THAT(image->info().channel_names, testing::ElementsAre("", "GFP"));
}

TEST_F(Hdf5, TextInRecordsIsNeverFetched) {
  struct Named {
    const char* name;
    std::array<double, 3> position;
  };
  const auto path = write("a.h5", [&](hid_t file) {
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);
    const hid_t record = H5Tcreate(H5T_COMPOUND, sizeof(Named));
    const hsize_t three = 3;
    H5Tinsert(record, "name", offsetof(Named, name), text);
    H5Tinsert(record, "position", offsetof(Named, position), H5Tarray_create2(H5T_NATIVE_DOUBLE, 1, &three));
    const std::array<Named, 2> rows = {{{"first", {1, 2, 3}}, {"second", {4, 5, 6}}}};
    H5Dwrite(add(file, "records", {2}, {}, record), record, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows.data());
  });
  std::string bytes = read_file(path);
  bytes.replace(bytes.find("GCOL"), 4, "gone");
  EXPECT_THAT(summarize(*formats::open_points(scratch.write("b.h5", bytes))).bounds.max, is_near(4, 5, 6));
}

TEST_F(Hdf5, OtherFilesAreReadFromBesideItOrNamed) {
  const auto data = write("data.h5", [&](hid_t file) { add(file, "d", {4, 5, 7}, ramp_values({7, 5, 4})); });
  const auto linked = write("linked.h5", [&](hid_t file) {
    H5Lcreate_external("data.h5", "d", file, "link", H5P_DEFAULT, H5P_DEFAULT);
  });
  const auto grouped = write("grouped.h5", [&](hid_t file) {
    H5Lcreate_external("data.h5", "/", file, "group", H5P_DEFAULT, H5P_DEFAULT);
  });
  const auto gathered = write("virtual.h5", [&](hid_t file) {
    const std::array<hsize_t, 3> shape = {4, 5, 7};
    const hid_t space = H5Screate_simple(3, shape.data(), nullptr);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_virtual(creation, space, "data.h5", "d", space);
    add(file, "v", {4, 5, 7}, {}, H5T_STD_I16BE, creation);
  });
  for (const auto& path : {linked, grouped, gathered})
    EXPECT_TRUE(has_values(*formats::open_volume(path), {7, 5, 4}, ramp)) << path;
  EXPECT_TRUE(is_refused(scratch.write("brain.mnc", read_file(data)), "mnc2nii"));
  remove(data);
  EXPECT_TRUE(is_refused(linked, "leads nowhere"));
  EXPECT_TRUE(is_refused(gathered, "data.h5"));
}

TEST_F(Hdf5, DamageAndAbsurdSizesAreRefused) {
  EXPECT_TRUE(is_refused(
      write("huge.h5",
            [&](hid_t file) { add(file, "d", {9000, 9000, 9000}, {}, H5T_STD_I16BE, in_chunks()); }),
      "stores 0 of"));
  const auto path = write("a.h5", [&](hid_t file) {
    add(file, "d", {4, 5, 7}, ramp_values({7, 5, 4}), H5T_STD_I16BE, in_chunks("f"));
  });
  expect_damage_is_survived(path, path);
  std::string bytes = read_file(path);
  bytes[bytes.size() - 20] ^= 1;
  EXPECT_TRUE(is_refused(scratch.write("b.h5", bytes), "does not unpack"));
}

}  // namespace
}  // namespace tandem::test
