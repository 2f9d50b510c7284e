
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include <tandem/interop/detail/gl/context.hpp>

#include "commands.hpp"
#include "probe/pattern_check.hpp"
#include "probe_context.hpp"
#include "system/system.hpp"
#include "transports/transport.hpp"

namespace tandem::probe {
namespace {

using detail::ProbeJob;
using detail::TransportFailure;
using Kind = detail::ProbeMessage::Kind;

void say(const detail::ProbeMessage& message) {
  fmt::print("{}\n", encode(message));
  std::fflush(stdout);
}

void begin(std::string_view stage, bool is_sharing_call) {
  say({is_sharing_call ? Kind::call : Kind::setup, std::string(stage)});
}

// Reports what `action` throws as a failure of the step that was announced last.
void attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const TransportFailure& failure) {
    say({Kind::failure, failure.stage(), failure.code(), failure.what()});
  } catch (const Error& error) {
    say({Kind::failure, "the probe", 0, error.what()});
  }
}

ProbeContext open_like(const ProbeJob& job) {
  std::optional<ProbeContext> context = job.window_system == gl::WindowSystem::glx
                                            ? ProbeContext::windowed()
                                            : ProbeContext::headless(job.card);
  if (!context || gl::context_info().window_system != job.window_system ||
      gl::context_info().renderer != job.renderer) {
    throw TransportFailure(
        "the probe", fmt::format("could not open '{}' under {}", job.renderer, to_string(job.window_system)));
  }
  return std::move(*context);
}

// GPUs' drivers come first, so that a CPU driver which crashes on the question cannot hide their answer.
void find_device_running_gl(std::vector<DeviceInfo> devices) {
  std::ranges::sort(devices, {},
                    [](const DeviceInfo& device) { return std::pair(device.kind, device.index); });
  for (const DeviceInfo& device : devices) {
    begin("the sharing query", true);
    if (detail::device_running_gl(device.platform_id) == device.id)
      return say({.kind = Kind::device, .number = static_cast<long>(device.index), .text = device.name});
  }
}

// Tries an ordinary allocation first. A full device and a broken transport may give the same status codes,
// and this tells them apart.
void check_plain_memory(const detail::ClSide& cl) {
  begin("allocation", false);
  const detail::GlObject object = detail::plan_buffer("plain", 2 * mib);
  const ClMemory memory = cl.allocate(object);
  detail::check_stage("allocation", write_cl(cl.queue, memory.get(), whole_piece(object),
                                             std::vector<std::byte>(object.bytes)));
}

void check_transport(const ProbeJob& job, const DeviceInfo& device) {
  begin("context creation", false);
  const ClContext context = detail::create_context(*job.transport, device);
  cl_int status = CL_SUCCESS;
  const ClQueue queue(clCreateCommandQueue(context.get(), device.id, 0, &status));
  detail::check_stage("context creation", status);
  const detail::ClSide cl{device, context.get(), queue.get(), [&](const detail::GlObject& object) {
                            return create_unmanaged(context.get(), object);
                          }};
  check_plain_memory(cl);

  begin("opening the transport", false);
  const std::unique_ptr<detail::Transport> transport =
      start_transport(*job.transport, device, detail::WorkaroundSet(job.disabled_workarounds))(cl);
  detail::PatternCheck check(*transport, cl, begin);
  // Most drivers that fail do so here, before the time for a kernel build has been spent.
  check.check(detail::plan_buffer("pattern", 4 * kib), 2);
  check.use_kernels();
  check.check(detail::plan_buffer("pattern", mib), 3);
  say({.kind = Kind::timing, .number = static_cast<long>(check.time_hand_over(mib).count() * 1000)});

  const std::vector<ImageLayout> textures = detail::probed_textures();
  for (std::size_t index = job.first_texture; index < textures.size() && device.has_images; ++index) {
    say({.kind = Kind::texture, .number = static_cast<long>(index)});
    attempt([&] { check.check(detail::plan_texture("pattern", textures[index]), 4); });
  }
  say({.kind = Kind::texture, .number = static_cast<long>(textures.size())});
  begin("closing the context", false);
}

}  // namespace

void run_job(const ProbeJob& job) {
  detail::forbid_core_dumps();
  attempt([&] {
    begin("listing the devices", false);
    const std::vector<DeviceInfo> devices = list_devices();
    begin("opening OpenGL", false);
    const ProbeContext context = open_like(job);
    prepare_gl_sharing(detail::WorkaroundSet(job.disabled_workarounds));
    if (!job.transport) return find_device_running_gl(devices);
    const DeviceInfo* const device = detail::find_counterpart(devices, job.device, job.device_name);
    if (device == nullptr)
      throw TransportFailure("the probe", fmt::format("could not find the device '{}'", job.device_name));
    check_transport(job, *device);
  });
  say({Kind::done});
}

}  // namespace tandem::probe
