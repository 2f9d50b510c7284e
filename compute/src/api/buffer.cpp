#include <tandem/compute/buffer.hpp>

#include <tandem/core/detail/make_error.hpp>

#include "runtime/runtime.hpp"

namespace tandem {
namespace {

using detail::Entry;
using detail::HandleCall;
using detail::ManagedResource;

detail::Part checked_part(const Entry& entry, ByteRange range) {
  if (range.offset > entry.bytes() || range.size > entry.bytes() - range.offset) {
    throw make_error(ErrorCode::invalid_argument, entry.name,
                     "{} bytes from byte {} reach outside '{}', which has {}.", range.size, range.offset,
                     entry.name, entry.bytes());
  }
  return {.range = range};
}

}  // namespace

void detail::check_element(const std::string& name, ValueType element) {
  const bool has_scalars = element.kind != ScalarKind::unchecked && element.kind != ScalarKind::structure;
  if (element.bytes != 0 &&
      (!has_scalars || (element.scalar_bytes != 0 && element.bytes % element.scalar_bytes == 0)))
    return;
  throw make_error(
      ErrorCode::invalid_argument, name,
      "'{}' cannot have elements of {} bytes with components of {}. An element needs at least one byte, "
      "and one that holds numbers needs a whole number of them.",
      name, element.bytes, element.scalar_bytes);
}

void UntypedBuffer::write(std::span<const std::byte> data, Bytes offset) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  const detail::Part part = checked_part(entry, {offset, data.size()});
  if (!data.empty()) runtime.write(entry, part, data.data());
}

void UntypedBuffer::read(std::span<std::byte> data, Bytes offset) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  const detail::Part part = checked_part(entry, {offset, data.size()});
  runtime.throw_violation();
  if (!data.empty()) read_contents(runtime.residency, entry, part, data.data());
}

UntypedReadback UntypedBuffer::read_async(ByteRange range) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  return UntypedReadback(start_readback(runtime, entry, checked_part(entry, range)));
}

void UntypedBuffer::fill(std::span<const std::byte> pattern, ByteRange range) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  const detail::Part part = checked_part(entry, range);
  if (pattern.empty() || range.size % pattern.size() != 0) {
    throw make_error(ErrorCode::invalid_argument, entry.name,
                     "a pattern of {} bytes does not divide the {} bytes of '{}' to fill.", pattern.size(),
                     range.size, entry.name);
  }
  if (range.size != 0) fill_contents(runtime.residency, entry, part, pattern);
}

void UntypedBuffer::copy_from(const UntypedBuffer& from, ByteRange range, Bytes offset) const {
  const auto [runtime, entry] = HandleCall<ManagedResource>(state());
  auto& origin = detail::HandleState::of(from.state()).resource<ManagedResource>(runtime);
  const detail::Part from_part = checked_part(origin, range);
  const detail::Part to_part = checked_part(entry, {offset, range.size});
  if (&origin == &entry && range.offset < to_part.range.end() && offset < range.end()) {
    throw make_error(ErrorCode::invalid_argument, entry.name,
                     "a copy within '{}' overlaps itself. Copy through another buffer.", entry.name);
  }
  if (range.size != 0) runtime.copy(origin, from_part, entry, to_part);
}

}  // namespace tandem
