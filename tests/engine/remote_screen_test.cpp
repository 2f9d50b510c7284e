// An App whose user is elsewhere, and what else a program needs to host the engine.

#include <imgui.h>

#include <support/errors.hpp>
#include <support/studio.hpp>
#include <support/test_driver.hpp>
#include <tandem/compute/detail/cl_handle.hpp>

namespace tandem::test {

class Remote : public Studio {
 protected:
  Remote() {
    options.headless = false;
    options.screenshot.clear();
    options.screen = screen;
  }

  /// Draws frames until the screen has taken all its events, and nothing changes any more.
  void settle(App& app, const std::function<void(Frame&)>& body) const {
    for (int left = 200; left > 0; --left) {
      body(*app.next_frame());
      app.draw_frame();
      if (screen->is_at_rest()) return;
    }
    ADD_FAILURE() << "the screen never came to rest";
  }

  void click(glm::vec2 pixel) const {
    screen->move_pointer(pixel);
    screen->set_button(MouseButton::left, true);
    screen->set_button(MouseButton::left, false);
  }

  const std::shared_ptr<RemoteScreen> screen = std::make_shared<RemoteScreen>();
};

TEST_F(Remote, ItsSizeAndItsDragsReachThePicture) {
  App app(options);
  app.camera() = head_on(CameraMode::flat);
  const auto square = shared(app, rectangle({0, 0}, {1, 1}));
  int clicks = 0;
  const auto draw = [&](Frame& frame) {
    frame.draw(Mesh{.positions = square, .color = Color::hex(0xFF0000)});
    clicks += frame.pointer().clicked ? 1 : 0;
  };
  screen->resize({100, 100});
  settle(app, draw);
  EXPECT_EQ(screen->picture().width, 100);
  EXPECT_GT(screen->picture().at(55, 45).r, 100);

  screen->move_pointer({10, 10});
  screen->set_button(MouseButton::left, true);
  screen->move_pointer({40, 30});
  screen->set_button(MouseButton::left, false);
  click({5, 5});
  click({90, 5});
  EXPECT_FALSE(screen->is_at_rest());
  settle(app, draw);
  EXPECT_EQ(screen->picture().at(55, 45).r, 0);
  EXPECT_GT(screen->picture().at(85, 65).r, 100);
  EXPECT_EQ(clicks, 2);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"0x10"}, [&] { screen->resize({0, 10}); }));
}

TEST_F(Remote, WidgetsGetEveryClickAndKeyInItsOrder) {
  App app(options);
  std::array<char, 16> text{};
  std::string entered;
  glm::vec2 field{};
  const auto draw = [&](Frame& /*frame*/) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({180, 80});
    ImGui::Begin("own");
    if (ImGui::InputText("text", text.data(), text.size(), ImGuiInputTextFlags_EnterReturnsTrue))
      entered = text.data();
    field = {ImGui::GetItemRectMin().x + 5, ImGui::GetItemRectMin().y + 5};
    ImGui::End();
  };
  const auto press = [&](Key key) {
    screen->set_key(key, true);
    screen->set_key(key, false);
  };
  settle(app, draw);
  click(field);
  screen->type("1é3");
  press(Key::backspace);
  screen->type("4");
  press(Key::enter);
  screen->type("5");
  settle(app, draw);
  EXPECT_EQ(entered, "1é4");
}

TEST_F(Remote, ASliderFollowsADragThatLiesBetweenTwoFrames) {
  App app(options);
  float value = 0.0f;
  ImVec2 left;
  const auto draw = [&](Frame& /*frame*/) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({180, 80});
    ImGui::Begin("own");
    ImGui::SliderFloat("value", &value, 0.0f, 1.0f);
    left = ImGui::GetItemRectMin();
    ImGui::End();
  };
  settle(app, draw);
  screen->move_pointer({left.x + 5, left.y + 5});
  screen->set_button(MouseButton::left, true);
  screen->move_pointer({199, left.y + 5});
  screen->set_button(MouseButton::left, false);
  settle(app, draw);
  EXPECT_EQ(value, 1.0f);
}

TEST_F(Remote, TheOverlayIsInThePictureAndItsNumbersDoNotCountAsChanges) {
  options.size = {800, 400};
  App app(options);
  settle(app, [](Frame& /*frame*/) {});
  const Picture plain = screen->picture();
  screen->set_key('H', true);
  screen->set_key('H', false);
  settle(app, [](Frame& /*frame*/) {});
  EXPECT_NE(screen->picture().at(12, 200), plain.at(12, 200));
  EXPECT_EQ(screen->picture().at(700, 200), plain.at(700, 200));
}

using Hosting = Studio;

TEST_F(Hosting, TheKeptPictureIsTheScreenshotAndTheReportCanBeHadEarly) {
  const auto program = [](App& app) {
    const auto square = shared(app, rectangle({0, 0}, {1, 1}));
    for (Frame& frame : app.frames()) frame.draw(Mesh{.positions = square});
    EXPECT_EQ(nlohmann::json::parse(app.report())["frames"], 1);
  };
  const Picture shot = shoot(program);
  options.screenshot.clear();
  for (const bool keeps : {true, false}) {
    options.keep_picture = keeps;
    App app(options);
    program(app);
    app.close();
    if (keeps) {
      EXPECT_EQ(app.picture(), shot);
    } else {
      EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"keeps no picture"}, [&] { app.picture(); }));
    }
  }
}

// The test driver counts a context that outlives GL's, or is never released, as a breach.
TEST_F(Hosting, GlStaysForAsLongAsALibraryHoldsTheContextThatItWasLent) {
  TestDriver driver({.sharing = {.emulated = true}});
  options.screenshot.clear();
  options.bridge.probe.cache_directory = scratch.path();
  ClContext held;
  {
    App app(options);
    ASSERT_EQ(app.bridge().status().active, TransportKind::gl_sharing);
    held = ClContext::retain(app.lend_context());
  }
  App(options).bridge();
  held.reset();
  EXPECT_EQ(driver.counters().live_objects, 1U);
  App(options).lend_context();
  EXPECT_EQ(driver.counters().live_objects, 0U);
}

TEST_F(Hosting, AKernelTellsTheTypesOfItsNumbersThroughTypedefs) {
  App app(options);
  const Kernel kernel = app.device().program_from_text({"own.cl", R"(
      typedef float real;
      typedef ushort small;
      typedef struct { int a; } One;
      kernel void put(global float* to, real r, small s, One one, int3 v) { to[0] = r + s; })"})["put"];
  std::vector<std::pair<std::string, ValueType>> found;
  for (const ParameterInfo& parameter : kernel.parameters())
    found.emplace_back(parameter.name, parameter.type);
  const decltype(found) wanted{{"to", {}},
                               {"r", value_type_of<float>()},
                               {"s", value_type_of<std::uint16_t>()},
                               {"one", {}},
                               {"v", value_type_of<glm::ivec4>()}};
  EXPECT_EQ(found, wanted);

  const auto to = app.buffer<float>("to", 1);
  const std::array half{0.5f};
  const std::span bytes = std::as_bytes(std::span(half));
  kernel.run(1, to, Arg::of_bytes(wanted[1].second, bytes), std::uint16_t{2}, 0, glm::ivec4(0));
  EXPECT_EQ(to.read()[0], 2.5f);
  EXPECT_TRUE(
      fails_with(ErrorCode::invalid_argument, {"bytes"}, [&] { Arg::of_bytes(wanted[2].second, bytes); }));
}

}  // namespace tandem::test
