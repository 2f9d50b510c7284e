#include "common/stored_array.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include <tandem/io/detail/scalars.hpp>

namespace tandem::formats {
namespace {

class ArrayInFile final : public StoredArray {
 public:
  ArrayInFile(io::SharedFile file, Bytes offset, Extents shape, Extents strides, Bytes element_size)
      : StoredArray(std::move(shape), element_size),
        file_(std::move(file)),
        offset_(offset),
        strides_(std::move(strides)) {}

  void read(const ArrayBox& box, std::byte* to, const Extents& to_strides) const override {
    const Bytes first = std::inner_product(box.start.begin(), box.start.end(), strides_.begin(), offset_);
    BoxCopy(box.count, strides_, to_strides, element_size()).from_file(*file_, first, to);
  }

 private:
  io::SharedFile file_;
  Bytes offset_;
  Extents strides_;
};

}  // namespace

std::uint64_t element_count(const Extents& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{1}, io::saturating_product);
}

Extents packed_strides(const Extents& shape, Bytes element_size) {
  Extents strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), element_size, io::saturating_product);
  return strides;
}

BoxCopy::BoxCopy(const Extents& count, const Extents& from_strides, const Extents& to_strides,
                 Bytes element_size)
    : run_(element_size) {
  for (std::size_t axis = 0; axis < count.size(); ++axis) {
    if (count[axis] > 1) axes_.push_back({count[axis], from_strides[axis], to_strides[axis]});
  }
  std::ranges::sort(axes_, std::greater(),
                    [](const Axis& axis) { return std::pair(axis.from_stride, axis.to_stride); });
  for (; !axes_.empty() && axes_.back().from_stride == run_ && axes_.back().to_stride == run_;
       axes_.pop_back())
    run_ *= axes_.back().count;
}

void BoxCopy::copy(std::size_t axis, const std::byte* from, std::byte* to) const {
  if (axis == axes_.size()) {
    std::memcpy(to, from, run_);
    return;
  }
  const Axis along = axes_[axis];
  const auto copy_runs = [=](auto size) {
    for (std::uint64_t i = 0; i < along.count; ++i)
      std::memcpy(to + i * along.to_stride, from + i * along.from_stride, size);
  };
  if (axis + 1 < axes_.size()) {
    for (std::uint64_t i = 0; i < along.count; ++i)
      copy(axis + 1, from + i * along.from_stride, to + i * along.to_stride);
    return;
  }
  // With a constant size, each copy is one instruction.
  switch (run_) {
    case 1: return copy_runs(std::integral_constant<std::size_t, 1>());
    case 2: return copy_runs(std::integral_constant<std::size_t, 2>());
    case 4: return copy_runs(std::integral_constant<std::size_t, 4>());
    case 8: return copy_runs(std::integral_constant<std::size_t, 8>());
    default: return copy_runs(run_);
  }
}

void BoxCopy::read(std::size_t axis, const io::File& file, Bytes offset, std::byte* to) const {
  if (axis == axes_.size()) return file.read(offset, {to, run_});
  // A system call costs as much as reading a few kilobytes, so smaller gaps are read and dropped.
  Bytes span = run_;
  bool has_small_gaps = true;
  for (std::size_t inner = axes_.size(); inner-- > axis;) {
    has_small_gaps = has_small_gaps && axes_[inner].from_stride <= span + 4 * kib;
    span += (axes_[inner].count - 1) * axes_[inner].from_stride;
  }
  if (has_small_gaps && span <= 16 * mib) {
    const ByteBuffer whole(span);
    file.read(offset, whole.span());
    return copy(axis, whole.data(), to);
  }
  for (std::uint64_t i = 0; i < axes_[axis].count; ++i)
    read(axis + 1, file, offset + i * axes_[axis].from_stride, to + i * axes_[axis].to_stride);
}

SharedArray array_in_file(io::SharedFile file, Bytes offset, Extents shape, Extents strides,
                          Bytes element_size) {
  Bytes span = element_size;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    span = io::saturating_sum(span, io::saturating_product(shape[axis] - 1, strides[axis]));
  file->require(offset, span, "its arrays");
  return std::make_shared<ArrayInFile>(std::move(file), offset, std::move(shape), std::move(strides),
                                       element_size);
}

}  // namespace tandem::formats
