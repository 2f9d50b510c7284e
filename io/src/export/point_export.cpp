#include <tandem/io/point_export.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include <tandem/core/detail/input_watch.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/parallel.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/file.hpp>
#include "export/point_writers.hpp"

namespace tandem {
namespace io {
namespace {

void require_free_for_points(const std::filesystem::path& path, const PointSource& source,
                             std::string_view signature) {
  const auto refuse = [&](std::string_view reason) {
    throw make_error(ErrorCode::usage, path.string(), "'{}' {}. Choose another name.", path.string(), reason);
  };
  if (is_written_in_place(path)) refuse("is not a file, and the header is written last");
  const std::string start = replaced_start(path, signature.size());
  const bool is_tile = !start.empty() && is_same_file(final_target(path).parent_path(), source.info().name);
  if (is_tile || is_same_file(path, source.info().name) || InputWatch().has_seen(path))
    refuse("is an input, which an export never replaces");
  if (!start.empty() && start != signature)
    refuse("is a file of another kind, which an export never replaces");
}

}  // namespace

void PointExport::append(std::string_view bytes) {
  file_.append(bytes);
  size_ += bytes.size();
}

void PointExport::append_pieces(std::uint64_t length, std::uint64_t piece_length,
                                const std::function<std::string(PointRange)>& encode) {
  const std::uint64_t batch_length = worker_threads() * piece_length;
  for (std::uint64_t first = 0; first < length; first += batch_length) {
    std::vector<std::string> pieces(worker_threads());
    run_in_parallel(pieces.size(), [&](std::size_t i) {
      const std::uint64_t begin = first + i * piece_length;
      if (begin < length) pieces[i] = encode({begin, std::min(begin + piece_length, length)});
    });
    for (const std::string& piece : pieces) append(piece);
    length_read_ += std::min(batch_length, length - first);
    if (options_.on_progress)
      options_.on_progress(static_cast<float>(length_read_) / static_cast<float>(source_.info().length));
  }
}

void PointExport::finish(std::string_view header) {
  std::fstream stream(file_.temporary_path(), std::ios::in | std::ios::out | std::ios::binary);
  stream << header;
  stream.close();
  if (!stream) throw file_error("write", path_, errno);
  file_.sync();
  file_.commit();
}

}  // namespace io

std::uint64_t export_points(const PointSource& source, const std::filesystem::path& path,
                            const PointExportOptions& options) {
  const bool is_las = io::lower_extension(path) == ".las";
  if (!is_las && io::lower_extension(path) != ".ply") {
    throw make_error(ErrorCode::usage, path.string(),
                     "points cannot be exported as '{}'. End the name in .ply or .las.", path.string());
  }
  io::require_free_for_points(path, source, is_las ? "LASF" : "ply");
  io::PointExport job(source, path, options);
  const io::WrittenPoints written = is_las ? io::write_las(job) : io::write_ply(job);
  StopScope::throw_if_stopped();
  if (written.count == 0) {
    throw make_error(ErrorCode::usage, path.string(),
                     "'{}' is not written, because no point is left. Hide or cut away less.", path.string());
  }
  job.finish(written.header);
  return written.count;
}

}  // namespace tandem
