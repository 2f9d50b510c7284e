#include "commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <tandem/compute/detail/device_search.hpp>
#include <tandem/interop/detail/gl/context.hpp>

#include "probe/prober.hpp"
#include "probe_context.hpp"
#include "system/system.hpp"

namespace tandem::probe {
namespace {

void print_system(const detail::DeviceSearch& devices, const DeviceInfo& used, const gl::ContextInfo& gl) {
  fmt::print("Tandem {}\n\nOpenCL devices\n", TANDEM_VERSION);
  for (const DeviceInfo& device : devices.usable) {
    fmt::print("{} {}  {}, {}\n     {}, driver {}\n     {}\n     cl_khr_gl_sharing is {}\n",
               device.id == used.id ? '*' : ' ', device.index, device.name, format_bytes(device.memory),
               device.platform, device.driver, device.version,
               device.has_extension("cl_khr_gl_sharing") ? "listed" : "not listed");
  }
  for (const auto& [device, reason] : devices.unused) {
    fmt::print("  -  {}\n     {}, driver {}\n     not used, because {}\n", device.name, device.platform,
               device.driver, reason);
  }
  if (const std::optional<std::string> layers = detail::opencl_layers(true))
    fmt::print("     layers: {}\n", *layers);
  fmt::print("\nOpenGL under {}\n     {} ({})\n     {}\n     {} device {}\n", to_string(gl.window_system),
             gl.renderer, gl.vendor, gl.version,
             detail::seem_one_card(used, gl) ? "shares its memory with" : "does not share its memory with",
             used.index);
}

void print_verdicts(std::span<const Verdict> verdicts) {
  constexpr std::string_view row = "{:<17}{:<7}{:<11}{}\n";
  fmt::print("\n");
  fmt::print(row, "Transport", "Works", "Hand-over", "Why");
  for (const Verdict& verdict : verdicts) {
    fmt::print(row, to_string(verdict.transport), verdict.works ? "yes" : "no",
               verdict.works ? fmt::format("{:.2f} ms", verdict.hand_over.count()) : "-", verdict.reason);
    if (!verdict.advice.empty()) fmt::print(row, "", "", "", verdict.advice);
    for (const CopiedTexture& texture : verdict.copied_textures) {
      fmt::print(row, "", "", "",
                 fmt::format("except {} {} textures: {}", texture.is_3d ? "3D" : "2D",
                             to_string(texture.format), texture.reason));
    }
  }
  const auto chosen = std::ranges::find(verdicts, true, &Verdict::works);
  fmt::print("\nA hand-over takes 1 MiB from GL to OpenCL and back. Programs will use {}.\n",
             to_string(chosen != verdicts.end() ? chosen->transport : TransportKind::host_copy));
}

}  // namespace

void survey(const SurveyOptions& options) {
  const detail::WorkaroundSet workarounds;
  const detail::DeviceSearch search = detail::search_devices();
  const std::vector<DeviceInfo>& devices = search.usable;
  DeviceInfo device = choose_device(devices, options.device);
  const ProbeContext context =
      options.headless ? ProbeContext::headless(device.uuid) : ProbeContext::any(device.uuid);
  const gl::ContextInfo gl = gl::context_info();

  // Each transport gets a whole deadline, so that one which hangs hides nothing about the others.
  const auto prober = [&] { return detail::Prober({.reprobe = true}, gl, workarounds); };
  if (options.device.empty()) device = prober().pair(devices, true);
  std::vector<Verdict> verdicts;
  for (const TransportKind transport : all_transports) {
    const detail::CacheRecord record = prober().judge(transport, device);
    if (record.verdict.works) prober().confirm(record);
    verdicts.push_back(record.verdict);
  }

  if (options.json) return fmt::print("{}\n", detail::encode_report(verdicts, device.name, gl));
  print_system(search, device, gl);
  for (const std::string& name : workarounds.disabled())
    fmt::print("\nThe workaround {} is switched off.\n", name);
  print_verdicts(verdicts);
}

}  // namespace tandem::probe
