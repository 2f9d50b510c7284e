#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include <tandem/interop/detail/gl/context.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

#include "patterns.hpp"
#include "results.hpp"
#include "stage.hpp"

namespace tandem::self_test {
namespace {

// These sizes are not multiples of any alignment, and the 2D one is large enough for drivers to tile and
// compress.
constexpr std::size_t buffer_words = 1'000'003;
constexpr Extent flat_extent{601, 451};
constexpr Extent deep_extent{45, 33, 17};

enum class Direction { to_gl, from_gl };

std::string describe_system(Bridge& bridge) {
  const DeviceInfo& device = bridge.device().info();
  const gl::ContextInfo& gl = bridge.gl_info();
  return fmt::format(
      "OpenCL: {}, {}{}\n        {}, {}, driver {}\nOpenGL: {} ({})\n        {}, under {}\n", device.name,
      format_bytes(device.memory), device.shares_host_memory ? " of the host's memory" : "", device.platform,
      device.version, device.driver, gl.renderer, gl.vendor, gl.version, to_string(gl.window_system));
}

template <Direction Way>
std::string check_buffer(App& app, PatternSender& sender) {
  const auto buffer = app.shared_buffer<std::uint32_t>("buffer", buffer_words);
  Way == Direction::to_gl ? sender.to_gl(buffer) : sender.from_gl(buffer);
  return format_bytes(buffer.bytes());
}

template <Direction Way, Extent Size>
std::string check_textures(App& app, PatternSender& sender) {
  if (!app.device().info().has_images) return "the device has no images";
  const std::span<const Verdict> verdicts = app.bridge().verdicts();
  const Verdict& verdict = *std::ranges::find(verdicts, true, &Verdict::works);
  std::string copied;
  for (const TexelFormat format : all_texel_formats) {
    const SharedTexture texture = app.shared_texture(std::string(to_string(format)), {Size, format});
    Way == Direction::to_gl ? sender.to_gl(texture) : sender.from_gl(texture);
    for (const CopiedTexture& kind : verdict.copied_textures) {
      if (kind.format == format && kind.is_3d == (Size.depth > 1)) copied += " " + texture.name();
    }
  }
  return fmt::format("{} formats{}{}", all_texel_formats.size(),
                     copied.empty() ? "" : "; these fail the probe, and are copied:", copied);
}

// Gives the same GL objects new storage and imports them again, as happens when a window is resized.
std::string check_resize(App& app, PatternSender& sender) {
  const gl::Buffer buffer = gl::create_buffer();
  const gl::Texture texture = gl::create_texture(GL_TEXTURE_2D);
  glTextureParameteri(texture.get(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  for (const glm::ivec2 size : {glm::ivec2(320, 200), glm::ivec2(901, 551), glm::ivec2(33, 7)}) {
    const std::string name = fmt::format("{}x{}", size.x, size.y);
    glNamedBufferData(buffer.get(), GLsizeiptr{4} * size.x * size.y, nullptr, GL_DYNAMIC_DRAW);
    const auto words = app.bridge().import_buffer<std::uint32_t>("buffer of " + name, buffer.get());
    sender.to_gl(words);
    sender.from_gl(words);
    if (!app.device().info().has_images) continue;
    glBindTexture(GL_TEXTURE_2D, texture.get());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glBindTexture(GL_TEXTURE_2D, 0);
    const SharedTexture texels = app.bridge().import_texture("texture of " + name, texture.get());
    sender.to_gl(texels);
    sender.from_gl(texels);
  }
  return "larger, then smaller";
}

// Writes more buffers than fit the device and host budgets, and sums them into a shared buffer.
std::string check_eviction(App& app, PatternSender& sender) {
  constexpr std::size_t words = mib / 4;
  constexpr std::uint32_t count = 16;
  Device& device = app.device();
  const auto sum = app.shared_buffer<std::uint32_t>("sum", words);
  const auto parts = app.chunked_buffer<std::uint32_t>("part", count * words, words);
  const MemoryStats before = device.stats();
  device.set_budget(before.render + before.shared + 4 * mib);
  device.set_host_budget(6 * mib);
  // The budget's floor includes the working sets of the last two frames, so two empty frames clear it.
  for (int frame = 0; frame < 2; ++frame) app.bridge().end_frame();

  Words wanted(words);
  Words found(words);
  for (std::uint32_t round = 0; round < 4; ++round) {
    for (std::uint32_t part = 0; part < count; ++part) {
      const std::uint32_t seed = round * count + part;
      sender.kernels()["write_words"].run(words, overwrite(parts.chunk(part)), seed);
      std::ranges::transform(wanted, pattern(words, seed), wanted.begin(), std::plus<>());
    }
    for (const Buffer<std::uint32_t>& part : parts) sender.kernels()["add_words"].run(words, part, sum);
    glGetNamedBufferSubData(app.bridge().gl().read(sum), 0, mib, found.data());
    require_words(fmt::format("the sum in round {}", round + 1), found, wanted);
    app.bridge().end_frame();
  }
  const MemoryStats after = device.stats();
  if (after.restores == before.restores) throw std::runtime_error("the budget evicted nothing");
  return fmt::format("{} evictions and {} spills under a budget of {}", after.evictions - before.evictions,
                     after.spills - before.spills, format_bytes(after.budget));
}

struct DataCheck {
  const char* name;
  std::string (*run)(App&, PatternSender&);
};

// Eviction comes last, since it leaves the budget small.
constexpr std::array<DataCheck, 8> data_checks{{
    {"buffer to GL", check_buffer<Direction::to_gl>},
    {"buffer from GL", check_buffer<Direction::from_gl>},
    {"2D textures to GL", check_textures<Direction::to_gl, flat_extent>},
    {"2D textures from GL", check_textures<Direction::from_gl, flat_extent>},
    {"3D textures to GL", check_textures<Direction::to_gl, deep_extent>},
    {"3D textures from GL", check_textures<Direction::from_gl, deep_extent>},
    {"resize", check_resize},
    {"eviction", check_eviction},
}};

void run_data_checks(const Job& job) {
  AppOptions options = app_options(job);
  options.size = {320, 200};
  App app(options);
  std::optional<PatternSender> sender;
  const bool has_started = perform("start", [&] {
    send({.kind = Message::Kind::system, .text = describe_system(app.bridge())});
    sender.emplace(app);
    return "";
  });
  if (!has_started) return;
  for (const DataCheck& check : data_checks) {
    perform(check.name, [&] {
      std::string detail = check.run(app, *sender);
      gl::check_errors("pass the patterns");
      require_transport(app, job);
      return detail;
    });
  }
  perform("close", [&] {
    app.close();
    return "";
  });
}

}  // namespace

Stage data_stage() {
  Stage stage{.name = "data", .checks = {"start"}, .run = run_data_checks};
  for (const DataCheck& check : data_checks) stage.checks.emplace_back(check.name);
  stage.checks.emplace_back("close");
  return stage;
}

}  // namespace tandem::self_test
