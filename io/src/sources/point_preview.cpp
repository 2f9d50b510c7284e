#include <tandem/io/detail/point_preview.hpp>

#include <algorithm>
#include <bit>

namespace tandem::io {
namespace {

// Its unit of length is one range.
class PreviewPoints final : public PointSource {
 public:
  PreviewPoints(PointSourceInfo info, std::shared_ptr<const PointSource> whole,
                std::vector<PointRange> ranges)
      : PointSource(std::move(info), *whole), whole_(std::move(whole)), ranges_(std::move(ranges)) {}

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    std::vector<PointRecord> part;
    for (std::uint64_t i = begin; i < end; ++i) {
      whole_->read(ranges_[i].begin, ranges_[i].end, part);
      points.insert(points.end(), part.begin(), part.end());
    }
  }

  std::shared_ptr<const PointSource> whole_;
  std::vector<PointRange> ranges_;
};

}  // namespace

// This counts with the order of the bits reversed.
std::vector<std::uint64_t> spread_order(std::uint64_t count) {
  if (count == 0) return {};
  std::vector<std::uint64_t> order = {0};
  for (std::uint64_t step = std::bit_ceil(count) / 2; step > 0; step /= 2) {
    for (std::size_t i = 0, known = order.size(); i < known; ++i) {
      if (order[i] + step < count) order.push_back(order[i] + step);
    }
  }
  return order;
}

std::shared_ptr<const PointSource> preview_of(std::shared_ptr<const PointSource> source,
                                              std::uint64_t estimated_count) {
  constexpr std::uint64_t least_pieces = 32;
  if (source->piece_count() < least_pieces) return nullptr;
  // Reading one point by itself takes as long as reading a hundred in a row, so this adds little to loading.
  std::vector<PointRange> ranges =
      source->preview(std::clamp<std::uint64_t>(estimated_count / 2048, 8192, 65536));
  if (ranges.empty()) return nullptr;
  PointSourceInfo info = source->info();
  info.length = ranges.size();
  info.piece_length = std::max<std::uint64_t>(info.length / 128, 1);
  return std::make_shared<PreviewPoints>(std::move(info), std::move(source), std::move(ranges));
}

}  // namespace tandem::io
