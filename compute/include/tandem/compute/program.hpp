#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tandem/compute/arg.hpp>
#include <tandem/core/embedded_file.hpp>

namespace tandem {

namespace detail {
class WeakProgram;
}

/// The work items of a launch, in 1 to 3 dimensions. Sizes are never rounded; an empty range runs nothing.
class Range {
 public:
  /// A number for each of x, y and z.
  using Sizes = std::array<std::size_t, 3>;

  /// A range of one dimension.
  Range(std::size_t x) : dimensions_(1), size_{x, 1, 1} {}
  /// A range of two dimensions.
  Range(std::size_t x, std::size_t y) : dimensions_(2), size_{x, y, 1} {}
  /// A range of three dimensions.
  Range(std::size_t x, std::size_t y, std::size_t z) : dimensions_(3), size_{x, y, z} {}

  /// This range with a work-group size, which must divide it. Without one, the size is the kernel's
  /// `reqd_work_group_size`, or else the driver's choice.
  Range in_groups_of(std::size_t x, std::size_t y = 1, std::size_t z = 1) const;
  /// The same, with the range rounded up to whole groups. The kernel must then check its bounds.
  Range padded_to_groups_of(std::size_t x, std::size_t y = 1, std::size_t z = 1) const;
  /// This range with global ids that start here.
  Range offset_by(std::size_t x, std::size_t y = 0, std::size_t z = 0) const;

  /// 1, 2 or 3.
  unsigned dimensions() const { return dimensions_; }
  /// The number of work items along each axis.
  const Sizes& size() const { return size_; }
  /// The work-group size, or zeros if none was given.
  const Sizes& group() const { return group_; }
  /// The first global id along each axis.
  const Sizes& offset() const { return offset_; }

 private:
  unsigned dimensions_;
  Sizes size_;
  Sizes group_{};
  Sizes offset_{};
};

/// One parameter of a kernel, for code that builds its arguments at run time.
struct ParameterInfo {
  /// Its name in the source. It is empty if the driver does not tell.
  std::string name;
  /// The type of a number or a vector that is passed by value, seen through a typedef of a single number. For
  /// any other parameter, it is `unchecked`.
  ValueType type;
};

/// One kernel of a program. After a rebuild it launches the new code.
class Kernel {
 public:
  /// An empty handle, whose use throws `closed`.
  Kernel() = default;

  /// Queues the kernel behind all earlier ones, with every buffer in `args` on the device. It returns without
  /// waiting for the kernel, but waits for any restore that it needs. If it throws, the kernel has not run,
  /// unless the error is check mode's `access_violation`.
  void launch(const Range& range, std::span<const Arg> args) const;

  /// The same, with each argument converted to an Arg. Throws `argument_mismatch` for one that does not fit.
  template <class... Args>
  void run(const Range& range, Args&&... args) const {
    const std::array<Arg, sizeof...(Args)> converted{Arg(std::forward<Args>(args))...};
    launch(range, converted);
  }

  /// The name of the kernel's function.
  const std::string& name() const;
  /// The most work items that one group of this kernel can have.
  std::size_t max_group_size() const;
  /// Its parameters, which no rebuild changes. It costs a build if one of them has a type of the program's
  /// own.
  std::vector<ParameterInfo> parameters() const;

 private:
  friend class Program;
  Kernel(std::shared_ptr<detail::HandleState> program, std::size_t slot)
      : program_(std::move(program)), slot_(slot) {}

  std::shared_ptr<detail::HandleState> program_;
  std::size_t slot_ = 0;
};

/// OpenCL C that is held in memory.
struct SourceText {
  std::string name;  ///< What the compiler's messages call it.
  std::string text;  ///< The source code.
};

/// How to build a program.
struct ProgramOptions {
  /// Names and values, as `#define` takes them.
  std::vector<std::pair<std::string, std::string>> defines;
  /// Where `#include` looks after the including file's own folder.
  std::vector<std::filesystem::path> include_paths;
  /// Files that are compiled into the executable. They are searched before the working directory and relative
  /// `include_paths`. The span's storage must outlive the program.
  std::span<const EmbeddedFile> embedded;
  /// Passed to the compiler as they are, such as "-cl-fast-relaxed-math".
  std::string compiler_options;
};

/// A built OpenCL C program. Copies of the handle share one program.
class Program {
 public:
  /// An empty handle, whose use throws `closed`.
  Program() = default;

  /// The kernel of this name. Throws `invalid_argument`, listing the kernels, if there is none.
  Kernel operator[](std::string_view kernel) const;

  /// The name of its file or SourceText.
  const std::string& name() const;

  /// The files on disk that the last build read, includes too, whether or not it succeeded.
  std::vector<std::filesystem::path> files() const;
  /// Reads the files again and builds them. If that throws `build_failed`, the last good build stays in use.
  /// A build also fails if it drops a kernel that is in use or changes the types of its parameters, since the
  /// running program could not launch it. If a launch later shows that only an earlier build can run it, that
  /// build takes over again, with a warning.
  void rebuild() const;
  /// Grows whenever other code takes over, as after a hot reload. Results that were summed until then are
  /// stale.
  std::uint64_t version() const;

  /// Whether the handle refers to a program.
  explicit operator bool() const { return state_ != nullptr; }

 private:
  friend class Device;
  friend class detail::WeakProgram;
  explicit Program(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::HandleState> state_;
};

}  // namespace tandem
