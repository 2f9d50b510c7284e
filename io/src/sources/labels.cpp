#include <tandem/io/labels.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include <tandem/core/error.hpp>
#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/scalars.hpp>
#include "sources/packed_voxels.hpp"

namespace tandem {
namespace {

// Calls `visit` with the value of each run of equal voxels, which is NaN if they are missing, and with its
// length.
template <class Visit>
void visit_label_runs(const VolumeInfo& info, std::span<const std::byte> voxels, Visit visit) {
  io::with_scalar(info.type, [&]<class T>(T) {
    for (std::size_t first = 0, end = 0; first < voxels.size(); first = end) {
      while (end < voxels.size() && std::memcmp(&voxels[end], &voxels[first], sizeof(T)) == 0)
        end += sizeof(T);
      const auto number = static_cast<double>(io::load<T>(&voxels[first]));
      const bool is_missing = std::ranges::count(info.missing, number) > 0;
      visit(is_missing ? std::nan("") : number * info.slope + info.intercept, (end - first) / sizeof(T));
    }
  });
}

bool is_label(double value) { return std::abs(value) < 9e18 && value == std::round(value); }

VolumeInfo renumbered_info(VolumeInfo info) {
  info.type = ScalarType::uint16;
  info.slope = 1;
  info.intercept = 0;
  info.missing.clear();
  info.label_names.clear();
  info.is_labels = true;
  return info;
}

class RenumberedLabels final : public VolumeSource {
 public:
  RenumberedLabels(std::shared_ptr<const VolumeSource> source, std::vector<std::int64_t> labels,
                   std::uint16_t period)
      : VolumeSource(renumbered_info(source->info())),
        source_(std::move(source)),
        labels_(std::move(labels)),
        period_(period) {}

 private:
  std::uint16_t number_of(double value) const {
    if (!is_label(value)) return 0;
    const auto found = std::ranges::equal_range(labels_, static_cast<std::int64_t>(value));
    return found.empty() ? 0 : static_cast<std::uint16_t>(1 + (found.begin() - labels_.begin()) % period_);
  }

  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    std::vector<std::byte> own(voxel_count(region.box.size()) * size_of(source_->info().type));
    source_->read(region, own);
    std::byte* to = voxels.data();
    visit_label_runs(source_->info(), own, [&](double value, std::size_t length) {
      const std::uint16_t number = number_of(value);
      for (std::size_t i = 0; i < length; ++i, to += sizeof number) std::memcpy(to, &number, sizeof number);
    });
  }

  std::shared_ptr<const VolumeSource> source_;
  std::vector<std::int64_t> labels_;
  std::uint16_t period_;
};

}  // namespace

std::optional<std::vector<std::int64_t>> find_labels(const VolumeSource& source, VolumeSelection selection,
                                                     std::size_t most) {
  const VolumeInfo& info = source.info();
  const io::VoxelRuns runs(info.size, size_of(info.type), 256 * kib);
  std::set<std::int64_t> labels;
  std::vector<std::byte> block;
  for (std::size_t run = 0; run < runs.count(); ++run) {
    StopScope::throw_if_stopped();
    block.resize(voxel_count(runs[run].size()) * size_of(info.type));
    source.read({runs[run], selection}, block);
    bool are_labels = true;
    visit_label_runs(info, block, [&](double value, std::size_t /*length*/) {
      if (is_label(value)) labels.insert(static_cast<std::int64_t>(value));
      are_labels = are_labels && (is_label(value) || std::isnan(value));
    });
    if (!are_labels || labels.size() > most) return std::nullopt;
  }
  return std::vector<std::int64_t>(labels.begin(), labels.end());
}

std::shared_ptr<const VolumeSource> renumber_labels(std::shared_ptr<const VolumeSource> source,
                                                    std::vector<std::int64_t> labels, std::uint16_t period) {
  if (!source || period == 0 || !std::ranges::is_sorted(labels))
    throw Error(ErrorCode::invalid_argument, "",
                "renumber_labels needs a source, labels in rising order, and a period above 0.");
  return std::make_shared<RenumberedLabels>(std::move(source), std::move(labels), period);
}

}  // namespace tandem
