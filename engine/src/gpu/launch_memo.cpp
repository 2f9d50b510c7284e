#include "gpu/launch_memo.hpp"

#include <tandem/compute/detail/arg_content.hpp>

#include "gpu/toolkit.hpp"

namespace tandem::engine {

std::optional<LaunchMemo::Record> LaunchMemo::record(Device& device, std::span<const KernelCall> calls) {
  using detail::ArgContent;
  Record made;
  const auto append = [&](std::span<const std::byte> bytes) {
    made.values.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  for (const KernelCall& call : calls) {
    made.values.append(call.kernel);
    append(std::as_bytes(std::span(call.range.size())));
    made.revisions.reserve(call.arguments.size() * calls.size());
    for (const Arg& argument : call.arguments) {
      const ArgContent::Content& content = ArgContent::of(argument);
      made.values.push_back(static_cast<char>(content.index()));
      if (const auto* value = std::get_if<ArgContent::Value>(&content)) {
        append(value->bytes());
      } else if (!std::holds_alternative<std::nullptr_t>(content)) {
        std::optional<detail::Revision> revision = detail::revision_of(device, argument);
        if (!revision) return std::nullopt;
        made.revisions.push_back(std::move(*revision));
      }
    }
  }
  return made;
}

bool LaunchMemo::run(Toolkit& toolkit, std::span<const KernelCall> calls) {
  if (last_ && last_ == record(toolkit.device(), calls)) return false;
  last_.reset();
  for (const KernelCall& call : calls)
    toolkit.kernel(call.file, call.kernel).launch(call.range, call.arguments);
  // This comes afterwards, so that it has the revisions of what the kernels wrote.
  last_ = record(toolkit.device(), calls);
  return true;
}

bool LaunchMemo::run(Toolkit& toolkit, const std::vector<Arg>& uses, const std::function<void()>& work) {
  const KernelCall call{{}, {}, 1, uses};
  if (last_ && last_ == record(toolkit.device(), {&call, 1})) return false;
  last_.reset();
  work();
  last_ = record(toolkit.device(), {&call, 1});
  return true;
}

}  // namespace tandem::engine
