// A view of one's own. `frame.draw` takes any struct that has a `make_view`.

#include <tandem/tandem.hpp>

struct Ellipsoids {
  tandem::Shader shader;
  tandem::Array positions, diffusions;
  float size = 1.0f, opacity = 1.0f;
};

std::shared_ptr<tandem::View> make_view(const Ellipsoids& view) {
  constexpr int bands = 10;
  const tandem::ColorBy color{.values = tandem::component(view.diffusions, 3),
                              .range = {{0, 1}},
                              .label = "anisotropy",
                              .opacity = view.opacity};
  return make_view(tandem::Glyphs{.shader = view.shader,
                                  .primitive = tandem::Primitive::triangle_strip,
                                  .vertices = 4 * bands * (bands + 1) + 2,
                                  .positions = view.positions,
                                  .attributes = {view.diffusions},
                                  .color = color,
                                  .uniforms = {{"bands", bands}, {"size", view.size}},
                                  .reach = view.size});
}

int main(int argc, char** argv) {
  return tandem::run({.name = "ellipsoids", .harmless_setup = true}, argc, argv, [](tandem::App& app) {
    const std::size_t side = app.count("side", 20);
    auto positions = app.shared_buffer<glm::vec4>("positions", side * side * 3);
    auto diffusions = app.shared_buffer<glm::vec4>("diffusions", side * side * 3);
    auto program = app.program("fibres.cl");
    auto shader = app.shader("ellipsoid.glsl");
    auto twist = app.slider("twist", 0.4f, -2.0f, 2.0f);
    auto opacity = app.slider("opacity", 1.0f, 0.0f, 1.0f);
    app.camera() = {.pitch = 45.0f, .fill = 1.2f};
    for (tandem::Frame& frame : app.frames()) {
      program["measure"].run({side, side, 3}, positions, diffusions, twist);
      frame.draw(Ellipsoids{shader, positions, diffusions, 0.75f, opacity}, {.name = "tensor"});
      frame.draw(tandem::AmbientOcclusion{});
      if (const std::optional<tandem::Pick> pick = frame.pick(); pick && pick->index && pick->value) {
        frame.draw(tandem::Label{
            .text = pick->name + " " + std::to_string(*pick->index) + ": " + std::to_string(*pick->value),
            .position = pick->position});
      }
    }
  });
}
