#include "probe/protocol.hpp"

#include <nlohmann/json.hpp>

#include <tandem/core/error.hpp>

namespace tandem::detail {
namespace {

using Json = nlohmann::json;
constexpr std::string_view message_mark = "@tandem-probe ";
constexpr std::array probed_formats{TexelFormat::rgba8, TexelFormat::rgba16f, TexelFormat::rgba32f,
                                    TexelFormat::r32f,  TexelFormat::r32ui,   TexelFormat::r8,
                                    TexelFormat::r16};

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
  for (const TexelFormat format : probed_formats) {
    if (to_string(format) == name) return format;
  }
  throw Error(ErrorCode::file_format, name, "unknown texel format");
}

}  // namespace

std::vector<ImageLayout> probed_textures() {
  std::vector<ImageLayout> layouts;
  for (const Extent& extent : {Extent{37, 21}, Extent{13, 7, 5}}) {
    for (const TexelFormat format : probed_formats) layouts.push_back({extent, format});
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
    return {
        .window_system = json.at("window_system") == "GLX" ? gl::WindowSystem::glx : gl::WindowSystem::egl,
        .card = json.at("card").is_null() ? std::nullopt : std::optional(json.at("card").get<DeviceUuid>()),
        .renderer = json.at("renderer"),
        .transport = parse_transport(json.at("transport").get<std::string>()),
        .device = json.at("device"),
        .device_name = json.at("device_name"),
        .first_texture = json.at("first_texture"),
        .disabled_workarounds = json.at("disabled_workarounds")};
  } catch (const Json::exception&) {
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
    const Json json = Json::parse(output.substr(0, output.find('\n')), nullptr, false);
    if (json.is_array() && json.size() == 4) {
      messages.push_back({static_cast<ProbeMessage::Kind>(json[0].get<int>()), json[1], json[2], json[3]});
    }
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
    CacheRecord record{.key = json.at("key"),
                       .written = json.at("written"),
                       .verdict = {.works = verdict.at("works"),
                                   .stage = verdict.at("stage"),
                                   .code = verdict.at("code"),
                                   .reason = verdict.at("reason"),
                                   .advice = verdict.at("advice"),
                                   .hand_over = Milliseconds(verdict.at("hand_over_ms").get<double>())}};
    if (!json.at("device").is_null()) record.device = json.at("device").get<std::size_t>();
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
