// LAZ and COPC, through LASzip. Its reader serves one thread, so a file has several, each at a place of its
// own.

#include <laszip/laszip_api.h>

#include <algorithm>
#include <list>
#include <mutex>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/point_preview.hpp>
#include <tandem/io/detail/scalars.hpp>

#include "common/loaded_library.hpp"
#include "laz/las_record.hpp"
#include "laz/laz_layout.hpp"
#include "optional_readers.hpp"
#include "readers.hpp"

#define LASZIP(name) TANDEM_SYMBOL(laszip_library(), laszip_##name)

namespace tandem::formats {
namespace {

const LoadedLibrary& laszip_library() {
  static const LoadedLibrary library(TANDEM_LIBRARY_LAZ);
  return library;
}

// A file as a stream with a position of its own. It notes a read past the end, which LASzip often forgives.
class FileBuffer final : public std::streambuf {
 public:
  FileBuffer(const io::File& file, const LazLayout& layout) : file_(file), layout_(layout) {}

  Bytes position() const { return end_ - (egptr() - gptr()); }
  bool has_run_out() const { return has_run_out_; }

 private:
  int_type underflow() override {
    has_run_out_ = true;
    if (end_ >= file_.size()) return traits_type::eof();
    const std::span bytes(buffer_.data(), std::min<Bytes>(buffer_.size(), file_.size() - end_));
    file_.read(end_, std::as_writable_bytes(bytes));
    has_run_out_ = false;
    if (const Bytes at = layout_.waveform_version; at != 0 && at - end_ < bytes.size()) bytes[at - end_] = 1;
    end_ += bytes.size();
    setg(bytes.data(), bytes.data(), bytes.data() + bytes.size());
    return traits_type::to_int_type(bytes[0]);
  }

  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
    const Bytes base = from == std::ios::beg ? 0 : from == std::ios::cur ? position() : file_.size();
    return seekpos(static_cast<off_type>(base + offset), mode);
  }

  pos_type seekpos(pos_type target, std::ios::openmode /*mode*/) override {
    if (static_cast<Bytes>(target) != position()) {
      end_ = static_cast<Bytes>(target);
      setg(nullptr, nullptr, nullptr);
    }
    return target;
  }

  const io::File& file_;
  const LazLayout& layout_;
  std::array<char, 32 * kib> buffer_{};
  Bytes end_ = 0;
  bool has_run_out_ = false;
};

// One of LASzip's readers. It decodes one point ahead, because LASzip checks a chunk on entering the next.
class LazCursor {
 public:
  /// From point format 6 on, each field is compressed by itself, and only those in `fields` are decoded.
  LazCursor(const io::File& file, const io::LasHeader& header, const LazLayout& layout, laszip_U32 fields)
      : file_(file), header_(header), layout_(layout), buffer_(file, layout), stream_(&buffer_) {
    laszip_POINTER reader = nullptr;
    if (LASZIP(create)(&reader) != 0) throw std::bad_alloc();
    reader_.reset(reader);
    check(LASZIP(decompress_selective)(reader, fields));
    // This one function takes a C++ stream, so its symbol is mangled.
    const auto& open =
        laszip_library().symbol<decltype(laszip_open_reader_stream)>("_Z25laszip_open_reader_streamPvRSiPi");
    laszip_BOOL is_compressed = 0;
    check(open(reader, stream_, &is_compressed));
    check(LASZIP(get_point_pointer)(reader, &point_));
  }

  /// The index of the point that it holds.
  std::uint64_t position() const { return position_; }

  /// Calls `take` with each point of `range`.
  template <class Take>
  void read(PointRange range, Take take) {
    const auto& read_point = LASZIP(read_point);
    laszip_POINTER reader = reader_.get();
    if (range.begin != position_) {
      check(LASZIP(seek_point)(reader, static_cast<laszip_I64>(range.begin)));
      check(read_point(reader));
      position_ = range.begin;
    }
    while (position_ < range.end) {
      take(*point_);
      if (++position_ < header_.count) check(read_point(reader));
    }
    if (position_ == header_.count) require_end_of_points(file_, header_, layout_, buffer_.position());
  }

 private:
  struct Closer {
    void operator()(laszip_POINTER reader) const {
      LASZIP(close_reader)(reader);
      LASZIP(destroy)(reader);
    }
  };

  void check(laszip_I32 status) const {
    if (buffer_.has_run_out())
      throw io::cut_file(file_.path(), "it ends within its compressed points or their table");
    if (status != 0) throw io::damaged_file(file_.path(), "its compressed points do not decode");
  }

  const io::File& file_;
  const io::LasHeader& header_;
  const LazLayout& layout_;
  FileBuffer buffer_;
  std::istream stream_;
  std::unique_ptr<void, Closer> reader_;
  laszip_point* point_ = nullptr;
  std::uint64_t position_ = UINT64_MAX;
};

class LazPoints final : public PointSource {
 public:
  LazPoints(PointSourceInfo info, io::File file, const io::LasHeader& header, const LazLayout& layout)
      : PointSource(std::move(info)), file_(std::move(file)), header_(header), layout_(layout) {}

  // Only the start of a chunk is quick to reach. In COPC, the chunks of the first levels are an even sample.
  std::vector<PointRange> preview(std::uint64_t count) const override {
    std::vector<PointRange> ranges;
    std::uint64_t room = 16 * count;
    for (const std::vector<PointRange>& level : read_copc_levels(file_, header_)) {
      std::uint64_t size = 0;
      for (const PointRange& node : level) size += node.end - node.begin;
      if (size > room && !ranges.empty()) break;
      for (const PointRange& node : level)
        ranges.push_back({node.begin, std::min(node.end, node.begin + room)});
      room -= std::min(room, size);
    }
    if (layout_.chunk_length == 0) return ranges;
    // Starting on a chunk takes about as long as decoding a few hundred points.
    std::vector<std::uint64_t> chunks = io::spread_order(io::divide_up(header_.count, layout_.chunk_length));
    chunks.resize(std::min<std::uint64_t>(chunks.size(), count / 8 + 1));
    for (const std::uint64_t chunk : chunks)
      ranges.push_back({chunk * layout_.chunk_length, chunk * layout_.chunk_length + 1});
    return ranges;
  }

  void visit_las_records(const std::function<void(const io::LasRecords&)>& visit) const override {
    visit({file_, header_, [this](std::uint64_t first, std::span<std::byte> records) {
             const Bytes length = header_.record_length;
             LazCursor(file_, header_, layout_, laszip_DECOMPRESS_SELECTIVE_ALL)
                 .read({first, first + records.size() / length}, [&](const laszip_point& point) {
                   pack_las_record(point, header_.format, records.first(length));
                   records = records.subspan(length);
                 });
           }});
  }

 private:
  void append(std::uint64_t begin, std::uint64_t end, std::vector<PointRecord>& points) const override {
    // A cursor that has failed is dropped with this list.
    std::list<LazCursor> taken = take_cursor(begin);
    if (taken.empty()) {
      taken.emplace_back(file_, header_, layout_,
                         laszip_DECOMPRESS_SELECTIVE_Z | laszip_DECOMPRESS_SELECTIVE_INTENSITY |
                             laszip_DECOMPRESS_SELECTIVE_CLASSIFICATION | laszip_DECOMPRESS_SELECTIVE_RGB);
    }
    points.reserve(points.size() + (end - begin));
    taken.front().read({begin, end}, [&](const laszip_point& point) {
      points.push_back({.position = glm::dvec3(point.X, point.Y, point.Z) * header_.scale + header_.shift,
                        .color = {point.rgb[0], point.rgb[1], point.rgb[2]},
                        .intensity = static_cast<double>(point.intensity),
                        .classification = header_.format < 6 ? std::uint8_t{point.classification}
                                                             : point.extended_classification});
    });
    const std::scoped_lock lock(mutex_);
    idle_.splice(idle_.end(), taken);
  }

  // Takes a cursor that stands a little before `begin`. Others are left for the threads that will read on
  // from them, unless there are more than could be.
  std::list<LazCursor> take_cursor(std::uint64_t begin) const {
    const std::scoped_lock lock(mutex_);
    const auto distance = [&](const LazCursor& cursor) { return begin - cursor.position(); };
    auto best = std::ranges::min_element(idle_, {}, distance);
    if (best != idle_.end() && distance(*best) >= std::max<std::uint64_t>(layout_.chunk_length, 50'000))
      best = idle_.size() > 2 * worker_threads() ? idle_.begin() : idle_.end();
    std::list<LazCursor> taken;
    if (best != idle_.end()) taken.splice(taken.end(), idle_, best);
    return taken;
  }

  io::File file_;
  io::LasHeader header_;
  LazLayout layout_;
  mutable std::mutex mutex_;
  /// The one that was used longest ago comes first.
  mutable std::list<LazCursor> idle_;
};

}  // namespace

io::SharedPoints open_laz(const std::filesystem::path& path, const PointFileOptions& /*options*/) {
  io::File file(path);
  const io::LasHeader header = io::read_las_header(file);
  if (header.count == 0) throw io::no_points_error(file.path());
  const LazLayout layout = read_laz_layout(file, header);
  PointSourceInfo info = io::las_info(file, header);
  // Whole chunks make a piece, so that no point is decoded twice. Where their lengths vary, pieces are long.
  constexpr std::uint64_t usual_piece = 200'000;
  const std::uint64_t chunk = layout.chunk_length;
  info.piece_length = chunk == 0 || chunk > usual_piece ? 4 * usual_piece : usual_piece / chunk * chunk;
  return std::make_shared<LazPoints>(std::move(info), std::move(file), header, layout);
}

}  // namespace tandem::formats
