#include <tandem/compute/detail/hang_watch.hpp>

#include <future>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {
namespace {

// Looks are counted instead of time, so that a process that was suspended has not used up its patience.
constexpr int looks_per_patience = 8;

thread_local bool is_reporting_hang = false;

}  // namespace

HangWatch::HangWatch(std::string device, std::chrono::milliseconds patience,
                     std::function<void(const Error&)> report)
    : device_(std::move(device)), patience_(patience), report_(std::move(report)) {
  if (patience.count() > 0) thread_ = std::thread(&HangWatch::watch, this);
}

HangWatch::~HangWatch() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  closing_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void HangWatch::set_running_reader(RunningReader reader) {
  const std::scoped_lock lock(mutex_);
  read_running_ = std::move(reader);
}

bool HangWatch::stands_in_for_owner() { return is_reporting_hang; }

void HangWatch::wait_until_it_has_looked() {
  if (!is_reporting_hang) const std::scoped_lock lock(mutex_);
}

void HangWatch::watch() {
  const auto interval = std::chrono::duration<double>(patience_) / looks_per_patience;
  std::uint64_t steps_before = 0;
  std::uint64_t ticket_before = 0;
  int idle_looks = 0;
  std::unique_lock lock(mutex_);
  while (!closing_.wait_for(lock, interval, [this] { return is_closing_; })) {
    is_looking_.store(true);
    const Call* const call = call_.load();
    const std::uint64_t steps = steps_.load();
    if (std::exchange(steps_before, steps) != steps || call == nullptr) {
      idle_looks = 0;
      ticket_before = 0;
    } else if (++idle_looks <= looks_per_patience) {
      // The destructor of this future waits, which keeps the owner from changing what the reader is reading.
      std::future<std::optional<Running>> answer =
          std::async(std::launch::async, [this] { return read_running_ ? read_running_() : std::nullopt; });
      const auto has_answered = [&] { return answer.wait_for(interval) == std::future_status::ready; };
      while (idle_looks < looks_per_patience && !has_answered()) ++idle_looks;
      std::optional<Running> running;
      if (has_answered()) {
        running = answer.get();
        const std::uint64_t ticket = running ? running->ticket : 0;
        if (std::exchange(ticket_before, ticket) != ticket) idle_looks = 0;
      }
      if (idle_looks == looks_per_patience) report_hang(*call, running);
    }
    is_looking_.store(false);
  }
}

void HangWatch::report_hang(const Call& call, const std::optional<Running>& running) const {
  std::string cause;
  if (!call.action_.empty()) cause = fmt::format(", while Tandem tried to {}", call.action_);
  if (!call.subject_.empty()) cause += fmt::format(" '{}'", call.subject_);
  const std::string kernel = running ? running->kernel : "";
  if (!kernel.empty() && kernel != call.subject_)
    cause += fmt::format(". The kernel '{}' has not ended", kernel);
  is_reporting_hang = true;
  report_(make_error(ErrorCode::device_lost, kernel.empty() ? call.subject_ : kernel,
                     "'{}' has finished nothing for {:g} s{}. The driver has hung, or a kernel loops for "
                     "ever. If the work really takes that long, raise --patience.",
                     device_, std::chrono::duration<double>(patience_).count(), cause));
  is_reporting_hang = false;
}

}  // namespace tandem::detail
