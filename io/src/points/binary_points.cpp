#include "points/binary_points.hpp"

#include "common/scalars.hpp"

namespace tandem::io {
namespace {

// The type and role are settled outside the loop, which leaves it a load, a conversion and a store.
void decode_field(const BinaryField& field, std::byte* bytes, Bytes stride, std::span<PointRecord> points) {
  if (field.order != std::endian::native) {
    const std::size_t size = size_of(field.type);
    for (std::size_t i = 0; i < points.size(); ++i)
      std::reverse(bytes + i * stride, bytes + i * stride + size);
  }
  with_scalar(field.type, [=]<class T>(T) {
    const auto each = [=](auto store) {
      for (std::size_t i = 0; i < points.size(); ++i) store(points[i], load<T>(bytes + i * stride));
    };
    const auto role = static_cast<int>(field.role);
    if (field.role <= Role::z) {
      each([=](PointRecord& point, T value) {
        point.position[role] = static_cast<double>(value) * field.scale + field.shift;
      });
    } else if (field.role <= Role::blue) {
      const int channel = role - static_cast<int>(Role::red);
      each([=](PointRecord& point, T value) { point.color[channel] = static_cast<float>(value); });
    } else if (field.role == Role::intensity) {
      each([](PointRecord& point, T value) { point.intensity = static_cast<double>(value); });
    } else {
      each([=](PointRecord& point, T value) { point.classification = class_of(value) & field.mask; });
    }
  });
}

class BinaryPoints final : public PointSource {
 public:
  BinaryPoints(File file, BinaryLayout layout, PointSourceInfo info)
      : PointSource(std::move(info)),
        file_(std::move(file)),
        layout_(std::move(layout)),
        interleaved_(std::ranges::all_of(
            layout_.fields, [&](const BinaryField& field) { return field.offset < layout_.stride; })) {}

 private:
  // Each field is decoded in a loop of its own, over a block small enough to stay in the processor's cache.
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    const std::uint64_t block = std::clamp<std::uint64_t>(64 * kib / layout_.stride, 1, 2048);
    std::vector<std::byte> bytes;
    points.reserve(points.size() + (end - begin));
    for (std::uint64_t first = begin; first < end; first += block) {
      const std::size_t count = std::min(block, end - first);
      const Bytes start = layout_.start + first * layout_.stride;
      bytes.resize(count * layout_.stride);
      points.resize(points.size() + count);
      const std::span<PointRecord> added = std::span(points).last(count);
      if (interleaved_) file_.read(start, bytes);
      for (const BinaryField& field : layout_.fields) {
        if (!interleaved_) file_.read(start + field.offset, bytes);
        decode_field(field, bytes.data() + (interleaved_ ? field.offset : 0), layout_.stride, added);
      }
    }
  }

  File file_;
  BinaryLayout layout_;
  bool interleaved_;
};

}  // namespace

std::shared_ptr<const PointSource> open_binary_points(File file, BinaryLayout layout, PointSourceInfo info) {
  info.name = file.path().string();
  for (const BinaryField& field : layout.fields) note_role(field.role, info);
  return std::make_shared<BinaryPoints>(std::move(file), std::move(layout), std::move(info));
}

}  // namespace tandem::io
