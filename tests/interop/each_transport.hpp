#pragma once

// The fixture of the suite that every transport passes. On a GPU it runs on the real driver, in a window if
// there is a display; elsewhere the test driver provides the sharing.

#include "rig.hpp"

#include <tandem/interop/detail/gl/context.hpp>
#include "transports/transport.hpp"
#include "vulkan_presence.hpp"

namespace tandem::test {

inline void gl_fill(gl::Name buffer, std::size_t first, std::size_t count, std::uint32_t value) {
  glClearNamedBufferSubData(buffer, GL_R32UI, first * 4, count * 4, GL_RED_INTEGER, GL_UNSIGNED_INT, &value);
}

class EachTransport : public testing::TestWithParam<TransportKind> {
 protected:
  void SetUp() override {
    const DeviceInfo device = choose_device(list_devices());
    context = probe::ProbeContext::any(device.uuid);
    fail_on_gl_debug_output();
    const bool is_real = device.kind == DeviceKind::gpu;
    if (!is_real) {
      driver.behaviour().sharing.emulated = true;
      driver.behaviour().external_memory_uuid = gl::context_info().uuid.value_or(DeviceUuid{});
    }
    // Small pieces, so that modest objects fill the pipeline of host-copy.
    options = {.transport = GetParam(), .host_copy = {.piece = 1100 * kib, .threads = 3}};
    try {
      bridge.emplace(options);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::transport || is_offered(device, error.what())) throw;
      GTEST_SKIP() << error.what();
    }
  }

  // Only a transport that the machine lacks is skipped. One that it offers must work.
  static bool is_offered(const DeviceInfo& device, std::string_view failure) {
    const bool is_real = device.kind == DeviceKind::gpu;
    if (GetParam() == TransportKind::external_memory)
      return !why_no_vulkan() && !(is_real && detail::why_no_external_memory(device, gl::context_info()));
    // The list of extensions does not tell whether a driver shares with this context, but its refusal does.
    return !is_real || failure.find("context creation returned") == std::string_view::npos;
  }

  void TearDown() override {
    if (!bridge) return;
    EXPECT_EQ(bridge->status().downgrades, expected_downgrades) << bridge->status().reason;
    EXPECT_NO_THROW(gl::check_errors("end the test"));
  }

  void add(const SharedBuffer<std::uint32_t>& words, std::uint32_t amount) {
    if (!program) {
      program = bridge->device().program_from_text(
          {"add.cl", "kernel void add(global uint* words, uint n) { words[get_global_id(0)] += n; }"});
    }
    program["add"].run(words.size(), words, amount);
  }

  Words drawn(const SharedBuffer<std::uint32_t>& words) {
    return gl_words(bridge->gl().read(words), words.size());
  }

  TestDriver driver;
  std::optional<probe::ProbeContext> context;
  BridgeOptions options;
  std::optional<Bridge> bridge;
  Program program;
  std::uint64_t expected_downgrades = 0;
};

inline std::string transport_test_name(const testing::TestParamInfo<TransportKind>& instance) {
  std::string name(to_string(instance.param));
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace tandem::test
