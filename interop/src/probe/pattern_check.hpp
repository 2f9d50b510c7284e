#pragma once

#include <functional>
#include <map>

#include <tandem/compute/detail/journal.hpp>

#include "transports/transport.hpp"

namespace tandem::detail {

/// Sends patterns through a transport in both directions, and compares what arrives. They change each round,
/// so neither a stale copy nor untouched memory passes. Whatever goes wrong is a TransportFailure.
class PatternCheck {
 public:
  /// Is told of each step before it starts. A sharing call should return at once, and any other step may take
  /// long.
  using Progress = std::function<void(std::string_view stage, bool is_sharing_call)>;

  PatternCheck(Transport& transport, ClSide cl, Progress progress = {});

  /// Builds the kernels. From then on the patterns pass through them, as users' data does, and not only
  /// through transfers.
  void use_kernels();
  /// Allocates the planned object, checks it, and frees it. In a texture's last round, GL clears it.
  void check(GlObject object, int rounds);
  /// The median time to take a buffer of this size from GL, change it, and give it back.
  Milliseconds time_hand_over(Bytes bytes);

 private:
  class TestedObject;

  void begin(std::string_view stage, bool is_sharing_call = true) const;
  cl_kernel copy_kernel(const GlObject& object);
  void copy_by_kernel(const GlObject& object, cl_mem from, cl_mem to);
  void exchange_in_cl(const TestedObject& tested, std::span<std::byte> found,
                      std::span<const std::byte> reply);

  Transport& transport_;
  ClSide cl_;
  Progress progress_;
  ClProgram program_;
  std::map<std::string, ClKernel> kernels_;
};

}  // namespace tandem::detail
