// Compares spheres drawn by kernels with ray-cast squares drawn by plain GL.

#include <fmt/format.h>

#include <cmath>

#include <tandem/interop/detail/gl/program.hpp>

#include "plain_gl.hpp"
#include "turntable.hpp"

namespace tandem::bench {
namespace {

/// Its uniform 2 is the radius.
gl::Program plain_sphere_program() {
  const std::string start = R"(#version 450
    layout(location = 0) uniform mat4 view;
    layout(location = 1) uniform mat4 projection;
    layout(location = 2) uniform float radius;
    )";
  gl::ProgramSources sources;
  sources.vertex = {"vertex", start + R"(
    layout(location = 0) in vec3 position;
    void main() { gl_Position = view * vec4(position, 1); })"};
  sources.geometry = {"geometry", start + R"(
    layout(points) in;
    layout(triangle_strip, max_vertices = 4) out;
    out vec2 offset;
    flat out vec3 centre;
    void main() {
      for (int corner = 0; corner < 4; ++corner) {
        centre = gl_in[0].gl_Position.xyz;
        offset = vec2((corner & 1) * 2 - 1, (corner & 2) - 1);
        gl_Position = projection * vec4(centre + vec3(radius * offset, 0), 1);
        EmitVertex();
      }
    })"};
  sources.fragment = {"fragment", start + R"(
    in vec2 offset;
    flat in vec3 centre;
    out vec4 pixel;
    void main() {
      if (dot(offset, offset) > 1.0) discard;
      vec3 normal = vec3(offset, sqrt(1.0 - dot(offset, offset)));
      vec4 clip = projection * vec4(centre + radius * normal, 1);
      gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
      pixel = vec4(0.2 + 0.8 * normal.z);
    })"};
  return gl::build_program("plain spheres", sources);
}

struct SphereScene {
  std::size_t count = 0;
  /// The share of the cube that the spheres would fill if none overlapped.
  float fill = 0.1f;
  bool has_breakdown = true;
};

void add_sphere_scene(std::vector<Result>& results, const Settings& settings, SphereScene scene) {
  ViewerRig rig(settings, {}, ViewerRig::Timers::available);
  const std::vector<glm::vec3> positions = scattered_positions(scene.count);
  const float radius = std::cbrt(8.0f * scene.fill / 4.19f / static_cast<float>(scene.count));
  const auto points = rig.app().shared_buffer<glm::vec3>("points", scene.count);
  points.write(positions);
  const auto body = [&](Frame& frame) { frame.draw(Points{.positions = points, .radius = radius}); };
  const Milliseconds time = time_turn(rig, settings, body);

  const PlainFrames plain = [&] {
    const gl::Program program = plain_sphere_program();
    const gl::Buffer buffer = plain_buffer(positions);
    const gl::VertexArray vertices = plain_vertex_array(buffer.get(), 0);
    glProgramUniform1f(program.get(), 2, radius);
    glBindVertexArray(vertices.get());
    return time_plain_turn(rig, settings, program.get(), {},
                           [&] { glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(scene.count)); });
  }();
  results.push_back({fmt::format("{} spheres of radius {:.2g}", scene.count, radius), "ms", time.count(),
                     "plain GL", plain.time.count()});
  if (scene.has_breakdown) add_breakdown_of_turn(results, rig, settings, body);
  // Tandem antialiases the spheres' edges, and draws none smaller than a pixel.
  require_cover_of(rig.last_picture(body), plain, 0.2);
}

std::vector<Result> run_spheres(const Settings& settings) {
  std::vector<Result> results;
  if (settings.quick) {
    add_sphere_scene(results, settings, {70'000, 0.5f});
    return results;
  }
  // The first two lie on either side of the count from which kernels draw them.
  for (const SphereScene scene : {SphereScene{65'535, 0.1f, false},
                                  {65'536, 0.1f, false},
                                  {1'000'000},
                                  {10'000'000},
                                  {1'000'000, 10.0f}})
    add_sphere_scene(results, settings, scene);
  return results;
}

const Registration spheres_benchmark({"spheres", run_spheres});

}  // namespace
}  // namespace tandem::bench
