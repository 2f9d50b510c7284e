#pragma once

#include <tandem/io/detail/binary_points.hpp>

namespace tandem::io {

/// The source that `open_binary_points` returns.
class BinaryPoints : public PointSource {
 public:
  BinaryPoints(File file, BinaryLayout layout, PointSourceInfo info);

  std::vector<PointRange> preview(std::uint64_t count) const override { return spread_ranges(count); }

 protected:
  const File& file() const { return file_; }

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override;

  File file_;
  BinaryLayout layout_;
  bool interleaved_;
};

}  // namespace tandem::io
