// The jobs that the viewer does with scans, and with volumes of several channels and time steps.

#include <fmt/format.h>
#include <imgui_internal.h>

#include <functional>
#include <support/volume_files.hpp>

#include <tandem/formats/open.hpp>

#include "app/session.hpp"
#include "scan/scan_file.hpp"
#include "util/internals.hpp"
#include "viewer_window.hpp"

namespace tandem::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The numbers of a volume of 12 by 12 by 12, as 16 bits.
std::string cube_of(const std::function<int(glm::ivec3)>& number) {
  std::vector<int> numbers(12 * 12 * 12);
  for (int i = 0; i < std::ssize(numbers); ++i) numbers[i] = number({i % 12, i / 12 % 12, i / 144});
  return packed<std::uint16_t>(numbers);
}

/// A phantom whose axes run in these directions of right, anterior, superior. Its mark fills the patient's
/// left third, but for the back and the bottom.
std::string marked_phantom(const glm::dmat3& directions) {
  return cube_of([&](glm::ivec3 voxel) {
    const glm::dvec3 at = directions * (glm::dvec3(voxel) - 5.5);
    return at.x < -2 && at.y > -2 && at.z > -2 ? 1000 : 100;
  });
}

/// One slice in DICOM's explicit little-endian syntax.
std::string dicom_slice(int z, const std::string& pixels) {
  const auto element = [](int group, int number, const std::string& type, std::string value) {
    if (value.size() % 2 == 1) value += type == "UI" ? '\0' : ' ';
    const std::string length = type == "OW"
                                   ? std::string(2, '\0') + bytes_of(static_cast<std::uint32_t>(value.size()))
                                   : bytes_of(static_cast<std::uint16_t>(value.size()));
    return packed<std::uint16_t>(std::array{group, number}) + type + length + value;
  };
  const auto image = [&](int number, std::uint16_t value) {
    return element(0x28, number, "US", bytes_of(value));
  };
  const std::string meta = element(2, 0x10, "UI", "1.2.840.10008.1.2.1");
  return std::string(128, '\0') + "DICM" +
         element(2, 0, "UL", bytes_of(static_cast<std::uint32_t>(meta.size()))) + meta +
         element(8, 0x16, "UI", "1.2.840.10008.5.1.4.1.1.2") +
         element(8, 0x18, "UI", fmt::format("1.2.{}", z)) + element(0x20, 0xE, "UI", "1.3") +
         element(0x20, 0x32, "DS", fmt::format("0\\0\\{}", z)) + element(0x20, 0x37, "DS", R"(1\0\0\0\1\0)") +
         image(2, 1) + element(0x28, 4, "CS", "MONOCHROME2") + image(0x10, 12) + image(0x11, 12) +
         element(0x28, 0x30, "DS", R"(1\1)") + image(0x100, 16) + image(0x101, 16) + image(0x102, 15) +
         image(0x103, 0) + element(0x7FE0, 0x10, "OW", pixels);
}

class ScanJobs : public ViewerWindow {
 protected:
  const engine::ViewportState& pane(const std::string& name) {
    const auto all = engine::Internals::session(*app).graphics().get().renderer.viewports().in_order();
    return **std::ranges::find(all, name, &engine::ViewportState::name);
  }

  /// The letters at a pane's left, right, top and bottom.
  std::vector<std::string> letters(const std::string& name) {
    std::vector<std::string> found;
    for (const auto& drawn : pane(name).views()) {
      if (const std::string text = drawn.view->description(); text.starts_with("Label"))
        found.push_back(text.substr(5));
    }
    return found;
  }

  /// Which way a pane's white pixels lie from its middle, to the right and upward.
  std::pair<int, int> side_of_mark(const std::string& name) {
    const Picture screen = desktop->screen();
    const auto [corner, size] = pane(name).rect;
    glm::ivec2 sum(0);
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        if (screen.at(corner.x + x, corner.y + y) == Pixel{255, 255, 255, 255})
          sum += glm::ivec2(x, y) - size / 2;
      }
    }
    const auto side = [](int total) { return total > 20'000 ? 1 : total < -20'000 ? -1 : 0; };
    return {side(sum.x), -side(sum.y)};
  }

  /// Opens the colour picker in this row, drags to its white corner, and closes it by a click elsewhere.
  void pick_white(const std::string& row) {
    press(row + "/##color/##ColorButton");
    turn(*app, 1);
    const ImVec2 corner = ImGui::GetCurrentContext()->OpenPopupStack.back().Window->Pos;
    drag({corner.x + 40, corner.y + 40}, {corner.x, corner.y});
    click({100, 20});
  }

  std::string readout() {
    return file<viewer::ScanFile>().readout(file<viewer::ScanFile>().crosshair()).front();
  }
  double saved(const std::string& key) { return std::stod(file().state().at(key)); }
  Pixel axial_color(glm::dvec3 position) {
    settle();
    return color_at(pixel_of(position, "axial"));
  }
};

TEST_F(ScanJobs, LeftIsLeftInEveryFormat) {
  const Voxels shape{12, 12, 12, {}};
  const glm::dmat3 lps({-1, 0, 0}, {0, -1, 0}, {0, 0, 1});
  const glm::dmat3 las({-1, 0, 0}, {0, 1, 0}, {0, 0, 1});
  // The first holds sagittal slices, and the second is turned about y and has its z mirrored.
  std::string sform = nifti1_header(shape);
  put(sform, 254, std::int16_t{1});
  sform.replace(280, 48, packed<float>(std::array{0, 0, -1, 0, -1, 0, 0, 0, 0, 1, 0, 0}));
  std::string qform = nifti1_header(shape);
  put(qform, 252, std::int16_t{1});
  put(qform, 76, -1.0F);
  put(qform, 260, 1.0F);
  std::string analyze = nifti1_header(shape).substr(0, 348).replace(344, 4, 4, '\0');
  put(analyze, 108, 0.0F);
  scratch.write("analyze.img", marked_phantom(las));
  const auto nrrd = [&](std::string_view space, std::string_view directions) {
    return nrrd_header(
        shape, fmt::format("type: ushort\nendian: little\nencoding: raw\nspace: {}\nspace directions: {}\n\n",
                           space, directions));
  };
  std::vector<std::filesystem::path> files = {
      scratch.write("sform.nii", sform + marked_phantom({{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}})),
      scratch.write("qform.nii", qform + marked_phantom(las)),
      scratch.write("analyze.hdr", analyze),
      scratch.write("lps.nrrd",
                    nrrd("left-posterior-superior", "(1,0,0) (0,1,0) (0,0,1)") + marked_phantom(lps)),
      scratch.write("ras.nrrd", nrrd("RAS", "(1,0,0) (0,1,0) (0,0,-1)") +
                                    marked_phantom({{1, 0, 0}, {0, 1, 0}, {0, 0, -1}})),
      scratch.write("coronal.mha",
                    meta_header(shape, "TransformMatrix = 1 0 0 0 0 -1 0 1 0\r\nElementDataFile = LOCAL") +
                        marked_phantom({{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}}))};
  for (int z = 0; z < 12; ++z)
    scratch.write(fmt::format("dicom/{}.dcm", z), dicom_slice(z, marked_phantom(lps).substr(288 * z, 288)));
  try {
    formats::open_volume(scratch / "dicom");
    files.push_back(scratch / "dicom");
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("this build of Tandem cannot read"));
  }

  options.parameters = {{"mode", "none"}, {"sampling", "nearest"}};
  launch({scratch.write("plain_12x12x12_uint16.raw", marked_phantom(glm::dmat3(1)))});
  EXPECT_THAT(letters("axial"), ElementsAre("−x", "+x", "+y", "−y"))
      << "a file without a patient claims no sides";
  EXPECT_EQ(side_of_mark("axial"), std::pair(-1, 1));
  viewer->scene().clear();
  Voxels picture{12, 12, 12, {}};
  for (int i = 0; i < 12 * 12 * 12; ++i) picture.values.push_back(i % 12 < 4 && i / 12 % 12 < 8 ? 1000 : 100);
  viewer->open(write_tiff(scratch / "picture.tif", picture, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
  settle();
  EXPECT_THAT(letters("axial"), ElementsAre("−x", "+x", "−y", "+y")) << "a picture's first row is its top";
  EXPECT_EQ(side_of_mark("axial"), std::pair(-1, 1));
  for (const std::filesystem::path& path : files) {
    SCOPED_TRACE(path.filename());
    viewer->scene().clear();
    viewer->open(path);
    settle();
    EXPECT_THAT(letters("axial"), ElementsAre("R", "L", "A", "P"));
    EXPECT_THAT(letters("coronal"), ElementsAre("R", "L", "S", "I"));
    EXPECT_THAT(letters("sagittal"), ElementsAre("A", "P", "S", "I"));
    EXPECT_EQ(side_of_mark("axial"), std::pair(1, 1));
    EXPECT_EQ(side_of_mark("coronal"), std::pair(1, 1));
  }
  press("Slices");
  choose("sides", 1);
  settle();
  EXPECT_THAT(letters("axial"), ElementsAre("L", "R", "A", "P"));
  EXPECT_EQ(side_of_mark("axial"), std::pair(-1, 1));
  EXPECT_EQ(side_of_mark("coronal"), std::pair(-1, 1));
}

TEST_F(ScanJobs, SlicesWindowLabelsAndCropTakeRealInput) {
  const auto nrrd = [&](const std::string& name, std::string_view geometry, const std::string& voxels) {
    return scratch.write(
        name, nrrd_header(
                  {12, 12, 12, {}},
                  fmt::format("type: ushort\nendian: little\nencoding: raw\nspace: RAS\n{}\n\n", geometry)) +
                  voxels);
  };
  const auto scan = nrrd("scan.nrrd", "space directions: (2,0,0) (0,2,0) (0,0,3)\nspace origin: (10,20,30)",
                         cube_of([](glm::ivec3 at) { return 1 + at.x + 10 * at.z; }));
  // The mask is in centimetres, mirrored, and half as wide. Its two labels meet where x is 21 mm, and are too
  // far apart to be categories as they are.
  const auto mask = nrrd("mask.nrrd",
                         "space directions: (-0.1,0,0) (0,0.1,0) (0,0,0.3)\nspace origin: "
                         "(2.65,2.05,3)\nspace units: \"cm\" \"cm\" \"cm\"\n"
                         "Segment0_Name:=liver\nSegment0_LabelValue:=7",
                         cube_of([](glm::ivec3 at) { return at.y > 7   ? 0
                                                            : at.x < 6 ? 7
                                                                       : 5000; }));
  options.parameters = {{"sampling", "nearest"}};
  launch({scan});

  // A click moves the crosshair in all panes, and the wheel steps by one slice and does not zoom.
  click(pixel_of({14, 36, 48}, "axial"));
  EXPECT_EQ(readout(), "voxel 2, 8, 6:  63");
  EXPECT_THAT(corner_text("sagittal"), HasSubstr("sagittal 2:  R 14.0 mm"));
  EXPECT_THAT(corner_text("coronal"), HasSubstr("coronal 8:  A 36.0 mm"));
  const float distance = app->camera("axial").distance;
  input({"click 4", "click 4", "click 5"});
  EXPECT_THAT(corner_text("axial"), HasSubstr("axial 7:  S 51.0 mm"));
  EXPECT_EQ(app->camera("axial").distance, distance);
  click(pixel_of({14, 36, 36}, "coronal"));
  EXPECT_EQ(readout(), "voxel 2, 8, 2:  23");
  const glm::vec2 held = pixel_of({14, 36, 36}, "coronal");
  input({"keydown ctrl", "click 4", "keyup ctrl"});
  EXPECT_NEAR(app->camera("coronal").distance * 1.2 / (1.04 * 18), 1, 1e-4);
  EXPECT_LT(glm::distance(pixel_of({14, 36, 36}, "coronal"), held), 1.0f);

  // The brain's window runs from 0 to 80, and this voxel is 30.
  const glm::dvec3 probe(28, 24, 36);
  choose("window", 2);
  EXPECT_THAT(axial_color(probe), Shows(sample(Colormap::gray, 30.0f / 80)));
  const glm::vec2 start = glm::floor(pixel_of({20, 30, 36}, "axial"));
  drag(start, start + glm::vec2(40, -24), 3);
  const float width = 80 * std::exp(3 * 40 / 240.0f);
  EXPECT_THAT(axial_color(probe), Shows(sample(Colormap::gray, 0.5f + (30 - (40 - 16)) / width)));
  EXPECT_EQ(file().state().at("window"), "custom");
  EXPECT_EQ(readout(), "voxel 2, 8, 2:  23") << "only the left button moves the crosshair";

  // The face at the greatest x goes to three quarters in a pane, and the top to the middle in the 3D view.
  press("crop_box");
  drag(pixel_of({33, 31, 36}, "axial"), pixel_of({27, 31, 36}, "axial"));
  EXPECT_NEAR(saved("x_to"), 0.75, 0.01);
  const Camera camera = app->camera();
  drag(pixel_of({18, 31, 64.5}), pixel_of({18, 31, 46.5}));
  EXPECT_NEAR(saved("z_to"), 0.5, 0.02);
  EXPECT_EQ(app->camera().yaw, camera.yaw);
  EXPECT_EQ(readout(), "voxel 2, 8, 2:  23");
  press("crop_box");

  const Pixel bare = axial_color({23, 24, 36});
  const Pixel beside = axial_color({23, 31, 36});
  viewer->open(mask);
  settle();
  const auto light = [](Pixel pixel) { return Color{pixel.g / 255.0f}.linear().x; };
  EXPECT_NEAR(light(axial_color({23, 24, 36})), (light(bare) + viewer::color_of_number(7).linear().y) / 2,
              0.02);
  type_into("label_fill", "1");
  EXPECT_THAT(axial_color({21.3, 24, 36}), Shows(viewer::color_of_number(7)));
  EXPECT_THAT(axial_color({20.7, 24, 36}), Shows(viewer::color_of_number(5000)));
  EXPECT_EQ(axial_color({23, 31, 36}), beside);
  EXPECT_EQ(file<viewer::ScanFile>(1).readout({23, 24, 36}).front(), "voxel 4, 4, 2:  7 liver");
  press("label 7");
  EXPECT_EQ(axial_color({23, 24, 36}), bare);
  EXPECT_THAT(axial_color({20.7, 24, 36}), Shows(viewer::color_of_number(5000)));
  EXPECT_EQ(file(1).state().at("hidden_labels"), "7");
  pick_white("label 5000");
  EXPECT_THAT(axial_color({20.7, 24, 36}), Shows(white));

  // A figure's panes are wider than the window's, whose blue border would run through the axial one.
  press("file 1/remove");
  press("Figure and session");
  type_into("width", "400");
  type_into("height", "200");
  answer_dialog({scratch / "figure.png"});
  press("Save figure");
  settle();
  const Picture figure = read_png(scratch / "figure.png");
  EXPECT_GT(count_lit(figure, {0, 75}, {200, 1}), 50);
  for (int x = 0; x < 200; ++x) ASSERT_LT(figure.at(x, 75).b, figure.at(x, 75).r + 20) << x;
}

TEST_F(ScanJobs, ChannelsAddUpAndTimePlays) {
  // Green fills the left two thirds and magenta the right two. Both dim by a fifth with each time step.
  std::string voxels;
  for (int frame = 0; frame < 8; ++frame)
    voxels += cube_of(
        [&](glm::ivec3 at) { return (frame % 2 == 0 ? at.x < 8 : at.x >= 4) ? 100 - 20 * (frame / 2) : 0; });
  const auto film = scratch.write(
      "film.nrrd",
      "NRRD0004\ntype: ushort\ndimension: 5\nsizes: 12 12 12 2 4\nkinds: space space space 2-vector time\n"
      "endian: little\nencoding: raw\n\n" +
          voxels);
  launch({film});
  const glm::dvec3 both(5, 3, 6);
  EXPECT_THAT(axial_color({2, 3, 6}), Shows(green));
  EXPECT_THAT(axial_color(both), Shows(white));
  EXPECT_THAT(axial_color({9, 3, 6}), Shows(Color::hex(0xFF00FF)));
  type_into("channel 1/greatest value", "200");
  EXPECT_THAT(axial_color(both), Shows(Color::hex(0x80FF80)));
  press("channel 1");
  EXPECT_THAT(axial_color(both), Shows(green));

  click(control("time", 0.62f));
  EXPECT_THAT(axial_color(both), Shows(Color::hex(0x009900)))
      << "the range of the first step holds for the third";
  EXPECT_EQ(readout(), "voxel 6, 6, 6:  channel 0 60");
  EXPECT_THAT(corner_text(), HasSubstr("time step 2 of 0 to 3"));

  std::vector<double> times{2};
  const auto run_frame = each_frame;
  each_frame = [&](Frame& frame) {
    run_frame(frame);
    if (saved("time") != times.back()) times.push_back(saved("time"));
  };
  press("play");
  EXPECT_TRUE(turn_until(*app, [&] { return times.size() >= 6; }));
  times.resize(6);
  EXPECT_THAT(times, ElementsAre(2, 3, 0, 1, 2, 3));
  each_frame = run_frame;

  click(control("time", 0.38f));
  const TextValues state = file().state();
  EXPECT_EQ(state.at("time"), "1") << "scrubbing stops the film";
  options.file_settings[canonical(film).string()] = state;
  launch({film});
  EXPECT_EQ(file().state(), state);
  EXPECT_THAT(axial_color(both), Shows(Color::hex(0x00CC00)));
  pick_white("channel 0");
  EXPECT_THAT(axial_color(both), Shows(Color::hex(0xCCCCCC)));
}

}  // namespace
}  // namespace tandem::test
