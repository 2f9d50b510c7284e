// Volumes, points and meshes, from files and from Python's arrays.

#include "sources.hpp"

#include <tandem/formats/open.hpp>

#include "fields.hpp"

namespace tandem::python {
namespace {

using Path = const std::filesystem::path&;

/// Calls `read(low, high, channel, time)` for the bytes of a box.
class PythonVolume final : public VolumeSource {
 public:
  PythonVolume(VolumeInfo info, nb::handle read) : VolumeSource(std::move(info)), read_(keep(read)) {}

 private:
  void fill(const VoxelRegion& region, std::span<std::byte> voxels) const override {
    call_python([&] {
      const auto& [channel, time] = region.selection;
      copy_returned(nb::handle(read_.get())(region.box.min, region.box.max, channel, time), voxels);
    });
  }

  KeptObject read_;
};

/// Calls `read(begin, end)` for the bytes of those PointRecords.
class PythonPoints final : public PointSource {
 public:
  PythonPoints(PointSourceInfo info, nb::handle read) : PointSource(std::move(info)), read_(keep(read)) {}

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    points.resize(points.size() + (end - begin));
    const std::span<std::byte> added = std::as_writable_bytes(std::span(points).last(end - begin));
    call_python([&] { copy_returned(nb::handle(read_.get())(begin, end), added); });
  }

  KeptObject read_;
};

HeldVolume volume_from_python(std::string name, glm::ivec3 size, std::string_view type, std::size_t channels,
                              std::size_t times, glm::dvec3 spacing, glm::dvec3 origin, std::string unit,
                              std::vector<double> missing, bool is_labels, nb::handle read) {
  VolumeInfo info{.name = std::move(name),
                  .size = size,
                  .type = enumerator<ScalarType>(type),
                  .spacing = spacing,
                  .origin = origin,
                  .missing = std::move(missing),
                  .length_unit = std::move(unit),
                  .channels = channels,
                  .time_steps = times,
                  .is_labels = is_labels};
  return HeldVolume(std::make_shared<const PythonVolume>(std::move(info), read));
}

HeldPoints points_from_python(std::string name, std::uint64_t count, bool has_color, bool has_intensity,
                              bool has_classification, nb::handle read) {
  PointSourceInfo info{.name = std::move(name),
                       .length = count,
                       .has_color = has_color,
                       .has_intensity = has_intensity,
                       .has_classification = has_classification,
                       .is_geographic = false};
  return HeldPoints(std::make_shared<const PythonPoints>(std::move(info), read));
}

std::optional<std::pair<double, double>> ends_of(const std::optional<ValueRange>& range) {
  return range ? std::optional(std::pair(range->min, range->max)) : std::nullopt;
}

std::vector<nb::str> texts_of(const std::vector<std::string>& texts) {
  std::vector<nb::str> converted;
  converted.reserve(texts.size());
  for (const std::string& text : texts) converted.push_back(to_python(text));
  return converted;
}

void bind_volumes(nb::module_& module) {
  nb::class_<HeldVolume>(module, "VolumeSource")
      .def_static("from_python", volume_from_python)
      .def_static(
          "open",
          [](Path path, std::string raw, std::optional<glm::dvec3> spacing, std::vector<double> missing,
             std::string part) {
            return HeldVolume(
                formats::open_volume(path, {std::move(raw), spacing, std::move(missing), std::move(part)}));
          },
          "path"_a, "raw"_a, "spacing"_a.none(), "missing"_a, "part"_a, WithoutGil())
      .def("info", [](const HeldVolume& volume) { return (*volume)->info(); })
      .def("size", [](const HeldVolume& volume, int level) { return (*volume)->size(level); })
      .def(
          "read",
          [](const HeldVolume& volume, glm::ivec3 low, glm::ivec3 high, std::size_t channel, std::size_t time,
             int level, const BytesOut& voxels) {
            (*volume)->read({{low, high}, {channel, time}, level}, span_of(voxels));
          },
          WithoutGil())
      .def(
          "scan",
          [](const HeldVolume& volume, std::size_t channel, std::size_t time) {
            return Owned(Scan(*volume, {channel, time}), Threaded::yes);
          },
          WithoutGil());

  using Self = const Owned<Scan>&;
  nb::class_<Owned<Scan>>(module, "Scan")
      .def(
          "wait", [](Self self, double seconds) { return self->wait(seconds); }, WithoutGil())
      .def(
          "progress", [](Self self) { return self->progress(); }, WithoutGil())
      .def(
          "value_range", [](Self self) { return ends_of(self->value_range()); }, WithoutGil())
      .def(
          "value_at", [](Self self, glm::ivec3 voxel) { return self->value_at(voxel); }, WithoutGil())
      .def(
          "fitted_transfer",
          [](Self self, std::string_view preset) {
            std::vector<std::pair<double, ColorTuple>> stops;
            for (const TransferStop& stop : self->fitted_transfer(enumerator<TransferPreset>(preset)).stops)
              stops.emplace_back(stop.value, tuple_of(stop.color));
            return stops;
          },
          WithoutGil());
}

void bind_points(nb::module_& module) {
  module.attr("point_record_bytes") = sizeof(PointRecord);
  module.def("point_record_offsets", [] {
    return std::vector{offsetof(PointRecord, position), offsetof(PointRecord, color),
                       offsetof(PointRecord, intensity), offsetof(PointRecord, classification)};
  });
  nb::class_<HeldPoints>(module, "PointSource")
      .def_static("from_python", points_from_python)
      .def_static(
          "open",
          [](Path path, std::string columns, std::optional<std::string> decimal_mark, std::string part,
             std::optional<bool> is_geographic) {
            PointFileOptions options{std::move(columns), {}, std::move(part), is_geographic};
            if (decimal_mark)
              options.decimal_mark = find_named<char>({{".", '.'}, {",", ','}}, *decimal_mark);
            return HeldPoints(formats::open_points(path, options));
          },
          "path"_a, "columns"_a, "decimal_mark"_a.none(), "part"_a, "is_geographic"_a.none(), WithoutGil())
      .def("info", [](const HeldPoints& points) { return (*points)->info(); })
      .def("notes", [](const HeldPoints& points) { return texts_of((*points)->notes()); })
      .def("piece_count", [](const HeldPoints& points) { return (*points)->piece_count(); })
      .def("read_piece",
           [](const HeldPoints& points, std::uint64_t piece) {
             std::vector<PointRecord> records;
             {
               const GilRelease released;
               (*points)->read_piece(piece, records);
             }
             return bytes_of(records);
           })
      .def(
          "cloud", [](const HeldPoints& points) { return Owned(PointCloud(*points), Threaded::yes); },
          WithoutGil());

  using Self = const Owned<PointCloud>&;
  nb::class_<Owned<PointCloud>>(module, "PointCloud")
      .def(
          "size", [](Self self) { return self->size(); }, WithoutGil())
      .def(
          "progress", [](Self self) { return self->progress(); }, WithoutGil())
      .def("up", [](Self self) { return name_of(self->survey().up_axis == 1 ? UpAxis::y : UpAxis::z); })
      .def("nearest", [](Self self, glm::dvec3 position) {
        std::vector<PointRecord> found;
        {
          const GilRelease released;
          if (const std::optional<PointRecord> nearest = self->nearest(position)) found.push_back(*nearest);
        }
        return bytes_of(found);
      });
}

}  // namespace

void bind_sources(nb::module_& module) {
  bind_volumes(module);
  bind_points(module);
  module.def(
      "kind_of", [](Path path, std::string_view part) { return to_string(formats::kind_of(path, part)); },
      WithoutGil());
  module.def("open_mesh", [](Path path) {
    const formats::TriangleMesh mesh = [&] {
      const GilRelease released;
      return formats::open_mesh(path);
    }();
    return std::tuple(mesh.origin, bytes_of(mesh.positions), bytes_of(mesh.normals), bytes_of(mesh.colors),
                      bytes_of(mesh.indices), texts_of(mesh.notes));
  });
}

}  // namespace tandem::python
