#include <tandem/interop/bridge.hpp>

#include <algorithm>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/compute/detail/device_search.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/interop/detail/gl/context.hpp>

#include "probe/pattern_check.hpp"
#include "probe/prober.hpp"
#include "sharing/shared_handle_state.hpp"
#include "transports/transport.hpp"

namespace tandem {
namespace {

std::vector<DeviceInfo> list_devices_after_gl() {
  try {
    return list_devices();
  } catch (const Error& error) {
    throw make_error(error.code(), error.resource(),
                     "{} If one is installed, call tandem::list_devices() before creating the OpenGL "
                     "context: some drivers find no device if first asked afterwards.",
                     error.what());
  }
}

DeviceInfo pick_device(const BridgeOptions& options, detail::Prober& prober) {
  const std::vector<DeviceInfo> devices = list_devices_after_gl();
  if (options.context)
    return detail::describe_adopted(options.context->context, options.context->device, devices);
  if (!options.device.device.empty()) return choose_device(devices, options.device.device);
  return prober.pair(devices, options.transport != TransportKind::host_copy);
}

}  // namespace

struct Bridge::State {
  explicit State(const BridgeOptions& options);
  ~State();

  Verdict try_sharing(TransportKind kind, const BridgeOptions& options, const DeviceInfo& info,
                      detail::Prober& prober);
  void open_device(TransportKind kind, const BridgeOptions& options, const DeviceInfo& info);
  detail::ClSide cl_side();
  std::string explain_choice(const Verdict& chosen, bool was_named) const;

  gl::ContextInfo gl;
  detail::WorkaroundSet workarounds;
  std::vector<Verdict> verdicts;
  bool is_one_card = true;
  std::optional<Device> device;
  std::unique_ptr<detail::Transport> sharing_transport;
  std::shared_ptr<detail::Sharing> sharing;
};

Bridge::State::State(const BridgeOptions& options) : workarounds(options.disabled_workarounds) {
  gl::load();
  gl = gl::context_info();
  detail::prepare_gl_sharing(workarounds);
  detail::Prober prober(options.probe, gl, workarounds);
  const DeviceInfo info = pick_device(options, prober);

  for (const TransportKind kind : all_transports) {
    if (kind == TransportKind::host_copy) {
      verdicts.push_back({.transport = kind, .works = true, .reason = "it needs no sharing"});
    } else if (sharing_transport || options.transport.value_or(kind) != kind) {
      verdicts.push_back({.transport = kind, .reason = "not tried"});
    } else {
      verdicts.push_back(try_sharing(kind, options, info, prober));
    }
    if (const Verdict& verdict = verdicts.back(); options.transport == kind && !verdict.works) {
      throw make_error(
          ErrorCode::transport, std::string(to_string(kind)),
          "{} was asked for, but does not work on '{}': {}. {}{}The transport auto takes one that works.",
          to_string(kind), info.name, verdict.reason, verdict.advice, verdict.advice.empty() ? "" : " ");
    }
  }
  const Verdict& chosen = *std::ranges::find(verdicts, true, &Verdict::works);
  is_one_card = sharing_transport || detail::seem_one_card(info, gl);
  if (!sharing_transport) {
    try {
      open_device(TransportKind::host_copy, options, info);
    } catch (const detail::TransportFailure& failure) {
      throw make_error(ErrorCode::driver, info.name,
                       "cannot open '{}': {}. Close other programs that use it, or choose another device.",
                       info.name, failure.what());
    }
  }
  if (is_one_card && gl::free_memory()) {
    detail::set_free_memory_reader(*device, [context = *gl::current_context()] {
      return context.is_current() ? gl::free_memory() : std::nullopt;
    });
  }
  const std::string reason = explain_choice(chosen, options.transport.has_value());
  device->log().info(fmt::format("transport {}: {}", to_string(chosen.transport), reason));
  sharing = std::make_shared<detail::Sharing>(
      *device, cl_side(), std::move(sharing_transport),
      detail::SharingSettings{chosen, reason, workarounds, options.host_copy, is_one_card});
}

Bridge::State::~State() {
  if (sharing->close()) return;
  device->log().warning(
      "a Bridge was destroyed while its OpenGL context was not current, so its shared objects "
      "could not be freed. Destroy the Bridge before the context.");
}

// Leaves `device` and `sharing_transport` set if, and only if, the verdict is good.
Verdict Bridge::State::try_sharing(TransportKind kind, const BridgeOptions& options, const DeviceInfo& info,
                                   detail::Prober& prober) {
  if (kind == TransportKind::gl_sharing && options.context &&
      !detail::shares_with_current_gl(options.context->context)) {
    return {.transport = kind,
            .reason = "the adopted OpenCL context was not created to share with this OpenGL context",
            .advice = "Create it with CL_GL_CONTEXT_KHR and the display, or let the Bridge create it."};
  }
  const detail::CacheRecord record = prober.judge(kind, info);
  if (!record.verdict.works) return record.verdict;
  try {
    const detail::TransportMaker make_transport = start_transport(kind, info, workarounds);
    open_device(kind, options, info);
    const auto watched = detail::watch_for_hang(*device, "check the transport", to_string(kind));
    sharing_transport = make_transport(cl_side());
    detail::PatternCheck(*sharing_transport, cl_side()).check(detail::plan_buffer("start check", 4 * kib), 2);
  } catch (const detail::TransportFailure& failure) {
    sharing_transport.reset();
    device.reset();
    Verdict verdict{.transport = kind,
                    .stage = failure.stage(),
                    .code = failure.code(),
                    .reason = fmt::format("{} in the check at start", failure.what())};
    verdict.advice = detail::advice_for(verdict, info, gl);
    return verdict;
  } catch (const Error&) {
    // An Error here may come from the program's own options, so the verdict still stands.
    prober.confirm(record);
    throw;
  }
  prober.confirm(record);
  return record.verdict;
}

void Bridge::State::open_device(TransportKind kind, const BridgeOptions& options, const DeviceInfo& info) {
  const ClContext own = options.context ? ClContext() : detail::create_context(kind, info);
  device.emplace(options.context.value_or(AdoptedContext{own.get(), info.id}), options.device);
  detail::forbid_moving(*device);
}

detail::ClSide Bridge::State::cl_side() {
  return {device->info(), device->context(), device->queue(),
          [this](const detail::GlObject& object) {
            return ClMemory(object.layout ? detail::allocate_reserved(*device, object.label, *object.layout)
                                          : detail::allocate_reserved(*device, object.label, object.bytes));
          },
          [this](const detail::GlObject& object, const std::function<cl_int()>& call) {
            detail::submit(*device, "copy", object.label, [&](cl_event* /*done*/) { return call(); });
          }};
}

std::string Bridge::State::explain_choice(const Verdict& chosen, bool was_named) const {
  if (was_named) return "asked for by name";
  std::string reason;
  for (const Verdict& verdict : verdicts) {
    if (verdict.works) break;
    reason +=
        fmt::format("{}{}: {}", reason.empty() ? "" : "; ", to_string(verdict.transport), verdict.reason);
  }
  if (reason.empty()) reason = chosen.reason;
  if (const std::vector<CopiedTexture>& copied = chosen.copied_textures; !copied.empty()) {
    reason += fmt::format("; {} kinds of texture are copied, such as {}: {}", copied.size(),
                          to_string(copied[0].format), copied[0].reason);
  }
  return reason;
}

Bridge::Bridge(const BridgeOptions& options) : state_(std::make_unique<State>(options)) {}
Bridge::Bridge(Bridge&&) noexcept = default;
Bridge& Bridge::operator=(Bridge&&) noexcept = default;
Bridge::~Bridge() = default;

Bridge::State& Bridge::state() const {
  if (!state_) throw Error(ErrorCode::closed, "Bridge", "a Bridge was used after it had been moved from.");
  state_->sharing->check_usable("Bridge");
  return *state_;
}

Device& Bridge::device() { return *state().device; }
const Device& Bridge::device() const { return *state().device; }

UntypedSharedBuffer Bridge::untyped_shared_buffer(std::string name, Bytes bytes) {
  // Neither API allows a buffer of 0 bytes.
  const Bytes storage = bytes != 0 ? bytes : 4;
  return {std::make_shared<detail::SharedHandleState>(state().sharing,
                                                      detail::plan_buffer(std::move(name), storage)),
          bytes};
}

DynamicSharedBuffer Bridge::shared_buffer(std::string name, ValueType element, std::size_t count) {
  detail::check_element(name, element);
  return {untyped_shared_buffer(std::move(name), detail::bytes_of(count, element.bytes)), element};
}

SharedTexture Bridge::shared_texture(std::string name, const ImageLayout& layout) {
  if (const auto [width, height, depth] = layout.extent; width == 0 || height == 0 || depth == 0) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "the texture '{}' is {}x{}x{}. Each side needs at least one texel.", name, width, height,
                     depth);
  }
  return {std::make_shared<detail::SharedHandleState>(state().sharing,
                                                      detail::plan_texture(std::move(name), layout)),
          layout};
}

UntypedSharedBuffer Bridge::import_untyped_buffer(std::string name, gl::Name buffer) {
  const std::shared_ptr<detail::Sharing>& sharing = state().sharing;
  sharing->check_gl_is_current(name);
  detail::GlObject object = detail::inspect_buffer(std::move(name), buffer);
  const Bytes bytes = object.bytes;
  return {std::make_shared<detail::SharedHandleState>(sharing, std::move(object)), bytes};
}

SharedTexture Bridge::import_texture(std::string name, gl::Name texture) {
  const std::shared_ptr<detail::Sharing>& sharing = state().sharing;
  sharing->check_gl_is_current(name);
  detail::GlObject object = detail::inspect_texture(std::move(name), texture);
  const ImageLayout layout = *object.layout;
  return {std::make_shared<detail::SharedHandleState>(sharing, std::move(object)), layout};
}

GlScope Bridge::gl() { return GlScope(state().sharing); }

Reservation Bridge::reserve(std::string name, Bytes bytes) {
  return device().reserve(std::move(name), bytes, is_one_card() ? Charge::render : Charge::other_card);
}

void Bridge::end_frame() {
  state().sharing->collect();
  device().end_frame();
}

const TransportStatus& Bridge::status() const { return state().sharing->status(); }
std::span<const Verdict> Bridge::verdicts() const { return state().verdicts; }
const gl::ContextInfo& Bridge::gl_info() const { return state().gl; }
bool Bridge::is_one_card() const { return state().is_one_card; }
void Bridge::force_host_copy(bool forced) { state().sharing->force_host_copy(forced); }

std::vector<std::pair<std::string, std::string>> detail::workaround_defines(const Bridge& bridge) {
  if (!bridge.state().workarounds.has(WorkaroundId::scalar_kernels) ||
      !bridge.device().info().has_extension("cl_intel_vec_len_hint"))
    return {};
  return {{"kernel", "__kernel __attribute__((intel_vec_len_hint(1)))"}};
}

}  // namespace tandem
