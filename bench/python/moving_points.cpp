// The frame that speed.py times, in C++.

#include <tandem/tandem.hpp>

int main(int argc, char** argv) {
  const tandem::AppInfo info{.name = "moving-points", .arguments = {{"kernels", "The path of move.cl"}}};
  return tandem::run(info, argc, argv, [](tandem::App& app) {
    const std::size_t count = app.count("count", 1);
    const auto points = app.shared_buffer<glm::vec4>("points", count);
    const tandem::Program program = app.program(app.argument("kernels").value_or("move.cl"));
    const tandem::Kernel move = program["move"];
    program["place"].run(count, points);
    for (tandem::Frame& frame : app.frames()) {
      move.run(count, points, frame.dt());
      frame.draw(tandem::Points{.positions = points, .style = tandem::PointStyle::dots});
    }
  });
}
