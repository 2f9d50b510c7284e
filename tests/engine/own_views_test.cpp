// Views that a program defines through the public interface, and the names by which views are known.

#include <glad/gl.h>

#include <support/studio.hpp>

namespace tandem::test::own_views {

/// A square that is drawn with GL calls of its own, and a Label that it hands on.
struct Pane {
  Shader shader;
  float z = 0.0f;
  Color color;
  int* frames_remembered = nullptr;
};

class PaneView : public View {
 public:
  explicit PaneView(Pane pane)
      : pane_(std::move(pane)), label_(make_view(Label{.text = "pane", .position = {0, -4.5, 0}})) {}

  std::optional<Bounds> bounds(const ViewContext& /*context*/) override {
    return Bounds{{-3, -3, pane_.z}, {3, 3, pane_.z}};
  }

  void add_items(const ViewContext& context, Items& items) override {
    if (pane_.frames_remembered != nullptr) *pane_.frames_remembered = ++context.memory.get<int>();
    if (pane_.color.alpha < 1.0f) {
      items.translucent.push_back({[this](GlScope&) { draw(FragmentPart::all_translucent); }});
    } else {
      items.opaque.push_back({[this](GlScope&) { draw(FragmentPart::all_opaque); }});
    }
    label_->add_items(context.child("label"), items);
  }

  std::optional<Pick> pick(const ViewContext& context, glm::vec2 pixel) override {
    return context.pick_drawn(pixel, [this](GlScope&) { draw(FragmentPart::picking); });
  }

 private:
  void draw(FragmentPart part) const {
    pane_.shader.use(part, {{"z", pane_.z}, {"tint", pane_.color}});
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  Pane pane_;
  std::shared_ptr<View> label_;
};

std::shared_ptr<View> make_view(const Pane& pane) { return std::make_shared<PaneView>(pane); }

class OwnViews : public Studio {
 protected:
  Shader pane_shader(App& app) const {
    write_file(scratch / "pane.glsl", R"(#include <tandem/view.glsl>
      #ifdef VERTEX_STAGE
      uniform float z;
      void main() { gl_Position = view.world_to_clip * vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 6 - 3, z, 1); }
      #else
      #include <tandem/output.glsl>
      uniform vec4 tint;
      void main() { element_index = 70000u + uint(gl_PrimitiveID); show(tint); }
      #endif)");
    return app.shader(scratch / "pane.glsl");
  }

  Shader square_glyph(App& app) const {
    write_file(scratch / "glyph.glsl", R"(#include <tandem/glyph.glsl>
      #ifdef VERTEX_STAGE
      layout(location = 2) in float width;
      layout(location = 3) in float height;
      void main() { place_vertex(vec3((vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5) * vec2(width, height), 0), vec3(0, 0, 1)); }
      #else
      void main() { show_glyph(glyph.color); }
      #endif)");
    return app.shader(scratch / "glyph.glsl");
  }
};

TEST_F(OwnViews, AreComposedByDepthWithTheBuiltInOnesAndCanHandWorkOnToThem) {
  const Picture picture = shoot_frames([&](App& app, Frame& frame) {
    const Shader shader = pane_shader(app);
    frame.draw(Pane{shader, 2.0f, {1, 0, 0, 0.5f}});
    frame.draw(Field{.colors = shared<Color>(app, {{0, 1, 0, 0.5f}}),
                     .size = {1, 1},
                     .origin = {-1, -1, 1},
                     .x_step = {2, 0, 0},
                     .y_step = {0, 2, 0}});
    frame.draw(Pane{shader, 0.0f, blue});
  });
  EXPECT_THAT(picture.at(100, 50), Shows(Color::hex(0xBC8989)));
  EXPECT_THAT(picture.at(120, 50), Shows(Color::hex(0xBC00BC)));
  EXPECT_GT(count_lit(picture, {80, 82}, {40, 10}), 30) << "the label";
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(OwnViews, APickNamesItsViewAndPassesThroughOneThatDeclines) {
  shoot_frames(
      [&](App& app, Frame& frame) {
        const Shader shader = pane_shader(app);
        frame.draw(Mesh{.positions = shared(app, rectangle({-9, -4}, {9, 4}, -1))}, {.name = "wall"});
        frame.draw(Pane{shader, 1.0f, red}, {.name = "pane"});
        frame.draw(Pane{shader, 2.0f, red}, {.name = "glass", .pickable = false});
        const Pick pane = frame.pick({120.5f, 30.5f}).value();
        EXPECT_EQ(pane.name, "pane");
        EXPECT_EQ(pane.view, 1U);
        EXPECT_EQ(pane.index, 70001U);
        EXPECT_LT(glm::distance(pane.position, glm::dvec3(1.64, 1.56, 1.0)), 1e-3);
        EXPECT_EQ(frame.pick({160.0f, 50.0f}).value().name, "wall");
      },
      CameraMode::orbit);
}

TEST_F(OwnViews, ANamedViewKeepsItsMemoryWhenOthersComeAndGo) {
  options.frames = 4;
  int frames = 0;
  shoot_frames([&](App& app, Frame& frame) {
    const Shader shader = pane_shader(app);
    if (frame.index() % 2 == 1) frame.draw(Pane{shader});
    frame.draw(Pane{.shader = shader, .frames_remembered = &frames}, {.name = "kept"});
  });
  EXPECT_EQ(frames, 4);
}

TEST_F(OwnViews, ANameIsForOneViewAndAViewIsNotNull) {
  shoot_frames([&](App&, Frame& frame) {
    frame.draw(Label{.text = "a"}, {.name = "note"});
    EXPECT_TRUE(
        fails_with(ErrorCode::invalid_argument, {"'note'"}, [&] { frame.draw(Axes{}, {.name = "note"}); }));
    EXPECT_TRUE(
        fails_with(ErrorCode::invalid_argument, {"null"}, [&] { frame.draw(std::shared_ptr<View>()); }));
  });
}

TEST_F(OwnViews, GlyphsArePaintedAndPickedFarFromTheOrigin) {
  const glm::dvec3 far(636000, 5400000, 0);
  options.size = {400, 100};
  const Picture picture = shoot([&](App& app) {
    app.camera() = head_on(CameraMode::flat);
    app.camera().target = far;
    const Glyphs glyphs{
        .shader = square_glyph(app),
        .primitive = Primitive::triangle_strip,
        .vertices = 4,
        .positions = managed<glm::dvec3>(app, {far - glm::dvec3(6, 0, 0), far + glm::dvec3(-2, 0, 0)}),
        .attributes = {shared<float>(app, {2, 1}), managed<float>(app, {1, 4})},
        .color = ColorBy{.values = managed<double>(app, {7.0, 9.0}), .map = {red, green}, .label = "value"}};
    for (Frame& frame : app.frames()) {
      frame.draw(glyphs);
      const Pick pick = frame.pick({182.0f, 35.0f}).value();
      EXPECT_EQ(pick.index, 1U);
      EXPECT_EQ(pick.value, 9.0);
      EXPECT_LT(glm::distance(pick.position, far + glm::dvec3(-1.75, 1.45, 0)), 0.01);
      EXPECT_FALSE(frame.pick({140.0f, 35.0f}));
    }
  });
  EXPECT_THAT(picture.at(140, 50), ShowsLit(red));
  EXPECT_THAT(picture.at(180, 35), ShowsLit(green));
  EXPECT_EQ(count_lit(picture, {0, 0}, {200, 100}), 20 * 10 + 10 * 40);
  EXPECT_GT(count_lit(picture, {200, 0}, {200, 100}), 200) << "the colour bar";
}

TEST_F(OwnViews, GlyphsNeedVerticesAndAnAttributeForEach) {
  shoot_frames([&](App& app, Frame& frame) {
    Glyphs glyphs{.shader = square_glyph(app),
                  .positions = shared<glm::vec2>(app, {{0, 0}, {1, 1}}),
                  .attributes = {shared<float>(app, {1}, "widths")}};
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"vertices"}, [&] { frame.draw(glyphs); }));
    glyphs.vertices = 4;
    EXPECT_TRUE(fails_with(ErrorCode::invalid_argument, {"'widths'", "Glyphs::attributes"},
                           [&] { frame.draw(glyphs); }));
  });
}

}  // namespace tandem::test::own_views
