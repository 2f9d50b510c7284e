#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include <support/errors.hpp>
#include <support/gl_debug.hpp>
#include <support/programs.hpp>
#include <support/scratch.hpp>
#include <support/test_driver.hpp>
#include <tandem/compute/detail/cl_handle.hpp>
#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/paths.hpp>
#include <tandem/interop/bridge.hpp>

#include "probe_context.hpp"
#include "scene.hpp"

namespace tandem {

inline void PrintTo(TransportKind transport, std::ostream* out) { *out << to_string(transport); }

namespace test {

using testing::HasSubstr;

/// A driver that shares, a headless context, and a verdict cache that starts empty.
class SharingDriver : public testing::Test {
 protected:
  SharingDriver() {
    fail_on_gl_debug_output();
    options.probe.cache_directory = cache.path();
    options.device.log = Logger([this](LogLevel level, std::string_view text) {
      if (level == LogLevel::warning) warnings.emplace_back(text);
    });
  }

  SharingBehaviour& sharing() { return driver.behaviour().sharing; }
  /// From now on this call always goes wrong, in the probe too.
  void break_call(const char* call, int code, Mishap mishap = Mishap::refuse) {
    driver.inject({.call = call, .times = always, .code = code, .mishap = mishap, .in_probe = true});
  }
  std::uint64_t probes_started() { return driver.child("tandem-probe").starts; }

  /// Starts, and expects the right picture by `transport` for a reason that holds `reason`.
  Verdict expect_right_picture(TransportKind transport, const std::string& reason) {
    Bridge bridge(options);
    EXPECT_EQ(Scene(bridge).run(3), Scene::expected(3));
    EXPECT_EQ(bridge.status().active, transport);
    EXPECT_THAT(bridge.status().reason, HasSubstr(reason));
    EXPECT_EQ(bridge.device().stats().evictions, 0U);
    EXPECT_EQ(bridge.device().stats().allocation_failures, 0U);
    return bridge.verdicts()[0];
  }

  TestDriver driver{{.sharing = {.emulated = true}}};
  std::optional<probe::ProbeContext> context = probe::ProbeContext::headless(std::nullopt);
  Scratch cache;
  BridgeOptions options;
  std::vector<std::string> warnings;
};

/// The environment of a child with verdicts of its own, but with the kernels that other tests have compiled.
inline decltype(ChildOptions::environment) with_cache_in(const std::filesystem::path& folder) {
  return {{"XDG_CACHE_HOME", folder.string()},
          {"POCL_CACHE_DIR", (cache_directory().parent_path() / "pocl" / "kcache").string()}};
}

/// The environment of a child that leaves objects to the end of its process, since freeing them would crash.
inline decltype(ChildOptions::environment) leaking_on_purpose() {
  return {{"ASAN_OPTIONS", "detect_leaks=0"}};
}

inline bool is_on_pocl() { return choose_device(list_devices()).platform == "Portable Computing Language"; }

/// Runs a program that lies beside this one.
inline Outcome run_beside(ChildOptions options) {
  options.program = executable_directory() / options.program;
  return run_to_end(options);
}

/// What GL itself finds in a buffer.
inline Words gl_words(gl::Name buffer, std::size_t count) {
  Words words(count);
  glGetNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(count * 4), words.data());
  return words;
}

}  // namespace test
}  // namespace tandem
