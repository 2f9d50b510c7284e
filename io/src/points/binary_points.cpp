#include "points/binary_points.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <tandem/io/detail/scalars.hpp>

namespace tandem::io {
namespace {

// The type and the role are chosen outside the loop, so each point costs a load, a conversion and a store.
// GLM's operator[] would add a branch.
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
        glm::value_ptr(point.position)[role] = static_cast<double>(value) * field.scale + field.shift;
      });
    } else if (field.role <= Role::blue) {
      const int channel = role - static_cast<int>(Role::red);
      each([=](PointRecord& point, T value) {
        glm::value_ptr(point.color)[channel] = static_cast<float>(value);
      });
    } else if (field.role == Role::intensity) {
      each([](PointRecord& point, T value) { point.intensity = static_cast<double>(value); });
    } else {
      each([=](PointRecord& point, T value) { point.classification = class_of(value) & field.mask; });
    }
  });
}

}  // namespace

BinaryPoints::BinaryPoints(File file, BinaryLayout layout, PointSourceInfo info)
    : PointSource(std::move(info)),
      file_(std::move(file)),
      layout_(std::move(layout)),
      interleaved_(std::ranges::all_of(
          layout_.fields, [&](const BinaryField& field) { return field.offset < layout_.stride; })) {}

// Each field is decoded in a loop of its own. Those loops share a batch of points that is small enough to
// stay in the processor's first-level cache, while the file is read in larger blocks to save system calls.
void BinaryPoints::append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const {
  const std::uint64_t block =
      std::clamp<std::uint64_t>(64 * kib / layout_.stride, 1, std::min<std::uint64_t>(end - begin, 2048));
  const std::uint64_t batch = interleaved_ ? 128 : block;
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(block * layout_.stride);
  points.reserve(points.size() + (end - begin));
  for (std::uint64_t first = begin; first < end; first += block) {
    const std::uint64_t count = std::min(block, end - first);
    const Bytes start = layout_.start + first * layout_.stride;
    const std::span bytes(buffer.get(), count * layout_.stride);
    if (interleaved_) file_.read(start, bytes);
    for (std::uint64_t done = 0; done < count; done += batch) {
      const std::size_t added = std::min(batch, count - done);
      points.resize(points.size() + added);
      for (const BinaryField& field : layout_.fields) {
        if (!interleaved_) file_.read(start + field.offset, bytes);
        decode_field(field, &bytes[done * layout_.stride + (interleaved_ ? field.offset : 0)], layout_.stride,
                     std::span(points).last(added));
      }
    }
  }
}

void decode_records(std::span<const BinaryField> fields, std::span<std::byte> records, Bytes stride,
                    std::span<PointRecord> points) {
  for (const BinaryField& field : fields) decode_field(field, &records[field.offset], stride, points);
}

std::shared_ptr<const PointSource> open_binary_points(File file, BinaryLayout layout, PointSourceInfo info) {
  info.name = file.path().string();
  for (const BinaryField& field : layout.fields) note_role(field.role, info);
  return std::make_shared<BinaryPoints>(std::move(file), std::move(layout), std::move(info));
}

}  // namespace tandem::io
