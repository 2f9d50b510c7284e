#include "probe/prober.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/text.hpp>

#include "system/system.hpp"
#include "transports/transport.hpp"

namespace tandem::detail {
namespace {

using Clock = std::chrono::steady_clock;
using MessageKind = ProbeMessage::Kind;

bool is_step(const ProbeMessage& message) {
  return message.kind == MessageKind::setup || message.kind == MessageKind::call;
}

// Running out of memory says nothing about a transport if it happened in a step that does not share.
bool is_full_device(const ProbeMessage& failure) {
  return may_mean_full(static_cast<cl_int>(failure.number)) &&
         (failure.stage == "context creation" || failure.stage == "allocation" ||
          failure.stage == "a kernel");
}

std::string last_line(std::string_view text) {
  text = trim(text);
  return std::string(text.substr(text.rfind('\n') + 1).substr(0, 200));
}

}  // namespace

struct Prober::Run {
  /// What the child printed. If it died or was killed, a failure that says so is added at the end.
  std::vector<ProbeMessage> messages;
  bool is_complete = false;
  /// Whether it ran out of time, or never started.
  bool is_provisional = false;
};

Prober::Prober(ProbeOptions options, gl::ContextInfo gl, WorkaroundSet workarounds)
    : options_(std::move(options)),
      gl_(std::move(gl)),
      workarounds_(std::move(workarounds)),
      cache_(options_.cache_directory),
      deadline_(Clock::now() + options_.deadline) {}

ProbeJob Prober::job() const {
  return {.window_system = gl_.window_system,
          .card = gl_.uuid,
          .renderer = gl_.renderer,
          .disabled_workarounds = workarounds_.disabled()};
}

std::string Prober::key(std::string_view subject, std::span<const DeviceInfo> devices) const {
  std::string key =
      fmt::format("{} | {} | {} {} | layers {}", subject, encode(job()), gl_.vendor, gl_.version,
                  opencl_layers(workarounds_.has(WorkaroundId::restore_layer_list)).value_or(""));
  for (const DeviceInfo& device : devices) {
    key += fmt::format(" | {} {}, {}, {}, {},", device.index, device.name, device.platform, device.version,
                       device.driver);
    for (const std::string& extension : device.extensions) key += ' ' + extension;
  }
  // A key must come back from a JSON file unchanged, whatever bytes a driver or a path holds.
  std::ranges::replace_if(
      key, [](char character) { return static_cast<unsigned char>(character) > 127; }, '?');
  return key;
}

std::optional<CacheRecord> Prober::cached(const std::string& key) const {
  return options_.reprobe ? std::nullopt : cache_.find(key);
}

Prober::Run Prober::run(const ProbeJob& job) const {
  const auto unstarted = [](const std::string& why) {
    return Run{.messages = {{MessageKind::failure, "the probe", 0, why}}, .is_provisional = true};
  };
  const std::optional<std::filesystem::path> program =
      options_.program.empty() ? find_probe_program() : options_.program;
  if (!program) return unstarted("the program tandem-probe was not found");
  if (Clock::now() >= deadline_) return unstarted("the probe had no time left for it");
  ChildOptions start{
      .program = *program,
      .arguments = {"--job", encode(job)},
      .environment = {{"OPENCL_LAYERS", opencl_layers(workarounds_.has(WorkaroundId::restore_layer_list))}}};
  // A GLFW that knows both X11 and Wayland goes by the session's type, and has no GLX on Wayland.
  if (job.window_system == gl::WindowSystem::glx) start.environment.emplace_back("XDG_SESSION_TYPE", "x11");
  std::optional<ChildProcess> child;
  try {
    child.emplace(start);
  } catch (const Error& error) {
    return unstarted(error.what());
  }

  Run run;
  std::optional<ExitStatus> ending;
  Clock::time_point heard = Clock::now();
  for (std::size_t length = 0; !ending && !run.is_provisional;) {
    ending = child->wait_for(std::chrono::milliseconds(10));
    if (const std::string output = child->output(); std::exchange(length, output.size()) != output.size()) {
      run.messages = decode_messages(output);
      heard = Clock::now();
    }
    const bool is_in_call = !run.messages.empty() && run.messages.back().kind == MessageKind::call;
    run.is_provisional =
        !ending && (Clock::now() >= deadline_ || (is_in_call && Clock::now() - heard >= options_.patience));
  }
  run.is_complete = !run.messages.empty() && run.messages.back().kind == MessageKind::done;
  if (run.is_complete) return run;

  const auto step = std::find_if(run.messages.rbegin(), run.messages.rend(), is_step);
  const std::string said = last_line(child->errors());
  if (step == run.messages.rend()) {
    return unstarted(fmt::format("'{}' {}{}{}", program->string(),
                                 ending ? ending->describe() : "did not answer", said.empty() ? "" : ": ",
                                 said));
  }
  std::string reason = fmt::format("{} did not return in time", step->stage);
  if (ending)
    reason = fmt::format("{} {}: the probe {}", step->stage,
                         ending->signal != 0 ? "crashed" : "ended the process", ending->describe());
  run.messages.push_back({MessageKind::failure, std::string(step->stage), 0, reason});
  return run;
}

Verdict Prober::probe(TransportKind transport, const DeviceInfo& device) const {
  const std::vector<ImageLayout> textures = probed_textures();
  Verdict verdict{.transport = transport, .works = true, .reason = "real data crossed intact, both ways"};
  ProbeJob next = job();
  next.transport = transport;
  next.device = device.index;
  next.device_name = device.name;

  const auto copy_texture = [&](std::size_t index, const std::string& reason) {
    const CopiedTexture copied{textures[index].format, textures[index].extent.depth > 1, reason};
    const auto& known = verdict.copied_textures;
    if (known.empty() || known.back().format != copied.format || known.back().is_3d != copied.is_3d)
      verdict.copied_textures.push_back(copied);
  };

  // If a kind of texture crashes the child, that kind is marked to be copied, and a new child goes on with
  // the next.
  for (bool is_first = true;; is_first = false) {
    const Run result = run(next);
    verdict.is_provisional |= result.is_provisional;
    std::size_t texture = textures.size();
    for (const ProbeMessage& message : result.messages) {
      if (message.kind == MessageKind::timing)
        verdict.hand_over = Milliseconds(static_cast<double>(message.number) / 1000);
      if (message.kind == MessageKind::texture)
        texture = std::min(static_cast<std::size_t>(message.number), textures.size());
      if (message.kind != MessageKind::failure) continue;
      verdict.is_provisional |= is_full_device(message) || message.stage == "the probe";
      if (texture < textures.size()) {
        copy_texture(texture, message.text);
      } else if (!is_first && result.is_provisional) {
        // Buffers have passed already. There was no time to test the remaining textures, so they are copied.
        for (std::size_t rest = next.first_texture; rest < textures.size(); ++rest)
          copy_texture(rest, message.text);
        return verdict;
      } else {
        return {.transport = transport,
                .stage = message.stage,
                .code = static_cast<int>(message.number),
                .reason = message.text,
                .is_provisional = verdict.is_provisional};
      }
    }
    if (result.is_complete) return verdict;
    next.first_texture = texture + 1;
  }
}

CacheRecord Prober::judge(TransportKind transport, const DeviceInfo& device) {
  CacheRecord record{.key = key(to_string(transport), {&device, 1})};
  if (std::optional<std::string> why = why_unavailable(transport, device, gl_, workarounds_)) {
    record.verdict = {.transport = transport, .reason = std::move(*why)};
    return record;
  }
  if (std::optional<CacheRecord> found = cached(record.key);
      found && (!found->verdict.works || cache_.remove(record.key))) {
    found->verdict.transport = transport;
    found->verdict.is_cached = true;
    return *found;
  }
  cache_.remove(record.key);
  record.verdict = probe(transport, device);
  if (!record.verdict.works) {
    record.verdict.advice = advice_for(record.verdict, device, gl_);
    confirm(record);
  }
  return record;
}

void Prober::confirm(const CacheRecord& record) const {
  if (!record.verdict.is_provisional) cache_.store(record);
}

DeviceInfo Prober::pair(std::span<const DeviceInfo> devices, bool may_probe) {
  for (const DeviceInfo& device : devices) {
    if (gl_.uuid && device.uuid == gl_.uuid) return device;
  }
  if (devices.size() == 1) return devices.front();

  const std::string question = key("pairing", devices);
  std::optional<CacheRecord> record = cached(question);
  if (!record && may_probe) {
    const Run result = run(job());
    const auto answer = std::ranges::find(result.messages, MessageKind::device, &ProbeMessage::kind);
    const DeviceInfo* const named =
        answer != result.messages.end()
            ? find_counterpart(devices, static_cast<std::size_t>(answer->number), answer->text)
            : nullptr;
    record = {.key = question,
              .verdict = {.works = named != nullptr, .is_provisional = result.is_provisional}};
    if (named != nullptr) record->device = named->index;
    confirm(*record);
  }
  return record && record->device && *record->device < devices.size() ? devices[*record->device]
                                                                      : choose_device(devices);
}

}  // namespace tandem::detail
