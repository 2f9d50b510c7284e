#pragma once

#include <tandem/compute/arg.hpp>

namespace tandem::detail {

/// Gives Tandem's own code access to what an Arg holds, and lets it make one.
struct ArgContent {
  using Value = Arg::Value;
  using Managed = Arg::Managed;
  using External = Arg::External;
  using Content = Arg::Content;

  static const Content& of(const Arg& arg) { return arg.content_; }
  /// The access that the caller declared. Without one the kernel's signature decides: a `const` or `constant`
  /// pointer reads, and any other also writes.
  static std::optional<Access> access(const Arg& arg) { return arg.access_; }
  static bool is_consumed(const Arg& arg) { return arg.is_consumed_; }
  static Arg make(Content content) { return {std::move(content), std::nullopt}; }
};

}  // namespace tandem::detail
