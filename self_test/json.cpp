#include "results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>

namespace tandem::self_test {
namespace {

using Json = nlohmann::ordered_json;
constexpr std::string_view message_mark = "@tandem-self-test ";

// Drivers' strings need not be valid UTF-8.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

bool Report::passed() const { return std::ranges::all_of(checks, &Result::passed); }

void send(const Message& message) {
  fmt::print("{}{}\n", message_mark, dump({message.kind, message.name, message.text}));
  std::fflush(stdout);
}

std::vector<Message> read_messages(std::string_view output) {
  std::vector<Message> messages;
  for (auto at = output.find(message_mark); at != std::string_view::npos; at = output.find(message_mark)) {
    output.remove_prefix(at + message_mark.size());
    // The last line may be incomplete, and is then ignored.
    const Json line = Json::parse(output.substr(0, output.find('\n')), nullptr, false);
    if (line.is_array()) messages.push_back({line.at(0), line.at(1), line.at(2)});
  }
  return messages;
}

std::vector<Verdict> read_probe_report(std::string_view output) {
  // A driver may print before the report and after it.
  output = output.substr(0, output.rfind("\n}") + 2);
  const Json report = Json::parse(output.substr(std::min(output.find("{\n"), output.size())));
  std::vector<Verdict> probed;
  for (const TransportKind transport : all_transports) {
    const Json& verdict = report.at("transports").at(std::string(to_string(transport)));
    probed.push_back({.transport = transport, .works = verdict.at("works"), .reason = verdict.at("reason")});
  }
  return probed;
}

std::string to_json(const Report& report) {
  Json checks = Json::array();
  for (const Result& check : report.checks)
    checks.push_back({{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}});
  Json unusable = Json::object();
  for (const Verdict& probed : report.unusable)
    unusable[std::string(to_string(probed.transport))] = probed.reason;
  return dump(
      {{"passed", report.passed()}, {"system", report.system}, {"unusable", unusable}, {"checks", checks}},
      2);
}

}  // namespace tandem::self_test
