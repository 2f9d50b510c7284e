// Buffers, images, leases and streams.

#include <chrono>

#include "bindings.hpp"

namespace tandem::python {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

/// Bytes, as an Array of elements that the caller names.
template <class Untyped>
struct Retyped {
  const std::string& name() const { return memory.name(); }
  Arg as_arg() const { return memory.as_arg(); }
  std::size_t size() const { return count; }
  ValueType element() const { return type; }

  Untyped memory;
  ValueType type;
  std::size_t count;
};

struct RetypedChunks : std::vector<Retyped<UntypedBuffer>> {
  const std::string& name() const { return whole_name; }
  std::size_t chunk_count() const { return size(); }
  ValueType element() const { return type; }

  std::string whole_name;
  ValueType type;
};

/// A borrowed buffer may be longer than `count`. Images and the arrays of grids keep their own elements.
Array array_of(const Memory& memory, ValueType element, std::size_t count) {
  const auto of_buffer = [&]<class Untyped>(const Untyped& buffer) -> Array {
    return Retyped<Untyped>{buffer, element, std::min<std::size_t>(count, buffer.bytes() / element.bytes)};
  };
  const auto of_chunks = [&](const DynamicChunkedBuffer& buffer) -> Array {
    RetypedChunks chunks{{}, buffer.name(), element};
    for (const DynamicBuffer& chunk : buffer)
      chunks.push_back({chunk, element, chunk.bytes() / element.bytes});
    return chunks;
  };
  return std::visit(Overloaded{[&](const UntypedBuffer& buffer) { return of_buffer(buffer); },
                               [&](const UntypedSharedBuffer& buffer) { return of_buffer(buffer); },
                               of_chunks, [](const auto& other) { return Array(other); }},
                    *memory);
}

[[noreturn]] void refuse_use(const Memory& memory, std::string_view why) {
  const std::string name = std::visit([](const auto& any) { return any.name(); }, *memory);
  throw Error(ErrorCode::invalid_argument, name, fmt::format("'{}' {}.", name, why));
}

/// Calls `action` if it can take this kind of memory, and otherwise refuses it.
template <class Result, class Action>
Result apply_to(const Memory& memory, std::string_view refusal, const Action& action) {
  return std::visit(
      [&](const auto& any) -> Result {
        if constexpr (requires { action(any); }) {
          return action(any);
        } else {
          refuse_use(memory, refusal);
        }
      },
      *memory);
}

ManagedMemory managed(const Memory& memory) {
  return apply_to<ManagedMemory>(memory, "is not managed memory",
                                 [](const ManagedMemory& any) { return any; });
}

Arg arg_of(const Memory& memory, ValueType element) {
  return apply_to<Arg>(
      memory, "is no kernel argument",
      Overloaded{[&](const UntypedBuffer& buffer) { return buffer.typed_arg(element); },
                 [&](const UntypedSharedBuffer& buffer) { return buffer.typed_arg(element); },
                 [](const UntypedImage& image) { return image.as_arg(); },
                 [](const SharedTexture& texture) { return texture.as_arg(); }});
}

// An image is read and written whole. Chunked buffers and the arrays of grids count in elements.
void read_memory(const Memory& memory, Bytes offset, const BytesOut& into) {
  const std::span<std::byte> bytes = span_of(into);
  std::visit(
      Overloaded{[&](const UntypedBuffer& buffer) { buffer.read(bytes, offset); },
                 [&](const UntypedSharedBuffer& buffer) { buffer.read(bytes, offset); },
                 [&](const UntypedImage& image) { image.read(bytes, {.extent = image.layout().extent}); },
                 [&](const SharedTexture& texture) { texture.read(bytes); },
                 [&](const auto& array) { array.read(bytes, offset / array.element().bytes); }},
      *memory);
}

void write_memory(const Memory& memory, Bytes offset, const BytesIn& from) {
  const std::span<const std::byte> bytes = span_of(from);
  std::visit(
      Overloaded{[&](const UntypedBuffer& buffer) { buffer.write(bytes, offset); },
                 [&](const UntypedSharedBuffer& buffer) { buffer.write(bytes, offset); },
                 [&](const UntypedImage& image) { image.write(bytes, {.extent = image.layout().extent}); },
                 [&](const SharedTexture& texture) { texture.write(bytes); },
                 [&](const auto& array) { array.write(bytes, offset / array.element().bytes); }},
      *memory);
}

void fill_memory(const Memory& memory, const BytesIn& pattern) {
  const auto fill = [&](const auto& buffer) { buffer.fill(span_of(pattern), {0, buffer.bytes()}); };
  apply_to<void>(memory, "cannot be filled",
                 Overloaded{[&](const UntypedBuffer& buffer) { fill(buffer); },
                            [&](const UntypedSharedBuffer& buffer) { fill(buffer); }});
}

void copy_memory(const Memory& to, const Memory& from, Bytes size) {
  const auto* const managed_to = std::get_if<UntypedBuffer>(&*to);
  if (const auto* const shared = std::get_if<UntypedSharedBuffer>(&*from); shared && managed_to)
    return shared->copy_to(*managed_to, {0, size}, 0);
  const auto source = apply_to<UntypedBuffer>(from, "can be copied only to a managed buffer",
                                              [](const UntypedBuffer& buffer) { return buffer; });
  apply_to<void>(
      to, "is no buffer",
      Overloaded{[&](const UntypedBuffer& buffer) { buffer.copy_from(source, {0, size}, 0); },
                 [&](const UntypedSharedBuffer& buffer) { buffer.copy_from(source, {0, size}, 0); }});
}

/// Runs `make` with the GIL released.
template <class Make>
Memory make_memory(bool is_thread_safe, const Make& make) {
  const GilRelease released;
  const auto buffer = make();
  if (is_thread_safe) buffer.mark_source_thread_safe();
  return Memory(buffer, Threaded{is_thread_safe});
}

void bind_allocation(AppClass& app) {
  using Self = const HostedApp&;
  using Name = const std::string&;
  app.def(
         "buffer",
         [](Self self, Name name, Bytes size, nb::handle source, bool is_thread_safe) {
           Source<std::byte> whole;
           if (!source.is_none()) whole = std::bind_front(chunk_source(source, 1), 0);
           return make_memory(is_thread_safe,
                              [&] { return self->device().untyped_buffer(name, size, whole); });
         },
         "name"_a, "size"_a, "source"_a.none(), "is_thread_safe"_a)
      .def(
          "chunked_buffer",
          [](Self self, Name name, ValueType element, std::size_t count, std::size_t chunk_size,
             nb::handle source, bool is_thread_safe) {
            const ChunkSource<std::byte> fill = chunk_source(source, element.bytes);
            return make_memory(is_thread_safe, [&] {
              return self->device().chunked_buffer(name, element, count, chunk_size, fill);
            });
          },
          "name"_a, "element"_a, "count"_a, "chunk_size"_a, "source"_a.none(), "is_thread_safe"_a)
      .def(
          "shared_buffer",
          [](Self self, Name name, Bytes size) {
            return Memory(self->bridge().untyped_shared_buffer(name, size));
          },
          WithoutGil())
      .def(
          "image",
          [](Self self, Name name, std::array<std::size_t, 3> size, std::string_view format, bool is_shared) {
            const ImageLayout layout{{size[0], size[1], size[2]}, enumerator<TexelFormat>(format)};
            return is_shared ? Memory(self->shared_texture(name, layout))
                             : Memory(self->device().untyped_image(name, layout));
          },
          WithoutGil())
      .def(
          "borrow",
          [](Self self, Name name, std::uintptr_t handle) {
            return Memory(self->device().borrow_untyped(name, reinterpret_cast<cl_mem>(handle)));
          },
          WithoutGil());
}

struct OpenLease {
  std::optional<Lease> lease;
};

using Arrival = std::tuple<Memory, std::uint64_t, double>;

void bind_streams(nb::module_& module, AppClass& app) {
  nb::class_<UntypedStream>(module, "Stream")
      .def(
          "put",
          [](const UntypedStream& stream, const BytesIn& frame, double time) {
            UntypedStreamSlot slot = stream.take();
            if (!slot) return false;
            std::ranges::copy(span_of(frame).first(std::min(frame.size(), slot.bytes().size())),
                              slot.bytes().begin());
            slot.commit(time);
            return true;
          },
          WithoutGil())
      .def(
          "next",
          [](const UntypedStream& stream, double seconds) -> std::optional<Arrival> {
            const std::chrono::duration<double> patience(seconds);
            const auto frame = stream.next(std::chrono::duration_cast<std::chrono::nanoseconds>(patience));
            if (!frame) return std::nullopt;
            return Arrival(Memory(frame->values), frame->number, frame->time);
          },
          WithoutGil())
      .def("waiting", &UntypedStream::waiting, WithoutGil())
      .def("stats", &UntypedStream::stats, WithoutGil());
  app.def(
      "stream",
      [](const HostedApp& self, std::string name, Bytes size, std::size_t slots, std::string_view when_full) {
        return UntypedStream(self->device(), std::move(name), size, {slots, enumerator<WhenFull>(when_full)});
      },
      WithoutGil());
}

}  // namespace

void copy_returned(nb::handle returned, std::span<std::byte> contents) {
  const auto bytes = nb::cast<BytesIn>(returned);
  if (bytes.size() != contents.size()) {
    throw Error(ErrorCode::invalid_argument, "source",
                fmt::format("a source returned {} bytes in place of {}.", bytes.size(), contents.size()));
  }
  const GilRelease released;
  std::ranges::copy(span_of(bytes), contents.begin());
}

ChunkSource<std::byte> chunk_source(nb::handle source, std::size_t element_bytes) {
  if (source.is_none()) return {};
  return [kept = keep(source), element_bytes](std::size_t first, std::span<std::byte> contents) {
    call_python(
        [&] { copy_returned(nb::handle(kept.get())(first * element_bytes, contents.size()), contents); });
  };
}

Storable storable_of(const Memory& memory, ValueType element) {
  return std::visit(Overloaded{[&](const UntypedBuffer& buffer) { return Storable(buffer, element); },
                               [&](const UntypedSharedBuffer& buffer) { return Storable(buffer, element); },
                               [](const auto& other) { return Storable(other); }},
                    *memory);
}

void bind_memory(nb::module_& module, AppClass& app) {
  nb::class_<Owned<Arg>>(module, "Arg")
      .def_static("of_bytes", [](ValueType type,
                                 const BytesIn& value) { return Owned(Arg::of_bytes(type, span_of(value))); })
      .def_static("null", [] { return Owned(Arg(nullptr)); })
      .def_static("local", [](Bytes size) { return Owned(Arg(LocalMemory{size})); })
      .def_static("sampler",
                  [](std::string_view filter, std::string_view edge, bool is_normalized) {
                    return Owned(Arg(Sampler{enumerator<Sampler::Filter>(filter),
                                             enumerator<Sampler::Edge>(edge), is_normalized}));
                  })
      .def("overwrite", [](const Owned<Arg>& arg) { return arg.derived(overwrite(*arg)); })
      .def("read_write", [](const Owned<Arg>& arg) { return arg.derived(read_write(*arg)); })
      .def("consume", [](const Owned<Arg>& arg) { return arg.derived(consume(*arg)); });

  nb::class_<Owned<Array>>(module, "Array")
      .def(
          "narrowed",
          [](const Owned<Array>& array, std::size_t offset, ValueType element) {
            return array.derived(array->narrowed(offset, element));
          },
          WithoutGil());

  nb::class_<OpenLease>(module, "Lease")
      .def(
          "handle",
          [](const OpenLease& open) { return reinterpret_cast<std::uintptr_t>(open.lease->memory()); },
          WithoutGil())
      .def("end", [](OpenLease& open) { open.lease.reset(); });

  using Self = const Memory&;
  nb::class_<Memory>(module, "Memory")
      .def("arg", [](Self self, ValueType element) { return self.derived(arg_of(self, element)); })
      .def(
          "array",
          [](Self self, ValueType element, std::size_t count) {
            return self.derived(array_of(self, element, count));
          },
          WithoutGil())
      .def("chunk",
           [](Self self, std::size_t index) {
             return self.derived<AnyMemory>(std::get<DynamicChunkedBuffer>(*self).chunk(index).untyped());
           })
      .def("read", read_memory, WithoutGil())
      .def("write", write_memory, WithoutGil())
      .def("fill", fill_memory, WithoutGil())
      .def("copy_from", copy_memory, WithoutGil())
      .def(
          "place", [](Self self) { return to_string(managed(self).place()); }, WithoutGil())
      .def(
          "pin", [](Self self) { managed(self).pin(); }, WithoutGil())
      .def(
          "unpin", [](Self self) { managed(self).unpin(); }, WithoutGil())
      .def(
          "prefetch", [](Self self) { return managed(self).prefetch(); }, WithoutGil())
      .def(
          "evict", [](Self self) { managed(self).evict(); }, WithoutGil())
      .def(
          "discard", [](Self self) { managed(self).discard(); }, WithoutGil())
      .def(
          "set_priority",
          [](Self self, std::string_view name) { managed(self).set_priority(enumerator<Priority>(name)); },
          WithoutGil())
      .def(
          "lease",
          [](Self self, std::string_view access) {
            return OpenLease{managed(self).lease(enumerator<Access>(access))};
          },
          WithoutGil());
  bind_allocation(app);
  bind_streams(module, app);
}

}  // namespace tandem::python
