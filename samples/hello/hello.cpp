#include <tandem/tandem.hpp>

int main(int argc, char** argv) {
  const tandem::AppInfo info{.name = "hello", .harmless_setup = true};  // so --help may list parameters
  return tandem::run(info, argc, argv, [](tandem::App& app) {
    const std::size_t count = app.count("count", {.gpu = 1'000'000, .cpu = 100'000});
    auto points = app.shared_buffer<glm::vec4>("points", count);  // kernels and GL both see it
    auto program = app.program("hello.cl");                       // rebuilt when the file is saved
    auto twist = app.slider("twist", 3.5f, 0.0f, 6.0f);           // also --set twist=2
    app.camera() = {.target = {0.0f, 0.65f, 0.0f}, .distance = 4.4f};

    program["scatter"].run(count, points, twist);
    for (tandem::Frame& frame : app.frames()) {
      program["flow"].run(count, points, twist, frame.dt());
      frame.draw(tandem::Points{
          .positions = points,
          .radius = 0.006f,
          .color = tandem::ColorBy{tandem::component(points, 3), tandem::Colormap::plasma, {{0.0f, 7.0f}}},
          .style = tandem::PointStyle::glow,
          .brightness = 2.5e5f / static_cast<float>(count),
      });
    }
  });
}
