#include <tandem/compute/program.hpp>

#include <cstring>

#include <tandem/compute/buffer.hpp>
#include <tandem/compute/detail/weak_program.hpp>

#include "runtime/handle_state.hpp"
#include "tiers/extents.hpp"

namespace tandem {

using detail::HandleCall;
using detail::ProgramResource;

Arg::Value::Value(ValueType type, const void* data) : type_(type) {
  if (type.bytes > small_.size()) large_.resize(type.bytes);
  std::memcpy(large_.empty() ? small_.data() : large_.data(), data, type.bytes);
}

Arg Arg::of_bytes(ValueType type, std::span<const std::byte> value) {
  detail::check_element("an argument", type);
  if (value.size() != type.bytes)
    throw Error(ErrorCode::invalid_argument, "Arg", "an argument's bytes must be as many as its type has.");
  return {Value(type, value.data()), std::nullopt};
}

Range Range::in_groups_of(std::size_t x, std::size_t y, std::size_t z) const {
  if (x == 0 || y == 0 || z == 0 || (dimensions_ < 2 && y != 1) || (dimensions_ < 3 && z != 1)) {
    throw Error(ErrorCode::invalid_argument, "group size",
                "a work-group needs at least 1 item a side, and no more dimensions than its range.");
  }
  Range range = *this;
  range.group_ = {x, y, z};
  return range;
}

Range Range::padded_to_groups_of(std::size_t x, std::size_t y, std::size_t z) const {
  Range range = in_groups_of(x, y, z);
  for (std::size_t axis = 0; axis < size_.size(); ++axis) {
    range.size_[axis] = detail::round_up(size_[axis], range.group_[axis]);
  }
  return range;
}

Range Range::offset_by(std::size_t x, std::size_t y, std::size_t z) const {
  Range range = *this;
  range.offset_ = {x, y, z};
  return range;
}

const std::string& Kernel::name() const {
  return HandleCall<ProgramResource>(program_).resource.kernel(slot_).name;
}

std::size_t Kernel::max_group_size() const {
  return HandleCall<ProgramResource>(program_).resource.kernel(slot_).max_group_size;
}

std::vector<ParameterInfo> Kernel::parameters() const {
  return HandleCall<ProgramResource>(program_).resource.describe_parameters(slot_);
}

Kernel Program::operator[](std::string_view kernel) const {
  return {state_, HandleCall<ProgramResource>(state_).resource.slot_of(kernel)};
}

const std::string& Program::name() const { return detail::HandleState::of(state_).name(); }

std::vector<std::filesystem::path> Program::files() const {
  return HandleCall<ProgramResource>(state_).resource.files();
}

void Program::rebuild() const { HandleCall<ProgramResource>(state_).resource.build(); }

std::uint64_t Program::version() const { return HandleCall<ProgramResource>(state_).resource.version(); }

std::string detail::WeakProgram::launch_failure() const {
  return HandleCall<ProgramResource>(handle_.lock()).resource.launch_failure();
}

void detail::WeakProgram::trust() const { HandleCall<ProgramResource>(handle_.lock()).resource.trust(); }

}  // namespace tandem
