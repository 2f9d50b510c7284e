// The viewer without a window: sessions as stored data, and what it makes of files.

#include <support/programs.hpp>
#include <support/studio.hpp>
#include <support/volume_files.hpp>

#include "session_file.hpp"
#include "small_files.hpp"
#include "viewer.hpp"

namespace tandem::test {

class Sessions : public Studio {
 protected:
  const std::filesystem::path stored =
      std::filesystem::path(TANDEM_SOURCE_DIR) / "tests/view/fixtures/session-1/scene.tandem";
};

TEST_F(Sessions, OneOfVersionOneOpensWhole) {
  const nlohmann::json json = read_json(stored);
  name_files(options, {stored});
  options.size = {320, 200};
  const Picture picture = shoot([&](App& app) {
    viewer::Viewer program(app, std::nullopt);
    for (Frame& frame : app.frames()) program.run_frame(frame);
    const auto& entries = program.scene().entries();
    ASSERT_EQ(entries.size(), 3U);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      EXPECT_EQ(entries[i].flags, json["files"][i]["flags"].get<TextValues>());
      EXPECT_THAT(entries[i].file->state(),
                  testing::IsSupersetOf(json["files"][i]["settings"].get<TextValues>()));
    }
    EXPECT_EQ(entries[0].file->bounds().max, glm::dvec3(3, 4.5, 6));
    EXPECT_EQ(app.camera().target, glm::dvec3(5, 4, 3));
    EXPECT_TRUE(app.camera().parallel);
    EXPECT_EQ(app.transfer_edits(), json["transfer_functions"].get<TextValues>());
    EXPECT_EQ(program.tools().measurements.at(0).text(program.scene().unit()), "5 mm");
  });
  // The camera looks down, and a millimetre is ten pixels. The user has edited the block from red to blue.
  EXPECT_THAT(picture.at(120, 120), ShowsLit(blue));
  EXPECT_THAT(picture.at(195, 130), ShowsLit(green));
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Sessions, ADamagedOneIsRefusedWithItsCause) {
  scratch.write("a.xyz", lawn_xyz());
  const std::string start = R"({"tandem_session": 1, "files": [{"path": "a.xyz", "kind": "points")";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1, column 1"},
      {start, "unexpected end of input"},
      {std::string(100'000, '['), "nested too deeply"},
      {"[]", "tandem_session"},
      {R"({"tandem_session": 2})", "later release"},
      {R"({"tandem_session": 1})", "no \"files\""},
      {R"({"tandem_session": 1, "files": [{"path": "a.xyz", "kind": "cloud"}]})", "not 'cloud'"},
      {start + R"(, "flags": {"--cache-dir": "x"}}]})", "'--cache-dir' is no flag"},
      {start + R"(, "settings": {"color": null}}]})", "\"color\" should be text"},
      {start + R"(}], "scene": {"camera_target": "1 2 nan"}})", "'camera_target' is '1 2 nan'"},
      {start + R"(}], "scene": {"camera_target": "1 2 3", "camera_distance": -1}})", "camera_distance"},
      {start + R"(}], "measurements": [{"from": [1, 2]}]})", "three numbers"}};
  for (const auto& wrong : cases)
    EXPECT_TRUE(fails_with(ErrorCode::file_format, {"a.tandem", wrong.second},
                           [&] { viewer::read_session(scratch.write("a.tandem", wrong.first)); }));

  const Outcome outcome = run_to_end(
      {.program = sample_path("view"),
       .arguments = {
           scratch.write("b.tandem", R"({"tandem_session": 1, "files": [{"path": "gone.las"}]})").string(),
           "--headless"}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("gone.las', which is not there"));
}

TEST_F(Sessions, ANameInAnyEncodingComesBack) {
  const std::filesystem::path data = scratch.write("caf\xE9 \"a\"\\\n.xyz", lawn_xyz());
  const TextValues flags{{"--part", "\xFF"}};
  viewer::write_session(
      scratch / "a.json",
      {.files = {{.path = data, .kind = FileKind::points, .flags = flags, .state = TextValues()}}});
  EXPECT_TRUE(viewer::is_session(scratch / "a.json"));
  const viewer::Order read = viewer::read_session(scratch / "a.json").files.at(0);
  EXPECT_TRUE(std::filesystem::equivalent(read.path, data));
  EXPECT_EQ(read.flags, flags);
}

using SceneFiles = Studio;

TEST_F(SceneFiles, AScaledVoxelHasFewDigitsAndAMeshInMetresJoinsAScanInMillimetres) {
  std::string header = nifti1_header({2, 1, 1, {}});
  put(header, 112, 2.208627462387085F);
  put(header, 123, char{2});  // This stands for millimetres.
  // The corners are (0, 0, 0), (1, 0, 0) and (0, 2, 0).
  const std::string gltf =
      R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA"}]})";
  name_files(options, {scratch.write("a.nii", header + packed<std::uint16_t>(std::array{3, 101})),
                       scratch.write("b.gltf", gltf)});
  options.screenshot.clear();
  App app(options);
  viewer::Viewer program(app, std::nullopt);
  const viewer::SceneFile& scan = *program.scene().entries().at(0).file;
  const viewer::SceneFile& mesh = *program.scene().entries().at(1).file;
  EXPECT_THAT(
      scan.read({.index = 1, .position = {1, 0, 0}, .value = 101 * double{2.208627462387085F}}).value().text,
      testing::ContainsRegex(" 223\\.1($|[^0-9])"));
  EXPECT_EQ(mesh.bounds().max, glm::dvec3(1000, 2000, 0));
  program.scene().close(&scan);
  EXPECT_EQ(program.scene().unit().name, "mm");
}

TEST_F(SceneFiles, TheFilesOfOneVolumeOpenItOnceAndNoReportNamesAPatientsScan) {
  const Voxels shape{2, 2, 2, {}};
  name_files(options,
             {scratch.write(
                  "Secret.mhd",
                  meta_header(shape, "TransformMatrix = 1 0 0 0 1 0 0 0 1\r\nElementDataFile = Secret.raw")),
              scratch.write("block.nrrd", block_nrrd()), scratch.write("Secret.raw", "a0b0c0d0e0f0g0h0")});
  options.parameters = {{"panes", "off"}};
  shoot([&](App& app) {
    viewer::Viewer program(app, std::nullopt);
    for (Frame& frame : app.frames()) program.run_frame(frame);
    ASSERT_EQ(program.scene().entries().size(), 2U);
    EXPECT_EQ(program.scene().entries()[1].file->name(), "block.nrrd");
  });
  EXPECT_THAT(read_file(options.report), testing::AllOf(testing::HasSubstr("rays of volume 'scan'"),
                                                        testing::Not(testing::HasSubstr("Secret"))));
}

TEST_F(SceneFiles, CloudsInDegreesLineUpAndAFileWithoutAUnitGetsANote) {
  name_files(options, {scratch.write("a.csv", "lon,lat,alt\n10,50,0\n10.01,50.01,5\n10,50,1\n"),
                       scratch.write("b.csv", "lon,lat,alt\n10.01,50.01,5\n10.02,50.05,9\n10.02,50.05,8\n"),
                       scratch.write("c.xyz", "1 2 3\n4 5 7\n")});
  options.screenshot.clear();
  App app(options);
  viewer::Viewer program(app, std::nullopt);
  const auto& files = program.scene().entries();
  EXPECT_EQ(files.at(0).file->bounds().max, files.at(1).file->bounds().min);
  EXPECT_THAT(program.scene().notes_of(*files.at(1).file), testing::IsEmpty());
  EXPECT_THAT(program.scene().notes_of(*files.at(2).file),
              testing::ElementsAre(testing::EndsWith("to be in m.")));
}

TEST_F(SceneFiles, AModelInLpsCoordinatesLiesWhereItsScanDoes) {
  name_files(options,
             {scratch.write("a.obj", "# 3D Slicer output. SPACE=LPS\nv 1 2 3\nv 4 2 3\nv 1 5 6\nf 1 2 3\n")});
  options.screenshot.clear();
  App app(options);
  viewer::Viewer program(app, std::nullopt);
  const Bounds bounds = program.scene().entries().at(0).file->bounds();
  EXPECT_EQ(bounds.min, glm::dvec3(-4, -5, 3));
  EXPECT_EQ(bounds.max, glm::dvec3(-1, -2, 6));
}

TEST_F(SceneFiles, AMeshOnAMapIsDrawnAsItIsAtZero) {
  options.parameters = {{"triad", "off"}, {"scale_bar", "off"}};
  const auto picture_at = [&](double x, double y) {
    std::string obj;
    for (const glm::dvec2 corner : {glm::dvec2(0, 0), glm::dvec2(0.625, 0.0625), glm::dvec2(0.125, 0.6875)})
      obj += fmt::format("v {} {} 0\n", x + corner.x, y + corner.y);
    name_files(options, {scratch.write("a.obj", obj + "f 1 2 3\n")});
    return shoot([&](App& app) {
      viewer::Viewer program(app, std::nullopt);
      for (Frame& frame : app.frames()) program.run_frame(frame);
    });
  };
  const Picture near = picture_at(0, 0);
  EXPECT_GT(std::ranges::count_if(near.pixels, [](Pixel at) { return at.g > 60; }), 200);
  EXPECT_TRUE(same_pixels(picture_at(500'000, 5'000'000), near));
}

TEST_F(SceneFiles, DescribingAFilmFindsACutInItsLastStep) {
  const std::string film =
      "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 1 1 3\nkinds: space space space time\nencoding: "
      "gzip\n\n" +
      deflated("abcdef");
  const auto describe = [&](const std::string& contents) {
    return run_to_end({.program = sample_path("view"),
                       .arguments = {scratch.write("film.nrrd", contents).string(), "--describe"}});
  };
  EXPECT_EQ(nlohmann::json::parse(describe(film).output)["mean"], 97.5);
  const Outcome cut = describe(film.substr(0, film.size() - 5));
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.errors, testing::HasSubstr("film.nrrd' is cut short"));
}

}  // namespace tandem::test
