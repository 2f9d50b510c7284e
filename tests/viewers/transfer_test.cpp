#include <imgui.h>

#include <random>
#include <support/errors.hpp>

#include <tandem/engine/transfer_function.hpp>

#include "overlay/transfer_editor.hpp"
#include "util/transfer_stops.hpp"

namespace tandem::test {

TEST(TransferFunction, IsLinearBetweenItsStopsAndReadsItsOwnText) {
  const TransferFunction transfer = TransferFunction::parse("-1e3:#ff0000:0, 1000:#0000FF:0.5");
  EXPECT_EQ(transfer.at(0), (Color{0.5f, 0, 0.5f, 0.25f}));
  EXPECT_EQ(transfer.at(5000), (Color{0, 0, 1, 0.5f}));
  EXPECT_EQ(transfer.to_string(), "-1000:#ff0000:0,1000:#0000ff:0.5");
  for (const char* text : {"", "1:#ff0000:0", "2:#ff0000:0,1:#ff0000:0", "1:#f00:0,2:#f00:1",
                           "1:#ff0000:0,2:#ff0000:7", "1:#ff0000:0,nan:#ff0000:1"}) {
    EXPECT_TRUE(fails_with(ErrorCode::usage, {"rising order"}, [&] { TransferFunction::parse(text); }))
        << text;
  }
}

TEST(TransferFunction, TheAutomaticLookHidesTheBackgroundAndShowsTheMatter) {
  std::mt19937 random(3);
  std::normal_distribution<float> noise(0, 15);
  std::vector<float> scan;
  std::vector<float> signed_field;
  for (int i = 0; i < 50'000; ++i) {
    scan.push_back(noise(random) + (i % 50 == 0 ? 900.0f : i % 5 == 0 ? 40.0f : -1000.0f));
    signed_field.push_back(noise(random) * (i % 20 == 0 ? 30.0f : 1.0f));
  }
  const TransferFunction tissue = TransferFunction::from_preset(TransferPreset::automatic, scan);
  EXPECT_EQ(tissue.at(-930).alpha, 0);
  EXPECT_GT(tissue.at(900).alpha, 0.5);
  const TransferFunction diverging = TransferFunction::from_preset(TransferPreset::automatic, signed_field);
  EXPECT_EQ(diverging.at(30).alpha, 0);
  EXPECT_GT(diverging.at(-800).alpha, 0.3);
  EXPECT_GT(diverging.at(800).alpha, 0.3);
}

TEST(TransferFunction, TheAutomaticLookHidesABrightBackground) {
  std::mt19937 random(3);
  std::normal_distribution<float> noise(0, 3);
  std::vector<float> values(50'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = noise(random) + (i % 10 == 0 ? 60.0f : 220.0f);
  const TransferFunction transfer = TransferFunction::from_preset(TransferPreset::automatic, values);
  EXPECT_TRUE(std::ranges::is_sorted(transfer.stops, {}, &TransferStop::value));
  EXPECT_EQ(transfer.at(210).alpha, 0);
  EXPECT_GT(transfer.at(60).alpha, 0.5);
}

TEST(TransferFunction, NoPresetHidesASaturatedValue) {
  std::mt19937 random(3);
  std::normal_distribution<double> noise(0, 15);
  for (const double top : {999.0, 32767.0, 65535.0, 1e30}) {
    std::vector<double> scan(20'000);
    for (std::size_t i = 0; i < scan.size(); ++i) scan[i] = i % 50 == 0 ? top : 100 + noise(random);
    for (std::size_t preset = 0; preset < transfer_preset_names().size(); ++preset) {
      EXPECT_GT(engine::fit_preset(static_cast<TransferPreset>(preset), Histogram(scan)).at(top).alpha, 0.05)
          << preset << " " << top;
    }
  }
}

TEST(TransferFunction, ItsTextKeepsCloseStopsApart) {
  for (const char* text :
       {"101325.0004:#ff0000:0,101325.0016:#0000ff:1", "1e-200:#ff0000:0,2e+200:#0000ff:1"})
    EXPECT_EQ(TransferFunction::parse(text).to_string(), text);
}

TEST(TransferFunction, EveryPresetShowsAMaskOrAConstant) {
  for (const std::vector<float>& values : {std::vector<float>{0, 0, 0, 1}, {7, 7}, {-3e30f, -3e30f, 3e30f}}) {
    for (std::size_t preset = 0; preset < transfer_preset_names().size(); ++preset) {
      const TransferFunction transfer =
          TransferFunction::from_preset(static_cast<TransferPreset>(preset), values);
      EXPECT_TRUE(std::ranges::is_sorted(transfer.stops, {}, &TransferStop::value));
      EXPECT_GT(transfer.at(values.back()).alpha, 0.05) << preset << " " << values.back();
    }
  }
}

// The editor alone, in a window whose graph spans values 0 to 200 from x = 5 to 205, and opacity from y = 95
// up to 5.
class Editor : public testing::Test {
 protected:
  Editor() : context_(ImGui::CreateContext()) {
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {400, 300};
    ImGui::GetIO().Fonts->Build();
    ImGui::GetStyle().WindowPadding = {0, 0};
    frame({-1, -1});
  }
  ~Editor() override { ImGui::DestroyContext(context_); }

  TransferFunction frame(ImVec2 mouse, int button = -1) {
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = mouse;
    for (int i = 0; i < 2; ++i) io.MouseDown[i] = i == button;
    transfer_.resolve(programs, programs.to_string(), edits);
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({210, 300});
    ImGui::Begin("overlay", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    editor_.show(transfer_, Histogram(std::array{0.0f, 200.0f}), spacing, 1, edits);
    ImGui::End();
    ImGui::Render();
    return transfer_.resolve(programs, programs.to_string(), edits);
  }

  TransferFunction drag(ImVec2 from, ImVec2 to, int button = ImGuiMouseButton_Left) {
    frame(from);
    frame(from, button);
    frame(to, button);
    return frame(to);
  }

  TransferFunction programs = TransferFunction::parse("50:#ff0000:0,150:#0000ff:1");
  engine::TransferEdits edits;
  Scale spacing;

 private:
  ImGuiContext* context_;
  engine::EditedTransfer transfer_;
  engine::TransferEditor editor_;
};

TEST_F(Editor, StopsAreDraggedAddedAndRemoved) {
  EXPECT_EQ(drag({155, 5}, {185, 50}).to_string(), "50:#ff0000:0,180:#0000ff:0.25");
  EXPECT_EQ(drag({25, 5}, {25, 5}).to_string(), "20:#ff0000:1,50:#ff0000:0,180:#0000ff:0.25");
  EXPECT_EQ(drag({25, 5}, {300, 5}).to_string(), "50:#ff0000:1,50:#ff0000:0,180:#0000ff:0.25");
  EXPECT_EQ(drag({55, 5}, {55, 5}, ImGuiMouseButton_Right).to_string(), "50:#ff0000:0,180:#0000ff:0.25");
  EXPECT_EQ(drag({55, 95}, {55, 95}, ImGuiMouseButton_Right).stops.size(), 2);
  programs.stops[0].value = 60;
  EXPECT_EQ(frame({0, 0}), programs) << "the program's new choice replaces the edits";
}

TEST_F(Editor, ItsAxesHaveNumbersAtTheirPlaces) {
  frame({-1, -1});
  // A digit is known by the corner of its glyph in the font's texture.
  const auto places_of = [](char digit) {
    const ImFontGlyph& glyph = *ImGui::GetIO().Fonts->Fonts[0]->FindGlyph(static_cast<ImWchar>(digit));
    std::vector<std::pair<float, float>> places;
    for (const ImDrawVert& vertex : ImGui::GetDrawData()->CmdLists[0]->VtxBuffer) {
      if (vertex.uv.x == glyph.U0 && vertex.uv.y == glyph.V0) places.emplace_back(vertex.pos.x, vertex.pos.y);
    }
    return places;
  };
  const auto has_near = [](float x, float y) {
    return testing::Contains(testing::Pair(testing::FloatNear(x, 5), testing::FloatNear(y, 5)));
  };
  EXPECT_THAT(places_of('1'), has_near(95, 102)) << "100 is centred under the middle";
  EXPECT_THAT(places_of('2'), has_near(190, 102)) << "200 ends at the right edge";
  EXPECT_THAT(places_of('5'), has_near(24, 27)) << "0.5 lies at its square root";
}

TEST_F(Editor, ALogAxisRunsFromTheFirstStopToTheGreatestValue) {
  spacing = Scale::log;
  EXPECT_EQ(drag({163, 5}, {105, 5}).to_string(), "50:#ff0000:0,100:#0000ff:1");
}

TEST_F(Editor, AnEditIsKeptForTheFunctionThatItReplaces) {
  drag({155, 5}, {185, 50});
  EXPECT_EQ(edits, (engine::TransferEdits{{"50:#ff0000:0,150:#0000ff:1", "50:#ff0000:0,180:#0000ff:0.25"}}));
  engine::EditedTransfer later;
  EXPECT_EQ(later.resolve(programs, programs.to_string(), edits).to_string(),
            "50:#ff0000:0,180:#0000ff:0.25");
  programs.stops[0].value = 60;
  EXPECT_EQ(later.resolve(programs, programs.to_string(), edits), programs);
}

TEST_F(Editor, AnEditIsFoundWhateverTheLastDigitsOfAFittedFunction) {
  edits = {{"50.000004:#ff0000:0,149.99998:#0000ff:1", "0:#00ff00:1,1:#00ff00:1"}};
  engine::EditedTransfer later;
  EXPECT_EQ(later.resolve(programs, programs.to_string(), edits).to_string(), "0:#00ff00:1,1:#00ff00:1");
  EXPECT_EQ(later.resolve(programs, programs.to_string() + " over other", edits), programs);
}

TEST_F(Editor, WhatIsKeptCanAlwaysBeReadBack) {
  programs.stops = {{100, {1, 0, 0, 4}}};
  drag({25, 50}, {25, 50});
  ASSERT_EQ(edits.size(), 1U);
  EXPECT_EQ(TransferFunction::parse(edits.begin()->second).at(100), (Color{1, 0, 0, 1}));
}

}  // namespace tandem::test
