#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tandem {

/// An amount of memory or storage.
using Bytes = std::uint64_t;

inline constexpr Bytes kib = Bytes{1} << 10;
inline constexpr Bytes mib = Bytes{1} << 20;
inline constexpr Bytes gib = Bytes{1} << 30;

/// Reads "4096", "512M", "1.5GiB" or "2 gb", in any locale. K, M, G and T are powers of 1024.
/// Throws `usage` for anything else.
Bytes parse_bytes(std::string_view text);

/// For people: "512 B", "1.5 GiB", "200 MiB".
std::string format_bytes(Bytes bytes);

/// A budget as it is asked for: a size, a share of the whole, or left to Tandem (the default).
class Budget {
 public:
  Budget() = default;
  Budget(Bytes bytes) : bytes_(bytes) {}
  /// `share` is in (0, 1].
  static Budget share_of_whole(double share);
  /// Reads what `parse_bytes` reads, "60%" and "auto". Throws `usage` for anything else.
  static Budget parse(std::string_view text);

  bool is_automatic() const { return !bytes_ && !share_; }
  /// The size, given what 100% is; nothing when automatic.
  std::optional<Bytes> resolve(Bytes whole) const;
  /// Text that `parse` reads back.
  std::string to_string() const;

  bool operator==(const Budget&) const = default;

 private:
  std::optional<Bytes> bytes_;
  std::optional<double> share_;
};

}  // namespace tandem
