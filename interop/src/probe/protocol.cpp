#include "probe/protocol.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include <tandem/core/error.hpp>

namespace tandem::detail {
namespace {

using Json = nlohmann::json;
constexpr std::string_view message_mark = "@tandem-probe ";

// Drivers' strings need not be valid UTF-8.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json verdict_json(const Verdict& verdict) {
  Json copied = Json::array();
  for (const CopiedTexture& texture : verdict.copied_textures) {
    copied.push_back(
        {{"format", to_string(texture.format)}, {"3d", texture.is_3d}, {"reason", texture.reason}});
  }
  return {{"works", verdict.works},   {"reason", verdict.reason}, {"stage", verdict.stage},
          {"code", verdict.code},     {"advice", verdict.advice}, {"hand_over_ms", verdict.hand_over.count()},
          {"copied_textures", copied}};
}

TexelFormat format_named(const std::string& name) {
  for (const TexelFormat format : all_texel_formats) {
    if (to_string(format) == name) return format;
  }
  throw Error(ErrorCode::file_format, name, "unknown texel format");
}

gl::WindowSystem window_system_named(const Json& name) {
  if (name == "WGL") return gl::WindowSystem::wgl;
  return name == "GLX" ? gl::WindowSystem::glx : gl::WindowSystem::egl;
}

// nlohmann-json converts between any two kinds of number, even where C++ leaves the result undefined, so the
// range is checked here.
template <class T>
T whole_number(const Json& json) {
  if (json.is_number_unsigned() ? std::in_range<T>(json.get<std::uint64_t>())
                                : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>())) {
    return json.get<T>();
  }
  throw Error(ErrorCode::file_format, "", "not a whole number in range");
}

std::optional<DeviceUuid> card_of(const Json& json) {
  if (json.is_null()) return std::nullopt;
  DeviceUuid card{};
  for (std::size_t i = 0; i < card.size(); ++i) card[i] = whole_number<std::uint8_t>(json.at(i));
  return card;
}

std::optional<ProbeMessage> decode_message(std::string_view line) {
  try {
    const Json json = Json::parse(line);
    const auto kind = static_cast<ProbeMessage::Kind>(whole_number<std::uint8_t>(json.at(0)));
    if (kind > ProbeMessage::Kind::done) return std::nullopt;
    return ProbeMessage{kind, json.at(1), whole_number<long>(json.at(2)), json.at(3)};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

const DeviceInfo* find_counterpart(std::span<const DeviceInfo> devices, std::size_t index,
                                   std::string_view name) {
  if (index < devices.size() && devices[index].name == name) return &devices[index];
  const auto named = std::ranges::find(devices, name, &DeviceInfo::name);
  return named != devices.end() ? &*named : nullptr;
}

std::vector<ImageLayout> probed_textures() {
  std::vector<ImageLayout> layouts;
  for (const Extent& extent : {Extent{37, 21}, Extent{13, 7, 5}}) {
    for (const TexelFormat format : all_texel_formats) layouts.push_back({extent, format});
  }
  return layouts;
}

std::string encode(const ProbeJob& job) {
  return dump({{"version", job.version},
               {"window_system", to_string(job.window_system)},
               {"card", job.card ? Json(*job.card) : Json()},
               {"renderer", job.renderer},
               {"transport", job.transport ? to_string(*job.transport) : "auto"},
               {"device", job.device},
               {"device_name", job.device_name},
               {"first_texture", job.first_texture},
               {"disabled_workarounds", job.disabled_workarounds}});
}

ProbeJob decode_job(std::string_view text) {
  const Error foreign(ErrorCode::usage, "--job", "this tandem-probe belongs to another version of Tandem");
  try {
    const Json json = Json::parse(text);
    if (json.at("version") != probe_version) throw Error(foreign);
    return {.window_system = window_system_named(json.at("window_system")),
            .card = card_of(json.at("card")),
            .renderer = json.at("renderer"),
            .transport = parse_transport(json.at("transport").get<std::string>()),
            .device = whole_number<std::size_t>(json.at("device")),
            .device_name = json.at("device_name"),
            .first_texture = whole_number<std::size_t>(json.at("first_texture")),
            .disabled_workarounds = json.at("disabled_workarounds")};
  } catch (const std::exception&) {
    throw Error(foreign);
  }
}

std::string encode(const ProbeMessage& message) {
  return std::string(message_mark) +
         dump({static_cast<int>(message.kind), message.stage, message.number, message.text});
}

std::vector<ProbeMessage> decode_messages(std::string_view output) {
  std::vector<ProbeMessage> messages;
  for (std::size_t at = output.find(message_mark); at != std::string_view::npos;
       at = output.find(message_mark)) {
    output.remove_prefix(at + message_mark.size());
    if (std::optional<ProbeMessage> message = decode_message(output.substr(0, output.find('\n'))))
      messages.push_back(*std::move(message));
  }
  return messages;
}

std::string encode(const CacheRecord& record) {
  return dump({{"key", record.key},
               {"written", record.written},
               {"verdict", verdict_json(record.verdict)},
               {"device", record.device ? Json(*record.device) : Json()}},
              2);
}

std::optional<CacheRecord> decode_record(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    const Json& verdict = json.at("verdict");
    CacheRecord record{
        .key = json.at("key"),
        .written = whole_number<std::int64_t>(json.at("written")),
        .verdict = {.works = verdict.at("works"),
                    .stage = verdict.at("stage"),
                    .code = whole_number<int>(verdict.at("code")),
                    .reason = verdict.at("reason"),
                    .advice = verdict.at("advice"),
                    .hand_over = decltype(Verdict::hand_over)(verdict.at("hand_over_ms").get<double>())}};
    if (!json.at("device").is_null()) record.device = whole_number<std::size_t>(json.at("device"));
    for (const Json& texture : verdict.at("copied_textures")) {
      record.verdict.copied_textures.push_back(
          {format_named(texture.at("format")), texture.at("3d"), texture.at("reason")});
    }
    return record;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string encode_report(const std::vector<Verdict>& verdicts, const std::string& device,
                          const gl::ContextInfo& gl) {
  Json report{{"device", device}, {"renderer", gl.renderer}, {"window_system", to_string(gl.window_system)}};
  for (const Verdict& verdict : verdicts) {
    const std::string name(to_string(verdict.transport));
    report["transports"][name] = verdict_json(verdict);
    if (!report.contains("chosen") && (verdict.works || verdict.transport == TransportKind::host_copy))
      report["chosen"] = name;
  }
  return dump(report, 2);
}

}  // namespace tandem::detail
