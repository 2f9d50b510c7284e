// Compares one large mesh with the same mesh in plain GL. The baseline is also timed with each of the choices
// in which Tandem differs from it.

#include <fmt/format.h>

#include <cmath>

#include "plain_gl.hpp"
#include "turntable.hpp"

namespace tandem::bench {
namespace {

struct Sheet {
  std::vector<glm::vec3> positions;
  std::vector<std::uint32_t> indices;
};

/// A rippled square of `side` vertices a side.
Sheet rippled_sheet(std::uint32_t side) {
  Sheet sheet;
  for (std::uint32_t y = 0; y < side; ++y) {
    for (std::uint32_t x = 0; x < side; ++x) {
      const glm::vec2 at = 2.0f * glm::vec2(x, y) / static_cast<float>(side) - 1.0f;
      sheet.positions.emplace_back(at.x, 0.15f * std::sin(9 * at.x) * std::cos(7 * at.y), at.y);
      const std::uint32_t i = y * side + x;
      if (x + 1 < side && y + 1 < side)
        sheet.indices.insert(sheet.indices.end(), {i, i + 1, i + side, i + 1, i + side + 1, i + side});
    }
  }
  return sheet;
}

/// Times the baseline, and adds a row for each variant of it.
PlainFrames time_plain_sheet(std::vector<Result>& variants, ViewerRig& rig, const Settings& settings,
                             const Sheet& sheet, const Arg& shared_positions, const Arg& shared_indices) {
  GlScope scope = rig.app().bridge().gl();
  const gl::Program lean = plain_mesh_program();
  const gl::Program spare = plain_mesh_program(true);
  const gl::Buffer positions = plain_buffer(sheet.positions);
  const gl::Buffer indices = plain_buffer(sheet.indices);
  const gl::VertexArray own = plain_vertex_array(positions.get(), indices.get());
  const gl::VertexArray shared = plain_vertex_array(scope.read(shared_positions), scope.read(shared_indices));
  const auto count = static_cast<GLsizei>(sheet.indices.size());
  const auto draw = [&] { glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, nullptr); };

  glBindVertexArray(own.get());
  const PlainFrames plain = time_plain_turn(rig, settings, lean.get(), {}, draw);
  const auto vary = [&](const char* name, const gl::Program& program, PlainFormats formats,
                        const std::function<void()>& work) {
    variants.push_back({fmt::format("plain GL {}", name), "ms",
                        time_plain_turn(rig, settings, program.get(), formats, work).time.count(), "plain GL",
                        plain.time.count()});
  };
  vary("that only clears and resolves", lean, {}, [] {});
  vary("with one sample a pixel", lean, {.samples = 0}, draw);
  vary("with Tandem's half-float colours", lean, {.color = GL_RGBA16F}, draw);
  vary("with Tandem's float depth", lean, {.depth = GL_DEPTH_COMPONENT32F}, draw);
  vary("passing on a normal and a colour", spare, {}, draw);
  glBindVertexArray(shared.get());
  vary("from Tandem's shared buffers", lean, {}, draw);
  return plain;
}

std::vector<Result> run_triangles(const Settings& settings) {
  ViewerRig rig(settings, {}, ViewerRig::Timers::available);
  App& app = rig.app();
  const Sheet sheet = rippled_sheet(settings.quick ? 50 : 2237);
  const auto positions = app.shared_buffer<glm::vec3>("positions", sheet.positions.size());
  const auto indices = app.shared_buffer<std::uint32_t>("indices", sheet.indices.size());
  const auto managed_positions = app.buffer<glm::vec3>("managed positions", sheet.positions.size());
  positions.write(sheet.positions);
  indices.write(sheet.indices);
  managed_positions.write(sheet.positions);

  std::vector<Result> variants;
  const PlainFrames plain = time_plain_sheet(variants, rig, settings, sheet, positions, indices);
  std::vector<Result> results;
  const auto add = [&](std::string name, const ViewerRig::Body& body) {
    results.push_back(
        {std::move(name), "ms", time_turn(rig, settings, body).count(), "plain GL", plain.time.count()});
  };
  const auto body = [&](Frame& frame) { frame.draw(Mesh{.positions = positions, .indices = indices}); };
  add(fmt::format("{} indexed triangles", sheet.indices.size() / 3), body);
  add_breakdown_of_turn(results, rig, settings, body);

  const auto from_managed = [&](Frame& frame) {
    frame.draw(Mesh{.positions = managed_positions, .indices = indices});
  };
  add("the same from a managed buffer", from_managed);
  const std::uint64_t launches = app.device().stats().launches;
  rig.draw(from_managed);
  require(app.device().stats().launches == launches, "an unchanged mesh is neither copied nor checked again");
  add("the same, changed in every frame", [&](Frame& frame) {
    positions.copy_to(managed_positions);
    from_managed(frame);
  });
  results.insert(results.end(), variants.begin(), variants.end());
  require_cover_of(rig.last_picture(body), plain, 0.02);
  return results;
}

const Registration triangles_benchmark({"triangles", run_triangles});

}  // namespace
}  // namespace tandem::bench
