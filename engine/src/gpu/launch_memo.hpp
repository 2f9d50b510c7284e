#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/compute/detail/revision.hpp>
#include <tandem/compute/program.hpp>

namespace tandem::engine {

class Toolkit;

/// One launch of a kernel in shaders/.
struct KernelCall {
  std::string_view file;
  std::string_view kernel;
  Range range;
  std::vector<Arg> arguments;
};

/// Skips launches that would only repeat the last ones, with the same arguments and on memory that nothing
/// can have written since. Running the launches twice must have the effect of running them once.
class LaunchMemo {
 public:
  /// Returns whether it launched them.
  bool run(Toolkit& toolkit, std::span<const KernelCall> calls);
  /// The same for `work` whose launches are not known beforehand. `uses` has all that they read and write.
  bool run(Toolkit& toolkit, const std::vector<Arg>& uses, const std::function<void()>& work);

 private:
  struct Record {
    /// The kernels' names, and the bytes of all that is not memory.
    std::string values;
    std::vector<detail::Revision> revisions;

    bool operator==(const Record&) const = default;
  };

  /// There is none if some of the memory has no revision.
  static std::optional<Record> record(Device& device, std::span<const KernelCall> calls);

  std::optional<Record> last_;
};

}  // namespace tandem::engine
