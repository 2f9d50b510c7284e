#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tandem {

/// An amount of memory or storage.
using Bytes = std::uint64_t;

inline constexpr Bytes kib = Bytes{1} << 10;  ///< One kibibyte, or 1,024 bytes.
inline constexpr Bytes mib = Bytes{1} << 20;  ///< One mebibyte, or 1,024 KiB.
inline constexpr Bytes gib = Bytes{1} << 30;  ///< One gibibyte, or 1,024 MiB.

/// Reads "4096", "512M", "1.5GiB" or "2 gb", in any locale. K, M, G and T are powers of 1024.
/// Throws `usage` for anything else.
Bytes parse_bytes(std::string_view text);

/// Writes a size for people to read, as in "512 B", "1.5 GiB" or "200 MiB".
std::string format_bytes(Bytes bytes);

/// A memory budget as the user asks for it: a size, a share of the whole memory, or automatic.
class Budget {
 public:
  /// An automatic budget, which Tandem chooses.
  Budget() = default;
  /// A budget of a fixed size.
  Budget(Bytes bytes) : bytes_(bytes) {}
  /// A budget that is a share of the whole memory. Throws `usage` unless `share` is over 0 and at most 1.
  static Budget share_of_whole(double share);
  /// Reads what `parse_bytes` reads, "60%" and "auto". Throws `usage` for anything else.
  static Budget parse(std::string_view text);

  /// Whether the size is left to Tandem.
  bool is_automatic() const { return !bytes_ && !share_; }
  /// Returns the size, given that 100% is `whole`. Returns nothing for an automatic budget.
  std::optional<Bytes> resolve(Bytes whole) const;
  /// Returns text that `parse` reads back.
  std::string to_string() const;

  /// Budgets are equal if they ask for the same size or the same share.
  bool operator==(const Budget&) const = default;

 private:
  std::optional<Bytes> bytes_;
  std::optional<double> share_;
};

}  // namespace tandem
