// Views in a GL context and a framebuffer of the program's own, and a frame's pixels in memory.

#include <glad/gl.h>
#include <imgui.h>

#include <support/studio.hpp>
#include <tandem/interop/detail/gl/headless_context.hpp>

namespace tandem::test {

class Painters : public Studio {
 protected:
  /// A program's own context, and a multisampled framebuffer of 240x120 in it, which starts out blue.
  struct Host {
    explicit Host(const BridgeOptions& bridge_options)
        : context(choose_device(list_devices(), bridge_options.device.device).uuid), bridge(bridge_options) {
      fail_on_gl_debug_output();
      glCreateFramebuffers(2, framebuffers.data());
      for (const int i : {0, 1}) {
        GLuint storage = 0;
        glCreateRenderbuffers(1, &storage);
        glNamedRenderbufferStorageMultisample(storage, i == 0 ? 4 : 0, GL_RGBA8, 240, 120);
        glNamedFramebufferRenderbuffer(framebuffers.at(i), GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
      }
      std::array<float, 4> ground{0, 0, 1, 1};
      glClearNamedFramebufferfv(framebuffers[0], GL_COLOR, 0, ground.data());
    }

    /// Counts from the top left.
    Picture read(glm::ivec2 corner, glm::ivec2 size) const {
      glBlitNamedFramebuffer(framebuffers[0], framebuffers[1], 0, 0, 240, 120, 0, 0, 240, 120,
                             GL_COLOR_BUFFER_BIT, GL_NEAREST);
      glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
      Picture picture{size.x, size.y, std::vector<Pixel>(static_cast<std::size_t>(size.x) * size.y)};
      for (int y = 0; y < size.y; ++y) {
        glReadPixels(corner.x, 119 - corner.y - y, size.x, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &picture.pixels[static_cast<std::size_t>(y) * size.x]);
      }
      return picture;
    }

    gl::HeadlessContext context;
    Bridge bridge;
    std::array<GLuint, 2> framebuffers{};
  };

  static Mesh square(Bridge& bridge, Color color) {
    const auto corners = bridge.shared_buffer<glm::vec3>("corners", 6);
    corners.write(rectangle({-3, -3}, {3, 3}, 1));
    return {.positions = corners, .color = color};
  }

  static void draw_many_kinds(Bridge& bridge, Frame& frame) {
    const Mesh glass = square(bridge, {0, 1, 0, 0.4f});
    const auto voxels = bridge.device().buffer<float>("voxels", 8);
    voxels.write(std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7});
    const Grid grid{voxels, {2, 2, 2}, glm::dvec3(2.0), glm::dvec3(-2.0)};
    frame.draw(glass);
    frame.draw(Points{.positions = glass.positions, .radius = 0.5f});
    frame.draw(Points{.positions = glass.positions, .style = PointStyle::glow});
    frame.draw(Volume{.data = grid, .density = 2.0f});
    frame.draw(Slice{.data = grid, .label = "T"});
    frame.draw(Axes{});
    frame.text("own");
  }
};

TEST_F(Painters, DrawWhatAnAppDoesIntoAnyPartOfAnyFramebuffer) {
  const Picture in_app = shoot([](App& app) {
    for (Frame& frame : app.frames()) draw_many_kinds(app.bridge(), frame);
  });
  Host host(options.bridge);
  Painter painter(host.bridge);
  for (bool is_final = false; !is_final; host.bridge.end_frame()) {
    draw_many_kinds(host.bridge, painter.begin_frame({.size = {200, 100}, .background = black}));
    is_final = painter.end_frame(host.framebuffers[0], {30, 5});
  }
  EXPECT_TRUE(same_pixels(host.read({30, 15}, {200, 100}), in_app));
  EXPECT_THAT(host.read({29, 14}, {1, 1}).pixels[0], Shows(blue));
}

TEST_F(Painters, LeaveTheProgramsGlStateAndImGuiAloneAndShowItsPictureThroughAClearBackground) {
  Host host(options.bridge);
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glBindTextureUnit(1, texture);
  glCreateTextures(GL_TEXTURE_1D, 1, &texture);
  glBindTextureUnit(1, texture);
  glBindFramebuffer(GL_FRAMEBUFFER, host.framebuffers[1]);
  glViewport(1, 2, 3, 4);
  glEnable(GL_CULL_FACE);
  glCullFace(GL_FRONT_AND_BACK);
  glDepthFunc(GL_GREATER);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
  glActiveTexture(GL_TEXTURE1);
  const auto state = [] {
    std::vector<std::array<GLint, 4>> values;
    for (const GLenum name :
         {GL_TEXTURE_BINDING_1D, GL_TEXTURE_BINDING_2D, GL_DRAW_FRAMEBUFFER_BINDING,
          GL_READ_FRAMEBUFFER_BINDING, GL_VIEWPORT, GL_CULL_FACE, GL_BLEND, GL_BLEND_DST_RGB, GL_DEPTH_FUNC,
          GL_UNPACK_ROW_LENGTH, GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_ACTIVE_TEXTURE,
          GL_UNIFORM_BUFFER_BINDING, GL_SCISSOR_TEST}) {
      glGetIntegerv(name, values.emplace_back().data());
    }
    return values;
  };
  const auto before = state();

  Painter painter(host.bridge);
  painter.camera() = head_on(CameraMode::flat);
  Frame& frame = painter.begin_frame({.size = {240, 120}, .background = {0, 0, 0, 0}});
  frame.viewport({.name = "all", .camera = ""}).draw(square(host.bridge, red));
  frame.text("own");
  EXPECT_EQ(ImGui::GetCurrentContext(), nullptr);
  EXPECT_EQ(state(), before);
  painter.end_frame(host.framebuffers[0]);
  EXPECT_EQ(state(), before);
  const Picture picture = host.read({0, 0}, {240, 120});
  EXPECT_THAT(picture.at(120, 60), ShowsLit(red));
  EXPECT_THAT(picture.at(230, 110), Shows(blue));
}

TEST_F(Painters, TheProgramsMouseTurnsTheCameraAndPicks) {
  Host host(options.bridge);
  Painter painter(host.bridge);
  painter.camera() = head_on(CameraMode::orbit);
  const Mesh mesh = square(host.bridge, red);
  const auto step = [&](Mouse mouse, bool steers = true) {
    Frame& frame = painter.begin_frame({.size = {200, 100}, .mouse = mouse, .steers_cameras = steers});
    frame.draw(mesh, {.name = "square"});
    const std::pair result(frame.pointer(), frame.pick());
    painter.end_frame(host.framebuffers[0]);
    return result;
  };
  step({});
  EXPECT_FALSE(step({}).second);
  const auto [pointer, pick] = step({.inside = true, .pixel = {100, 50}, .left = true});
  EXPECT_TRUE(pointer.left.pressed);
  EXPECT_EQ(pick.value().name, "square");
  step({.inside = true, .pixel = {110, 50}, .left = true});
  EXPECT_FLOAT_EQ(painter.camera().yaw, -20.0f);
  step({.inside = true, .pixel = {150, 50}, .left = true}, false);
  EXPECT_FLOAT_EQ(painter.camera().yaw, -20.0f);
}

TEST_F(Painters, EachFrameShowsTheAlphasOfItsColours) {
  Host host(options.bridge);
  Painter painter(host.bridge);
  const auto colors = host.bridge.shared_buffer<Color>("colours", 1);
  for (const float alpha : {1.0f, 0.5f}) {
    colors.fill({1, 0, 0, alpha});
    painter.begin_frame({.size = {240, 120}, .background = black})
        .draw(Field{.colors = colors, .size = {1, 1}});
    EXPECT_TRUE(painter.end_frame(host.framebuffers[0]));
  }
  EXPECT_THAT(host.read({120, 60}, {1, 1}).pixels[0], Shows(Color::hex(0xBC0000)));
}

TEST_F(Painters, DrawAgainOnceACountThatWasTooLargeIsMended) {
  Host host(options.bridge);
  Painter painter(host.bridge);
  const auto count = host.bridge.device().buffer<std::uint32_t>("count", 1);
  Mesh mesh = square(host.bridge, red);
  mesh.count = count;
  const auto picture_with = [&](std::uint32_t corners) {
    count.fill(corners);
    Frame& frame = painter.begin_frame({.size = {40, 40}});
    frame.draw(mesh);
    return frame.picture();
  };
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'count'"}, [&] { picture_with(9); }));
  EXPECT_THAT(picture_with(6).at(20, 20), ShowsLit(red));
}

TEST_F(Painters, AnEarlyPictureLeavesTheCameraToFrameTheWholeFrame) {
  shoot([](App& app) {
    for (Frame& frame : app.frames()) {
      frame.draw(square(app.bridge(), red));
      frame.picture();
      frame.draw(Points{.positions = shared<glm::vec3>(app, {{97, 0, 1}})});
    }
    EXPECT_NEAR(app.camera().target.x, 47.0, 0.1);
  });
}

TEST_F(Painters, RefuseAFrameWithNoSizeAndOneThatHasEnded) {
  Host host(options.bridge);
  Painter painter(host.bridge);
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"0x0"}, [&] { painter.begin_frame({}); }));
  EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"begin_frame"}, [&] { painter.end_frame(0); }));
  Frame& frame = painter.begin_frame({.size = {8, 8}});
  painter.end_frame(host.framebuffers[0]);
  EXPECT_TRUE(fails_with(ErrorCode::closed, {}, [&] { frame.text("late"); }));
}

TEST_F(Painters, AFramesPixelsAreThoseOfItsScreenshotAndItThenGoesOn) {
  Picture whole;
  Picture early;
  options.frames = 2;
  const Picture screenshot = shoot([&](App& app) {
    for (Frame& frame : app.frames()) {
      EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"no picture yet"}, [&] { frame.picture(); }));
      draw_many_kinds(app.bridge(), frame);
      early = frame.picture();
      frame.text("later");
      whole = frame.picture();
    }
  });
  EXPECT_TRUE(same_pixels(whole, screenshot));
  EXPECT_NE(early, screenshot);
}

}  // namespace tandem::test
