#pragma once

// What the files of the module `tandem._native` share. The package's Python code is its only user.

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <variant>

#include "interpreter.hpp"
#include "names.hpp"

namespace nanobind::detail {

/// A GLM vector is a tuple, and is made from any sequence of its length.
template <glm::length_t Length, class T>
struct type_caster<glm::vec<Length, T>> {
  using Vector = glm::vec<Length, T>;
  NB_TYPE_CASTER(Vector, io_name("collections.abc.Sequence[", "tuple[") + make_caster<T>::Name +
                             io_name("]", ", ...]"))

  bool from_python(handle source, std::uint32_t flags, cleanup_list* cleanup) noexcept {
    make_caster<std::array<T, Length>> numbers;
    if (!numbers.from_python(source, flags, cleanup)) return false;
    std::ranges::copy(numbers.value, &value.x);
    return true;
  }
  static handle from_cpp(const Vector& vector, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    list numbers;
    for (glm::length_t i = 0; i < Length; ++i) numbers.append(vector[i]);
    return PyList_AsTuple(numbers.ptr());
  }
};

}  // namespace nanobind::detail

namespace tandem::python {

using namespace nb::literals;

/// The bytes of a NumPy array.
using BytesIn = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using BytesOut = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
inline std::span<const std::byte> span_of(const BytesIn& bytes) {
  return std::as_bytes(std::span(bytes.data(), bytes.size()));
}
inline std::span<std::byte> span_of(const BytesOut& bytes) {
  return std::as_writable_bytes(std::span(bytes.data(), bytes.size()));
}
template <class T>
nb::bytearray bytes_of(const std::vector<T>& values) {
  return nb::bytearray(values.data(), values.size() * sizeof(T));
}
/// Copies the bytes that a Python source has returned. Throws `invalid_argument` unless they fill `contents`.
void copy_returned(nb::handle returned, std::span<std::byte> contents);
/// Calls `source(offset, size)`, in bytes, for the contents of elements of this size. None gives no source.
ChunkSource<std::byte> chunk_source(nb::handle source, std::size_t element_bytes);

/// Any of Tandem's kinds of memory.
using AnyMemory = std::variant<UntypedBuffer, UntypedSharedBuffer, UntypedImage, SharedTexture,
                               DynamicChunkedBuffer, DynamicGridArray>;
using Memory = Owned<AnyMemory>;
Storable storable_of(const Memory& memory, ValueType element);

/// An object that Tandem lends to a callback. Python may keep this for longer, and then gets an error.
template <class T>
class Lent {
 public:
  /// Calls `function` with a Lent that is valid until it returns, and then with `more`. It needs the GIL.
  template <class... More>
  static void call(nb::handle function, T& object, const More&... more) {
    const nb::object lent = nb::cast(Lent(object));
    const std::unique_ptr<Lent, void (*)(Lent*)> take_back(nb::inst_ptr<Lent>(lent),
                                                           [](Lent* taken) { taken->object_ = nullptr; });
    function(lent, more...);
  }

  T* operator->() const {
    require_thread(owner_);
    if (object_ != nullptr) return object_;
    throw Error(ErrorCode::closed, "",
                "an object was used after the callback that it was given to had returned.");
  }

 private:
  explicit Lent(T& object) : object_(&object) {}

  T* object_;
  std::thread::id owner_ = std::this_thread::get_id();
};

/// A Frame or a Viewport, which only its App's thread may use.
template <class T>
struct OnAppThread {
  T& operator*() {
    require_thread(owner);
    return object;
  }
  T* operator->() { return &**this; }

  T object;
  std::thread::id owner = std::this_thread::get_id();
};

/// An App that can be dropped on any thread, and at any time.
class HostedApp {
 public:
  explicit HostedApp(AppOptions options);
  ~HostedApp();
  HostedApp(const HostedApp&) = delete;
  HostedApp& operator=(const HostedApp&) = delete;

  /// Throws `wrong_thread` on any thread but the one that made it.
  App& operator*() const;
  App* operator->() const { return &**this; }
  /// The same, for a call that draws or frees things. It also throws within a callback.
  App& outside_callbacks() const;
  void close(const std::optional<std::string>& failure);
  bool is_closed() const { return state_->is_closed; }
  /// The viewer's work in a frame. The App's overlay refers to the viewer, so this is kept until the App has
  /// closed.
  std::function<void(Frame&)>& viewer() const { return state_->viewer; }

  /// Closes the Apps of this thread that other threads have dropped.
  static void close_dropped();

 private:
  struct State {
    explicit State(AppOptions options) : app(std::move(options)) {}
    ~State();
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    App app;
    std::function<void(Frame&)> viewer;
    std::thread::id owner = std::this_thread::get_id();
    bool is_closed = false;
  };
  static std::vector<std::unique_ptr<State>>& dropped();

  std::unique_ptr<State> state_;
};

using AppClass = nb::class_<HostedApp>;

void bind_records(nb::module_& module);
void bind_camera(nb::module_& module);
void bind_sources(nb::module_& module);
void bind_screen(nb::module_& module);
AppClass bind_app(nb::module_& module);
void bind_memory(nb::module_& module, AppClass& app);
void bind_grids(nb::module_& module, AppClass& app);
void bind_programs(nb::module_& module, AppClass& app);
void bind_parameters(nb::module_& module, AppClass& app);
void bind_frames(nb::module_& module, AppClass& app);
void bind_viewer(nb::module_& module, AppClass& app);

/// Draws a view of `tandem._views`. `arrays` is the App's `_Staging.resolve`.
void draw_view(Viewport& viewport, std::string_view kind, nb::handle view, nb::handle arrays,
               const DrawOptions& options);
/// The flags of the viewer, for an App that is to host it.
AppInfo viewer_info();

}  // namespace tandem::python
