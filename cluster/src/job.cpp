#include "job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include <tandem/core/detail/desktop.hpp>

#include "devices.hpp"
#include "rank_table.hpp"

namespace tandem::cluster {

std::shared_ptr<Job> Job::among(const std::shared_ptr<Network>& network) {
  return network->size() > 1 ? std::make_shared<Job>(network) : nullptr;
}

Job* Job::of(const App& app) { return dynamic_cast<Job*>(app.options().team.get()); }

std::shared_ptr<Network> Job::network_of(const App& app) {
  const Job* const job = of(app);
  return job != nullptr ? job->network_ : nullptr;
}

Job::~Job() {
  if (exit_status_) abort();
}

void Job::adapt(AppOptions& options) {
  if (leads()) return;
  options.headless = true;
  options.overlay = options.keep_picture = false;
  options.screen = nullptr;
  options.screenshot = options.record = options.report = options.trace = options.plots =
      std::filesystem::path();
  options.bridge.device.log = Logger(
      [outer = options.bridge.device.log, rank = network_->rank()](LogLevel level, std::string_view text) {
        const std::string line = fmt::format("rank {}: {}", rank, text);
        if (level == LogLevel::warning) {
          outer.warning(line);
        } else {
          outer.debug(line);
        }
      });
}

// The first rank of each machine opens its device before the others. A window may have decided which card
// that is, and the others then find the probe's verdicts and the first kernels in the caches.
void Job::open_device(DeviceOptions& options, const std::function<const DeviceInfo&()>& open) {
  const std::vector<std::string> hosts = exchange("the start of the App", network_->host());
  const auto own = hosts.begin() + network_->rank();
  const auto place = static_cast<std::size_t>(std::count(hosts.begin(), own, *own));
  options.memory.host_sharers = static_cast<unsigned>(std::ranges::count(hosts, *own));
  threads_ = std::max(std::thread::hardware_concurrency() / options.memory.host_sharers, 1U);

  const std::vector<std::optional<DeviceUuid>> taken =
      gather("the choice of devices", place == 0 ? open().uuid : std::nullopt);
  if (place > 0) {
    const std::optional<DeviceUuid>& first = taken[std::ranges::find(hosts, *own) - hosts.begin()];
    options.device = std::to_string(device_for(list_devices(), options.device, first, place).index);
  }
  const DeviceInfo& device = open();
  const std::vector<std::string> devices =
      exchange("the opening of devices", fmt::format("{}: {}", device.index, device.name));
  statuses_.clear();
  for (std::size_t rank = 0; leads() && rank < hosts.size(); ++rank)
    statuses_.push_back({hosts[rank], devices[rank]});
  begin_counting();
}

void Job::combine(const engine::PackedLayer& layer, bool is_for_all) {
  exchange("the combining of pictures", "");
  const Clock::time_point start = Clock::now();
  compositor_.combine(*network_, layer, is_for_all, threads_);
  combining_ += Clock::now() - start;
}

void Job::end_frame(const Device& device) {
  const Clock::duration busy = Clock::now() - frame_start_ - network_->waited;
  const auto own = std::tuple(device.stats(), busy, combining_, network_->bytes_sent);
  begin_counting();
  const auto all = gather("the statuses of the ranks", own);
  for (std::size_t rank = 0; rank < statuses_.size(); ++rank) {
    RankStatus& status = statuses_[rank];
    std::tie(status.memory, status.busy, status.combining, status.sent) = all[rank];
  }
}

void Job::begin_counting() {
  frame_start_ = Clock::now();
  combining_ = network_->waited = {};
  network_->bytes_sent = 0;
}

void Job::draw_section() const { draw_rank_table(statuses_); }

void Job::announce_failure(const std::string& program, const std::string& message,
                           const std::string& redacted, int exit_status) {
  if (exit_status_) return;
  exit_status_ = exit_status;
  if (!network_->claim_failure()) return;
  const std::string place = fmt::format("rank {} on {}: ", network_->rank(), network_->host());
  tandem::announce_failure(program, place + message);
  network_->tell_of({place + redacted, exit_status});
}

}  // namespace tandem::cluster
