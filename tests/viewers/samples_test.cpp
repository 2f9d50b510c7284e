#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <support/programs.hpp>
#include <support/studio.hpp>
#include <support/volume_files.hpp>
#include <tandem/io/detail/voxel_box.hpp>

namespace tandem::test {

class Viewers : public Studio {
 protected:
  static Outcome describe(const std::string& viewer, const std::filesystem::path& path,
                          std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {path.string(), "--describe"});
    // With no OpenCL driver and no display in reach.
    return run_to_end({.program = sample_path(viewer),
                       .arguments = flags,
                       .environment = {{"OCL_ICD_VENDORS", "/nonexistent"}, {"DISPLAY", std::nullopt}}});
  }

  Outcome render(const std::string& viewer, std::vector<std::string> arguments,
                 const std::string& size = "160x120") const {
    arguments.insert(arguments.end(), {"--headless", "--size", size, "--screenshot",
                                       options.screenshot.string(), "--report", options.report.string()});
    return run_to_end({.program = sample_path(viewer), .arguments = arguments, .directory = scratch.path()});
  }

  Picture picture(const std::string& viewer, const std::vector<std::string>& arguments) const {
    const Outcome outcome = render(viewer, arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    Picture result = read_png(options.screenshot);
    // Left of any colour bar.
    int shown = 0;
    for (int i = 0; i < 80 * result.height; ++i)
      shown += result.at(i % 80, i / 80) != result.at(0, 0) ? 1 : 0;
    EXPECT_GT(shown, 300);
    return result;
  }
};

TEST_F(Viewers, SayWhichChannelAndTimeStepTheyShow) {
  const std::string text =
      "NRRD0004\ntype: uchar\ndimension: 5\nsizes: 2 1 1 1 3\nencoding: text\n\n1 2 3 4 5 6";
  const std::filesystem::path file = scratch.write("a.nrrd", text);
  for (const char* viewer : {"volume", "view"}) {
    EXPECT_THAT(describe(viewer, file).errors, testing::AllOf(testing::HasSubstr("channel 0 of 0 to 1"),
                                                              testing::HasSubstr("time step 0 of 0 to 2")));
    const Outcome chosen = describe(viewer, file, {"--channel", "1", "--time", "2"});
    EXPECT_EQ(nlohmann::json::parse(chosen.output)["mean"], 6);
    EXPECT_EQ(chosen.errors, "");
    for (const char* flag : {"--channel", "--time", "--part"})
      EXPECT_EQ(describe(viewer, file, {flag, "3"}).status, 2) << flag;
  }
}

TEST_F(Viewers, ViewDescribesAPartWithANameThatIsNotUtf8) {
  const std::filesystem::path grid =
      scratch.write("a.vtk",
                    "# vtk DataFile Version 2.0\n\nASCII\nDIMENSIONS 2 1 1\nPOINT_DATA 2\nSCALARS a int\n1 "
                    "2\nSCALARS b\xE9 char\n3 5\n");
  EXPECT_EQ(nlohmann::json::parse(describe("view", grid, {"--part", "b\xE9"}).output),
            nlohmann::json::parse(R"({
      "kind": "volume", "size": [2, 1, 1], "type": "int8", "spacing": [1, 1, 1], "min": 3, "max": 5, "mean": 4, "channels": 1,
      "time_steps": 1, "origin": [0, 0, 0], "part": "b\uFFFD", "parts": ["a", "b\uFFFD"]})"));
}

TEST_F(Viewers, ViewDescribesEachKindOfFile) {
  EXPECT_THAT(describe("view", scratch.write("v_1x1x1_uint8.raw", "1")).output,
              testing::HasSubstr(R"("kind":"volume")"));
  const std::filesystem::path cloud = scratch.write("a.csv", "x,y,z\n1,2,3\nNA,5,6\n");
  const Outcome points = describe("view", cloud);
  EXPECT_EQ(points.output, "{\"kind\":\"points\",\"count\":1,\"min\":[1.0,2.0,3.0],\"max\":[1.0,2.0,3.0]}\n");
  EXPECT_THAT(points.errors, testing::HasSubstr("left out"));
  EXPECT_EQ(describe("view", cloud, {"--channel", "0"}).status, 2);
  const std::filesystem::path mesh =
      scratch.write("a.stl",
                    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
                    "0\nendloop\nendfacet\nendsolid a\n");
  EXPECT_EQ(nlohmann::json::parse(describe("view", mesh).output),
            nlohmann::json::parse(R"({"kind": "mesh", "triangles": 1, "min": [0, 0, 0], "max": [1, 2, 0]})"));
}

TEST_F(Viewers, ViewDrawsAFileAsTheNarrowProgramDoes) {
  const std::string file = scratch.write("v_2x2x2_uint8.raw", "az0zzaz0").string();
  EXPECT_TRUE(same_pixels(picture("view", {file, "--set", "mode=maximum", "--set", "scale_bar=off", "--set",
                                           "triad=off", "--set", "panes=off"}),
                          picture("volume", {file, "--set", "mode=maximum"})));
}

TEST_F(Viewers, AnEmptyMaskIsEmptyAndABlankChannelIsPassedOver) {
  std::string pairs;
  for (const char value : std::string_view("az0zzaz0")) pairs += {'\0', value};
  const std::string file = scratch.write("a.npy", npy_file("'|u1'", "(2, 2, 2, 2)", pairs)).string();
  picture("volume", {file});
  EXPECT_THAT(render("volume", {file, "--channel", "0"}).errors, testing::HasSubstr("the same value"));
  const Picture empty = read_png(options.screenshot);
  for (int x = 0; x < 45; ++x) EXPECT_EQ(empty.at(x, 60), empty.at(0, 0)) << x;  // Left of the colour bar.
}

TEST_F(Viewers, ASliceOfLabelsHasNoValuesBetweenThem) {
  std::string voxels;
  for (int i = 0; i < 512; ++i) voxels += static_cast<char>(i / 8 % 8 < 4 ? 3 : 9);
  const std::vector<std::string> slice = {scratch.write("v_8x8x8_uint8.raw", voxels).string(), "--set",
                                          "mode=none", "--set", "slices=z"};
  const auto with = [&](const std::string& sampling) {
    std::vector<std::string> arguments = slice;
    arguments.insert(arguments.end(), {"--set", "sampling=" + sampling});
    return picture("volume", arguments);
  };
  const Picture automatic = with("automatic");
  EXPECT_TRUE(same_pixels(automatic, with("nearest")));
  EXPECT_FALSE(same_pixels(automatic, with("linear")));
}

TEST_F(Viewers, DescribeNeedsNoGpu) {
  EXPECT_EQ(nlohmann::json::parse(
                describe("points", scratch.write("a 'b'.CSV", "X;Y;Z\r\n1,5;2;3\r\n4;5;-6\r\n")).output),
            nlohmann::json::parse(R"({"count": 2, "min": [1.5, 2, -6], "max": [4, 5, 3]})"));
  EXPECT_EQ(
      nlohmann::json::parse(describe("volume", scratch.write("v_2x1x1_int8.raw", "\xFE\x05")).output),
      nlohmann::json::parse(
          R"({"size": [2, 1, 1], "type": "int8", "spacing": [1, 1, 1], "min": -2, "max": 5, "mean": 1.5})"));
}

TEST_F(Viewers, ADescriptionLeavesOutWhatIsDeclaredMissing) {
  const Outcome outcome =
      run_to_end({.program = sample_path("volume"),
                  .arguments = {scratch.write("v_3x1x1_int8.raw", "\x80\x03\x05").string(), "--describe",
                                "--missing", "-128"}});
  EXPECT_THAT(outcome.output, testing::HasSubstr(R"("min":3.0,"max":5.0,"mean":4.0})"));
}

TEST_F(Viewers, AMissingCutOrUnknownFileGivesOneMessageAndStatusOne) {
  const std::string las = las_file({{}, {}});
  const std::array<std::array<std::string, 3>, 10> cases = {{
      {"view", (scratch / "absent.vti").string(), "Check the path"},
      {"view", scratch.write("a.e57", "ASTM-E57").string(), "pdal"},
      {"points", (scratch / "absent.las").string(), "Check the path"},
      {"points", scratch.write("cut.las", las.substr(0, las.size() - 1)).string(), "is cut short"},
      {"points", scratch.write("empty.ply", "").string(), "is empty"},
      {"points", scratch.write("noise.bin", "\x01\x02").string(), "Convert it to LAS"},
      {"volume", (scratch / "absent.nii").string(), "Check the path"},
      {"volume", scratch.write("cut.nii", nifti1_header({900, 900, 900, {}})).string(), "is cut short"},
      {"volume", scratch.write("cut.nii.gz", deflated(nifti1_header({9, 9, 9, {}}))).string(),
       "is cut short"},
      {"volume", scratch.write("noise.dat", "\x01\x02").string(), "--raw"},
  }};
  for (const auto& [viewer, path, advice] : cases) {
    const Outcome outcome = render(viewer, {path});
    EXPECT_EQ(outcome.status, 1) << path;
    EXPECT_THAT(outcome.errors, testing::AllOf(testing::HasSubstr(path), testing::HasSubstr(advice)));
    EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
    EXPECT_FALSE(std::filesystem::exists(options.screenshot));
  }
}

TEST_F(Viewers, AnOutputDoesNotReplaceTheData) {
  const std::filesystem::path file = scratch.write("scan", "1 2 3\n");
  for (const char* flag : {"--report", "--screenshot"}) {
    const Outcome outcome = run_to_end(
        {.program = sample_path("points"), .arguments = {file.string(), "--headless", flag, file.string()}});
    EXPECT_EQ(outcome.status, 2) << flag;
    EXPECT_EQ(std::filesystem::file_size(file), 6U) << flag;
  }
}

TEST_F(Viewers, ADescriptionThatCannotBeWrittenIsAFailure) {
  const Outcome outcome =
      run_to_end({.program = "/bin/sh",
                  .arguments = {"-c", R"("$0" "$1" --describe >/dev/full)", sample_path("points").string(),
                                scratch.write("one.xyz", "1 2 3\n").string()}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("standard output"));
}

// It may have no name in that folder yet.
bool has_file_open_in(const ChildProcess& child, const std::filesystem::path& folder) {
  std::error_code closed;
  return std::ranges::any_of(std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", child.id())),
                             [&](const std::filesystem::path& descriptor) {
                               return read_symlink(descriptor, closed).parent_path() == folder;
                             });
}

TEST_F(Viewers, ASignalDoesNotWaitForTheRestOfHugeData) {
  const std::filesystem::path sparse = scratch.write("v_8192x8192x8192_uint8.raw", "");
  std::filesystem::resize_file(sparse, Bytes{1} << 39);
  const std::array<std::vector<std::string>, 2> commands = {
      {{"points", "--set", "count=1e11"}, {"volume", sparse.string(), "--describe"}}};
  for (const std::vector<std::string>& command : commands) {
    const Scratch outputs;
    std::vector<std::string> arguments(command.begin() + 1, command.end());
    arguments.insert(arguments.end(), {"--headless", "--size", "64x48", "--screenshot", "a.png", "--report",
                                       "a.json", "--trace", "t.json"});
    ChildProcess child(
        {.program = sample_path(command[0]), .arguments = arguments, .directory = outputs.path()});
    // Outputs are opened once signals are being handled.
    ASSERT_TRUE(eventually([&] { return has_file_open_in(child, outputs.path()); }));
    kill(child.id(), SIGINT);
    const Outcome outcome = finish(child);
    EXPECT_EQ(outcome.status, 130) << outcome.errors;
    EXPECT_EQ(outcome.output, "");
    EXPECT_TRUE(std::filesystem::exists(outputs / "a.json"));
    EXPECT_FALSE(std::filesystem::exists(outputs / "a.png"));
  }
}

TEST_F(Viewers, AFlagAboutTheFileNeedsOne) {
  const std::array<std::array<std::string, 3>, 6> cases = {{{"points", "--columns", "x,y,z"},
                                                            {"points", "--decimal", "comma"},
                                                            {"volume", "--raw", "1x1x1_uint8"},
                                                            {"volume", "--spacing", "1,1,2"},
                                                            {"volume", "--missing", "0"},
                                                            {"volume", "--cache-limit", "1G"}}};
  for (const auto& [viewer, flag, value] : cases) {
    const Outcome outcome = render(viewer, {flag, value});
    EXPECT_EQ(outcome.status, 2) << flag;
    EXPECT_THAT(outcome.errors, testing::HasSubstr(flag + " needs a file"));
  }
}

TEST_F(Viewers, WrongFlagsGiveStatusTwo) {
  const std::string file = scratch.write("v_1x1x1_uint8.raw", "1").string();
  EXPECT_EQ(render("points", {"--describe"}).status, 2);
  EXPECT_EQ(render("points", {file, "--decimal", "dot"}).status, 2);
  for (const char* flag : {"--raw", "--spacing", "--missing", "--transfer", "--cache-limit"}) {
    EXPECT_EQ(render("volume", {file, flag, "wrong"}).status, 2) << flag;
  }
}

TEST_F(Viewers, ABudgetTooSmallIsExplained) {
  const Outcome outcome = render("points", {"--set", "count=1000", "--budget", "100K"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("100 KiB"));
}

TEST_F(Viewers, EachRunsOnGeneratedDataInCheckMode) {
  EXPECT_TRUE(same_pixels(picture("points", {"--set", "count=30000", "--check"}),
                          picture("points", {"--set", "count=30000"})));
  EXPECT_TRUE(same_pixels(picture("volume", {"--set", "side=32", "--set", "slices=all", "--check"}),
                          picture("volume", {"--set", "side=32", "--set", "slices=all"})));
}

TEST_F(Viewers, ThePictureDoesNotDependOnTheFilesUnitsOrOrigin) {
  const auto points = [&](double unit) {
    std::string text = "x y z r g b\n";
    for (int i = 0; i < 4096; ++i) {
      const glm::dvec3 at = glm::dvec3(glm::ivec3(i % 16, i / 16 % 16, i / 256)) * unit;
      text += fmt::format("{} {} {} 200 200 200\n", at.x, at.y, at.z);
    }
    return picture("points", {scratch.write("cube.xyz", text).string()});
  };
  const auto volume = [&](double unit, double origin) {
    const std::string header = fmt::format(
        "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 2 2 2\nencoding: raw\nspace dimension: 3\n"
        "space directions: ({0},0,0) (0,{0},0) (0,0,{0})\nspace origin: ({1},{1},0)\n\n",
        unit, origin);
    return picture("volume", {scratch.write("cube.nrrd", header + "az0zzaz0").string()});
  };
  // Rounding may move an edge by a pixel.
  const auto differences = [](const Picture& a, const Picture& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i)
      count += std::abs(a.pixels[i].r - b.pixels[i].r) > 24 ? 1 : 0;
    return count;
  };
  const Picture plain_points = points(1);
  const Picture plain_volume = volume(1, 0);
  for (const double unit : {3e21, 1e-25}) {
    EXPECT_LT(differences(points(unit), plain_points), 200) << unit;
    EXPECT_LT(differences(volume(unit, 0), plain_volume), 200) << unit;
  }
  EXPECT_LT(differences(volume(0.1, 5e6), plain_volume), 200);
}

TEST_F(Viewers, PublicScansLookTheSameUnderABudgetOfHalfTheirSize) {
  const char* const corpus = std::getenv("TANDEM_CORPUS");
  if (corpus == nullptr || *corpus == '\0')
    GTEST_SKIP() << "TANDEM_CORPUS does not name a folder of public files";
  for (const char* name : {"stent.nrrd", "bonsai.nii.gz", "CT_AVM.nii.gz", "autzen_trim.las"}) {
    SCOPED_TRACE(name);
    const std::filesystem::path path = std::filesystem::absolute(corpus) / name;
    const bool is_points = path.extension() == ".las";
    const Bytes size =
        is_points ? std::filesystem::file_size(path)
                  : voxel_count(VolumeFile(path).info().size) * size_of(VolumeFile(path).info().type);
    const std::string viewer = is_points ? "points" : "volume";
    const Picture ample = picture(viewer, {path.string()});
    EXPECT_TRUE(same_pixels(picture(viewer, {path.string(), "--budget", std::to_string(size / 2)}), ample));
    EXPECT_GT(report()["memory"]["evictions"], 0);
  }
}

}  // namespace tandem::test
