// What Tandem tells a program. Python only reads these.

#include "bindings.hpp"

namespace tandem::python {
namespace {

/// A class whose `repr` lists its fields.
template <class T>
class Record {
 public:
  Record(nb::module_& module, const char* name, const char* help) : class_(module, name, help) {
    class_.def("__repr__", [name, fields = fields_](nb::handle self) {
      std::string listed;
      for (const char* const field : *fields)
        listed +=
            fmt::format("{}{}={}", listed.empty() ? "" : ", ", field, nb::repr(self.attr(field)).c_str());
      return fmt::format("{}({})", name, listed);
    });
  }

  /// `get` is a pointer to a field, or a function of the record. An enumerator becomes its name.
  template <class Get>
  Record& operator()(const char* name, Get get, const char* help) {
    fields_->push_back(name);
    class_.def_prop_ro(name, [get](const T& record) { return shown(std::invoke(get, record)); }, help);
    return *this;
  }

 private:
  template <class Value>
  static auto shown(const Value& value) {
    if constexpr (std::same_as<Value, std::string>) {
      return to_python(value);
    } else if constexpr (std::same_as<Value, std::vector<std::string>>) {
      std::vector<nb::str> texts;
      texts.reserve(value.size());
      for (const std::string& text : value) texts.push_back(to_python(text));
      return texts;
    } else if constexpr (requires { names_of(value); }) {
      return name_of(value);
    } else if constexpr (std::is_enum_v<Value>) {
      return to_string(value);
    } else {
      return value;
    }
  }

  nb::class_<T> class_;
  std::shared_ptr<std::vector<const char*>> fields_ = std::make_shared<std::vector<const char*>>();
};

// clang-format off
void bind_machine(nb::module_& module) {
  using D = DeviceInfo;
  Record<D>(module, "DeviceInfo", "What a driver says about one OpenCL device.")
      ("index", &D::index, "Its place in `list_devices()`.")
      ("name", &D::name, "The device's name.")
      ("kind", &D::kind, "'gpu', 'accelerator' or 'cpu'.")
      ("vendor", &D::vendor, "Its maker.")
      ("platform", &D::platform, "The name of its platform.")
      ("version", &D::version, "Its version of OpenCL.")
      ("driver", &D::driver, "The driver's own version.")
      ("memory", &D::memory, "The bytes of its global memory.")
      ("max_allocation", &D::max_allocation, "The bytes of the largest buffer.")
      ("local_memory", &D::local_memory, "The bytes of local memory of one work-group.")
      ("compute_units", &D::compute_units, "The number of compute units.")
      ("max_group_size", &D::max_group_size, "The most work items in one group.")
      ("extensions", &D::extensions, "The extensions that it lists.");
  module.def("list_devices", list_devices, WithoutGil(),
             "Returns every OpenCL device that Tandem can use. If there is none, the Error says what to install.");

  using T = TransportStatus;
  Record<T>(module, "TransportStatus", "How shared objects get between OpenCL and GL.")
      ("active", &T::active, "'gl-sharing', 'external-memory' or 'host-copy'.")
      ("reason", &T::reason, "Why it is this one.")
      ("downgrades", &T::downgrades, "How often sharing has failed, and copying has taken over.")
      ("hand_overs", &T::hand_overs, "How often the shared objects have come back from kernels to GL.")
      ("copied_to_gl", &T::copied_to_gl, "The bytes that were copied from OpenCL to GL.")
      ("copied_to_cl", &T::copied_to_cl, "The bytes that were copied from GL to OpenCL.");
}

void bind_ledger(nb::module_& module) {
  using M = MemoryStats;
  Record<M>(module, "MemoryStats", "The ledger and its counters at one moment. Sizes are in bytes.")
      ("budget", &M::budget, "The budget that is in force.")
      ("budget_cause", &M::budget_cause, "Why it has that size.")
      ("floor", &M::floor, "What cannot be evicted, plus the largest recent working set.")
      ("capacity", &M::capacity, "The most that the device can hold.")
      ("needed", &M::needed, "The budget under which the last frame would have evicted nothing.")
      ("used", &M::used, "The device memory that counts against the budget.")
      ("peak", &M::peak, "The highest that `used` has been.")
      ("render", &M::render, "Reserved for GL.")
      ("shared", &M::shared, "Taken by shared buffers and textures.")
      ("compute", &M::compute, "Taken by managed and borrowed memory.")
      ("pool", &M::pool, "Allocations that are kept for reuse.")
      ("host", &M::host, "Contents that the host's memory holds.")
      ("host_budget", &M::host_budget, "The host budget that is in force.")
      ("disk", &M::disk, "Contents that the spill file holds.")
      ("saved_by_packing", &M::saved_by_packing, "How much smaller the packed copies are than their contents.")
      ("uploaded", &M::uploaded, "What has crossed the link to managed buffers.")
      ("downloaded", &M::downloaded, "What has crossed the link from them.")
      ("evictions", &M::evictions, "How many buffers were taken off the device.")
      ("restores", &M::restores, "How many were brought back.")
      ("prefetches", &M::prefetches, "How many restores began before a launch needed them.")
      ("spills", &M::spills, "How many buffers were written to the disk.")
      ("launches", &M::launches, "How many kernels were queued.");

  using B = BufferInfo;
  Record<B>(module, "BufferInfo", "One row of the buffer table: managed memory, or a reservation.")
      ("name", &B::name, "The name that it was given.")
      ("bytes", &B::bytes, "Its size.")
      ("place", &B::place, "Where its contents are.")
      ("charge", [](const B& row) { return row.charge ? std::optional(name_of(*row.charge)) : std::nullopt; },
       "What a reservation is charged as.")
      ("restores", &B::restores, "How often it has been restored.")
      ("evictions", &B::evictions, "How often it has been evicted.")
      ("priority", &B::priority, "'low', 'normal' or 'high'.")
      ("pinned", &B::pinned, "Whether it is pinned.");

  using S = StreamStats;
  Record<S>(module, "StreamStats", "A stream's counters. Each frame that was put is received, dropped or waiting.")
      ("committed", &S::committed, "The frames that producers have put.")
      ("received", &S::received, "Those that the program has got.")
      ("dropped", &S::dropped, "Those that it will never get.")
      ("rate", &S::rate, "The frames received in a second, lately.")
      ("median_latency", &S::median_latency, "The usual seconds from `put` to the end of the frame that got it.")
      ("p99_latency", &S::p99_latency, "The 99th percentile of those seconds.");
}

void bind_input(nb::module_& module) {
  Record<ButtonState>(module, "ButtonState", "The state of a mouse button or a key in one frame.")
      ("down", &ButtonState::down, "It is held now, or was held briefly since the previous frame.")
      ("pressed", &ButtonState::pressed, "It went down since the previous frame.")
      ("released", &ButtonState::released, "It came up since the previous frame.");

  using P = Pointer;
  Record<P>(module, "Pointer", "The mouse as one viewport sees it.")
      ("active", &P::active, "Whether the pointer belongs to this viewport. If not, the rest means nothing.")
      ("pixel", &P::pixel, "The position in pixels from the viewport's top left corner.")
      ("motion", &P::motion, "The pixels moved since the previous frame.")
      ("scroll", &P::scroll, "The notches that the wheel has turned away from the user.")
      ("left", &P::left, "The left button.")
      ("right", &P::right, "The right button.")
      ("middle", &P::middle, "The middle button.")
      ("ray", [](const P& pointer) { return std::pair(pointer.ray.origin, pointer.ray.direction); },
       "The origin and the direction of the ray through the pointer.")
      ("position", &P::position, "Where that ray meets the plane through the camera's target.")
      ("clicked", &P::clicked, "The left button came up where it had gone down.")
      ("double_clicked", &P::double_clicked, "That click was the second of two in quick succession.");

  Record<Pick>(module, "Pick", "What lies under a pixel.")
      ("view", &Pick::view, "The number of the view, counting the viewport's `draw` calls from 0.")
      ("name", &Pick::name, "The name that the view was drawn with.")
      ("index", &Pick::index, "The flat index of the point, triangle, cell or voxel, if the view can tell.")
      ("position", &Pick::position, "A point's centre, or where the pixel's ray meets the surface.")
      ("value", &Pick::value, "The value that is mapped to its colour, if one is.");

  using S = Statistics;
  Record<S>(module, "Statistics", "A summary of some cells. All but the counts are NaN if no cell is finite.")
      ("count", &S::count, "How many cells are finite. The other fields describe these.")
      ("missing", &S::missing, "How many are NaN or infinite.")
      ("min", &S::min, "The least value.")
      ("max", &S::max, "The greatest value.")
      ("mean", &S::mean, "Their mean.")
      ("deviation", &S::deviation, "Their standard deviation, with `count` as the divisor.");
}

void bind_file_facts(nb::module_& module) {
  using V = VolumeInfo;
  Record<V>(module, "VolumeInfo", "What is known of a volume before any voxel is read.")
      ("name", &V::name, "What messages call it.")
      ("size", &V::size, "The number of voxels along x, y and z.")
      ("type", &V::type, "How each voxel's number is stored, as NumPy names it.")
      ("spacing", &V::spacing, "The distance between voxels along x, y and z.")
      ("origin", &V::origin, "The centre of the first voxel.")
      ("directions", [](const V& info) { return std::tuple(info.directions[0], info.directions[1], info.directions[2]); },
       "The direction in the world of each of the volume's axes.")
      ("slope", &V::slope, "A stored number stands for `number * slope + intercept`.")
      ("intercept", &V::intercept, "See `slope`.")
      ("missing", &V::missing, "The stored numbers that mark missing voxels, besides NaN.")
      ("length_unit", &V::length_unit, "The unit of `spacing` and `origin`, if the source names one.")
      ("value_unit", &V::value_unit, "The unit of the values, if the source names one.")
      ("channels", &V::channels, "How many values each voxel has.")
      ("channel_names", &V::channel_names, "A name for each channel, or none at all.")
      ("time_steps", &V::time_steps, "How many time steps there are.")
      ("coarse_levels", &V::coarse_levels, "The sizes of the source's own coarser copies.")
      ("is_labels", &V::is_labels, "Whether the values number regions.")
      ("parts", &V::parts, "The names of all the volumes in its file.")
      ("part", &V::part, "Which of those this is.")
      ("notes", &V::notes, "Sentences that the user should see.");

  using P = PointSourceInfo;
  Record<P>(module, "PointSourceInfo", "What is known of a set of points before any is read.")
      ("name", &P::name, "What messages call the points.")
      ("has_color", &P::has_color, "Whether the points have colours.")
      ("full_color", &P::full_color, "The value of a channel at full brightness, if the format fixes it.")
      ("has_intensity", &P::has_intensity, "Whether they have intensities.")
      ("has_classification", &P::has_classification, "Whether they have classes.")
      ("is_geographic", &P::is_geographic, "Whether x and y are longitude and latitude, if the source says.")
      ("parts", &P::parts, "The names of all the sets of points in its file.")
      ("part", &P::part, "Which of those this is.");
}
// clang-format on

}  // namespace

void bind_records(nb::module_& module) {
  nb::class_<ValueType>(module, "ValueType")
      .def("__init__",
           [](ValueType* place, std::string_view kind, std::uint8_t scalar_bytes, std::uint32_t bytes) {
             new (place) ValueType{enumerator<ScalarKind>(kind), scalar_bytes, bytes};
           })
      .def_prop_ro("kind", [](const ValueType& type) { return name_of(type.kind); })
      .def_ro("scalar_bytes", &ValueType::scalar_bytes)
      .def_ro("bytes", &ValueType::bytes);
  nb::class_<Picture>(module, "Picture")
      .def_ro("width", &Picture::width)
      .def_ro("height", &Picture::height)
      .def("pixels", [](const Picture& picture) { return bytes_of(picture.pixels); });
  bind_machine(module);
  bind_ledger(module);
  bind_input(module);
  bind_file_facts(module);
}

}  // namespace tandem::python
