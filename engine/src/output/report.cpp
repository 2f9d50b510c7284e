#include "output/report.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include <tandem/compute/detail/device_calls.hpp>

#include "util/buffer_location.hpp"

namespace tandem::engine {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

double to_microsecond(Milliseconds time) { return std::round(time.count() * 1000.0) / 1000.0; }

Json transport_report(const Bridge* bridge) {
  const TransportStatus status =
      bridge != nullptr ? bridge->status() : TransportStatus{.reason = "the device was not opened"};
  Json report{{"active", bridge != nullptr ? to_string(status.active) : "none"},
              {"reason", status.reason},
              {"downgrades", status.downgrades},
              {"hand_overs", status.hand_overs},
              {"copied_to_gl", status.copied_to_gl},
              {"copied_to_cl", status.copied_to_cl},
              {"verdicts", Json::object()}};
  for (const Verdict& verdict : bridge != nullptr ? bridge->verdicts() : std::span<const Verdict>()) {
    report["verdicts"][std::string(to_string(verdict.transport))] = {{"works", verdict.works},
                                                                     {"reason", verdict.reason}};
  }
  return report;
}

Json memory_report(const MemoryStats& held, const MemoryStats& counted) {
  return {{"budget", held.budget},
          {"peak", counted.peak},
          {"render", held.render},
          {"shared", held.shared},
          {"compute", held.compute},
          {"pool", held.pool},
          {"host", held.host},
          {"disk", held.disk},
          {"evictions", counted.evictions},
          {"uploaded", counted.uploaded},
          {"downloaded", counted.downloaded},
          {"allocation_failures", counted.allocation_failures},
          {"other_card", held.other_card},
          {"budget_cause", to_string(held.budget_cause)},
          {"floor", held.floor},
          {"needed", held.needed},
          {"host_budget", counted.host_budget},
          {"policy", to_string(counted.policy)},
          {"restores", counted.restores},
          {"prefetches", counted.prefetches},
          {"spills", counted.spills},
          {"allocations", counted.allocations},
          {"launches", counted.launches},
          {"packed", held.packed},
          {"saved_by_packing", held.saved_by_packing}};
}

Json kernels_report(const Bridge* bridge) {
  Json report = Json::array();
  if (bridge == nullptr) return report;
  const Totals& totals = detail::journal_of(bridge->device()).kernel_totals();
  std::vector<std::pair<std::string, Total>> kernels(totals.begin(), totals.end());
  std::ranges::stable_sort(kernels, std::greater(), [](const auto& kernel) { return kernel.second.time; });
  for (const auto& [name, total] : kernels)
    report.push_back({{"name", name}, {"launches", total.count}, {"ms", to_microsecond(total.time)}});
  return report;
}

Json streams_report(std::span<const StreamStats> streams) {
  const auto from_seconds = [](double time) { return to_microsecond(std::chrono::duration<double>(time)); };
  Json report = Json::array();
  for (const StreamStats& stream : streams) {
    report.push_back({{"name", stream.name},
                      {"frame_bytes", stream.frame_bytes},
                      {"committed", stream.committed},
                      {"received", stream.received},
                      {"dropped", stream.dropped},
                      {"rate", stream.rate},
                      {"latency_ms",
                       {{"median", from_seconds(stream.median_latency)},
                        {"p99", from_seconds(stream.p99_latency)},
                        {"max", from_seconds(stream.max_latency)}}}});
  }
  return report;
}

}  // namespace

std::string make_report(const FrameStatistics& frames, const Bridge* bridge, const LedgerSnapshot& ledger,
                        const std::optional<std::string>& failure,
                        std::span<const std::filesystem::path> partial_files) {
  Json report{
      {"version", 1},
      {"frames", frames.count()},
      {"frame_ms",
       {{"median", to_microsecond(frames.percentile(0.5))},
        {"p99", to_microsecond(frames.percentile(0.99))},
        {"max", to_microsecond(frames.percentile(1.0))}}},
      {"transport", transport_report(bridge)},
      {"memory", memory_report(ledger.memory, bridge != nullptr ? bridge->device().stats() : MemoryStats{})},
      {"kernels", kernels_report(bridge)},
      {"streams", streams_report(ledger.streams)},
      {"buffers", Json::array()}};
  if (failure) report["error"] = *failure;
  for (const std::filesystem::path& file : partial_files) report["partial_files"].push_back(file.string());
  if (bridge != nullptr) {
    report["device"] = {{"opencl", bridge->device().info().name}, {"opengl", bridge->gl_info().renderer}};
    for (const BufferInfo& buffer : ledger.buffers) {
      Json row{{"name", buffer.name},
               {"bytes", buffer.bytes},
               {"where", to_string(buffer.charge ? Place::device : buffer.place)}};
      if (buffer.charge) {
        row["charge"] = buffer.charge == Charge::other_card ? "other_card" : location_name(buffer);
      } else {
        row["restores"] = buffer.restores;
        row["write_backs"] = buffer.write_backs;
      }
      report["buffers"].push_back(std::move(row));
    }
  }
  return dump(report, 2) + '\n';
}

}  // namespace tandem::engine
