// The renderer on a bare Bridge, with no App, window or overlay.

#include "render/renderer.hpp"

#include <glad/gl.h>
#include <imgui.h>

#include <support/studio.hpp>
#include <tandem/interop/detail/gl/headless_context.hpp>

#include "views/views.hpp"

namespace tandem::test {

class BareRenderer : public Studio {
 protected:
  /// A Mesh with a colour bar, and a Label.
  static std::pair<Mesh, Label> scene(Bridge& bridge) {
    const auto corners = bridge.shared_buffer<glm::vec3>("corners", 6);
    corners.write(rectangle({-6, -3}, {-1, 2}));
    return {{.positions = corners, .color = ColorBy{.values = component(corners, 0), .label = "x"}},
            {.text = "here", .position = {0, -4, 0}}};
  }

  /// Calls `inspect` while the context is still there.
  Picture draw_bare(const std::function<void(engine::Renderer&)>& inspect = [](engine::Renderer&) {}) {
    const gl::HeadlessContext context(choose_device(list_devices(), options.bridge.device.device).uuid);
    Bridge bridge(options.bridge);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    glDebugMessageCallback(
        [](GLenum, GLenum type, GLuint, GLenum, GLsizei length, const GLchar* text, const void* names) {
          if (type == GL_DEBUG_TYPE_PUSH_GROUP)
            static_cast<std::vector<std::string>*>(const_cast<void*>(names))->emplace_back(text, length);
        },
        &debug_groups);

    engine::Renderer renderer(bridge);
    engine::ViewportState viewport;
    viewport.rect.size = *options.size;
    viewport.look_through(head_on(CameraMode::orbit));
    const auto [mesh, label] = scene(bridge);
    viewport.add({make_view(mesh)});
    viewport.add({make_view(label)});
    for (const float scale : scales) {
      renderer.begin_frame({.size = *options.size, .scale = scale, .background = black, .exact = true});
      renderer.draw(std::array{&viewport}, {}, [] { return false; });
    }
    inspect(renderer);
    return renderer.read_picture();
  }

  /// `draw_bare` draws a frame at each.
  std::vector<float> scales{1.0f};
  std::vector<std::string> debug_groups;
};

TEST_F(BareRenderer, DrawsWhatAnAppDoesAndLeavesNoImGuiContextCurrent) {
  const Picture bare = draw_bare([](engine::Renderer&) { EXPECT_EQ(ImGui::GetCurrentContext(), nullptr); });
  EXPECT_GT(count_lit(bare, {80, 65}, {40, 25}), 50) << "the label";
  const auto in_app = [](App& app, Frame& frame) {
    // The program's style belongs to its own widgets.
    ImGui::GetIO().FontGlobalScale = 2.0f;
    const auto [mesh, label] = scene(app.bridge());
    frame.draw(mesh);
    frame.draw(label);
  };
  options.frames = 2;
  EXPECT_TRUE(same_pixels(bare, shoot_frames(in_app, CameraMode::orbit)));
}

TEST_F(BareRenderer, TextFollowsAChangeOfScale) {
  scales = {2.0f};
  const Picture large = draw_bare();
  scales = {1.0f, 2.0f};
  EXPECT_TRUE(same_pixels(draw_bare(), large));
}

TEST_F(BareRenderer, ADebuggerSeesThePassesAndTheObjectsByName) {
  draw_bare([](engine::Renderer&) {
    const auto labels = [](GLenum identifier, PFNGLISBUFFERPROC exists) {
      std::vector<std::string> found;
      for (GLuint name = 1; name < 200; ++name) {
        std::array<char, 256> label{};
        if (exists(name) == GL_TRUE) glGetObjectLabel(identifier, name, label.size(), nullptr, label.data());
        found.emplace_back(label.data());
      }
      return found;
    };
    using testing::IsSupersetOf;
    EXPECT_THAT(labels(GL_TEXTURE, glIsTexture),
                IsSupersetOf({"scene target", "multisampled z-buffer", "colour map", "annotation font"}));
    EXPECT_THAT(labels(GL_BUFFER, glIsBuffer), IsSupersetOf({"corners", "view uniforms"}));
    EXPECT_THAT(labels(GL_PROGRAM, glIsProgram),
                IsSupersetOf({"geometry/mesh.glsl", "passes/tone_map.glsl"}));
  });
  EXPECT_THAT(debug_groups, testing::ElementsAre("opaque", "resolve", "tone map", "annotate"));
}

}  // namespace tandem::test
