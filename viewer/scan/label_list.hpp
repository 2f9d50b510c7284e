#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "scan/channel.hpp"

namespace tandem::viewer {

/// The regions of a label volume, each with its colour and visibility. Zero is the background, and is never
/// drawn.
class LabelList {
 public:
  using Values = std::vector<std::int64_t>;

  /// `found` are the values of `selection`, if they are known already.
  LabelList(std::shared_ptr<const VolumeSource> source, PyramidOptions options, VolumeSelection selection,
            const std::optional<Values>& found, const TextValues& saved);
  /// Stops any search, and waits for it.
  ~LabelList() { is_stopping_ = true; }
  LabelList(const LabelList&) = delete;
  LabelList& operator=(const LabelList&) = delete;

  /// Looks for the labels of a channel and time step in the background, unless that has been done. Returns
  /// whether they are ready to draw.
  bool show(VolumeSelection selection);
  /// Whether a search has met values that cannot be labels.
  bool has_failed() const { return has_failed_; }
  /// What a view draws in place of `voxels`, to go with the categories.
  Scan drawn(const Scan& voxels) const {
    return renumbered_ && renumbered_->is_shown() ? renumbered_->scan() : voxels;
  }
  /// It is empty while there are no labels.
  const std::vector<Category>& categories() const { return categories_; }
  /// The name that the file gives to a value, or "".
  std::string name_of(double value) const;

  void draw_panel();
  void save(TextValues& state) const;
  void reset();

 private:
  void add(const Values& found);
  void update_categories();
  Color color_of(std::int64_t value) const;
  void draw_row(std::int64_t value);

  std::shared_ptr<const VolumeSource> source_;
  PyramidOptions options_;
  /// All that have been found so far, in rising order.
  Values values_;
  std::set<std::int64_t> hidden_;
  std::map<std::int64_t, Color> colors_;
  std::vector<Category> categories_;
  /// For labels that lie too far apart to be categories themselves.
  std::optional<Channel> renumbered_;
  /// The channels and time steps whose search has begun.
  std::set<std::pair<std::size_t, std::size_t>> searched_;
  bool has_failed_ = false;
  std::atomic<bool> is_stopping_ = false;
  std::future<std::optional<Values>> search_;
};

}  // namespace tandem::viewer
