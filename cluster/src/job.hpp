#pragma once

#include <tandem/cluster/ranks.hpp>
#include <tandem/engine/detail/team.hpp>

#include "compositor.hpp"
#include "network.hpp"

namespace tandem::cluster {

/// Two or more ranks, as the Team that the engine works with. Rank 0 leads.
class Job final : public engine::Team {
 public:
  /// Returns null for a single rank, which so runs just as a program without MPI does.
  static std::shared_ptr<Job> among(const std::shared_ptr<Network>& network);
  /// The Job of an App, or null.
  static Job* of(const App& app);
  /// The Network of an App, or null.
  static std::shared_ptr<Network> network_of(const App& app);

  explicit Job(std::shared_ptr<Network> network) : network_(std::move(network)) {}
  /// Aborts the job if this rank has failed, as it may have before there was an App to close.
  ~Job() override;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  std::span<const RankStatus> statuses() const { return statuses_; }

  bool leads() const override { return network_->rank() == 0; }
  void adapt(AppOptions& options) override;
  void open_device(DeviceOptions& options, const std::function<const DeviceInfo&()>& open) override;
  std::vector<std::string> exchange(std::string_view occasion, std::string_view message) override {
    return network_->exchange(occasion, message);
  }
  void combine(const engine::PackedLayer& layer, bool is_for_all) override;
  void end_frame(const Device& device) override;
  void draw_section() const override;
  void announce_failure(const std::string& program, const std::string& message, const std::string& redacted,
                        int exit_status) override;
  void abort() override { network_->abort(exit_status_.value_or(1)); }

 private:
  using Clock = std::chrono::steady_clock;

  void begin_counting();

  std::shared_ptr<Network> network_;
  Compositor compositor_;
  /// How many threads this rank may use, beside the others on its machine.
  std::size_t threads_ = 1;
  /// Set once this rank has failed.
  std::optional<int> exit_status_;

  std::vector<RankStatus> statuses_;
  Clock::time_point frame_start_;
  Clock::duration combining_{};
};

}  // namespace tandem::cluster
