#include <tandem/io/detail/byte_stream.hpp>

#include <zlib.h>

#include <algorithm>
#include <vector>

#include <tandem/core/stop_scope.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::io {
namespace {

constexpr std::size_t stream_block = 64 * kib;

class FileStream final : public ByteStream {
 public:
  FileStream(SharedFile file, Bytes offset, Bytes end)
      : ByteStream(file->path()),
        file_(std::move(file)),
        offset_(offset),
        end_(std::min(end, file_->size())) {}

  std::size_t read_some(std::span<std::byte> into) override {
    const std::size_t count = std::min<Bytes>(into.size(), end_ - std::min(offset_, end_));
    file_->read(offset_, into.first(count));
    offset_ += count;
    return count;
  }

  void skip(Bytes count) override { offset_ = saturating_sum(offset_, count); }

 private:
  SharedFile file_;
  Bytes offset_;
  Bytes end_;
};

class InflateStream final : public ByteStream {
 public:
  InflateStream(Stream packed, bool refuses_excess)
      : ByteStream(packed->path()), packed_(std::move(packed)), refuses_excess_(refuses_excess) {
    constexpr int gzip_or_zlib = MAX_WBITS + 32;
    if (inflateInit2(&state_, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  }
  ~InflateStream() override { inflateEnd(&state_); }

  std::size_t read_some(std::span<std::byte> into) override {
    std::size_t count = 0;
    while (count == 0) {
      if (member_ended_) {
        if (!refill()) return 0;
        inflateReset(&state_);
      }
      count = advance(into);
    }
    return count;
  }

  // The checksum follows the data, perhaps after some padding.
  void finish() override {
    std::vector<std::byte> rest(stream_block);
    if (refuses_excess_ && read_some(rest) > 0) {
      throw format_error(
          path(), "unpacks to more bytes than its size and type account for. Correct them with --raw.");
    }
    while (!member_ended_) advance(rest);
  }

 private:
  bool refill() {
    if (state_.avail_in == 0) {
      StopScope::throw_if_stopped();
      state_.avail_in = static_cast<uInt>(packed_->read_some(input_));
      state_.next_in = reinterpret_cast<Bytef*>(input_.data());
    }
    return state_.avail_in > 0;
  }

  std::size_t advance(std::span<std::byte> into) {
    refill();
    const auto room = static_cast<uInt>(std::min<Bytes>(into.size(), gib));
    state_.next_out = reinterpret_cast<Bytef*>(into.data());
    state_.avail_out = room;
    const int status = inflate(&state_, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw cut_file(path(), "its compressed data stops before its end");
    if (status != Z_OK && status != Z_STREAM_END) {
      throw damaged_file(path(), "its compressed data cannot be unpacked ({})",
                         state_.msg != nullptr ? state_.msg : zError(status));
    }
    member_ended_ = status == Z_STREAM_END;
    return room - state_.avail_out;
  }

  Stream packed_;
  bool refuses_excess_;
  std::vector<std::byte> input_ = std::vector<std::byte>(stream_block);
  z_stream state_{};
  bool member_ended_ = false;
};

class ZeroStream final : public ByteStream {
 public:
  using ByteStream::ByteStream;

  std::size_t read_some(std::span<std::byte> into) override {
    std::ranges::fill(into, std::byte{});
    return into.size();
  }
};

}  // namespace

std::size_t ByteStream::read_up_to(std::span<std::byte> into) {
  std::size_t done = 0;
  for (std::size_t count = 1; done < into.size() && count > 0; done += count)
    count = read_some(into.subspan(done));
  return done;
}

void ByteStream::read(std::span<std::byte> into) {
  if (read_up_to(into) < into.size()) throw cut_file(path_, "its data ends before the last voxel");
}

void ByteStream::skip(Bytes count) {
  std::vector<std::byte> unwanted(std::min<Bytes>(count, stream_block));
  for (; count > 0; count -= unwanted.size()) {
    unwanted.resize(std::min<Bytes>(count, unwanted.size()));
    read(unwanted);
  }
}

Stream file_stream(SharedFile file, Bytes offset, Bytes end) {
  return std::make_unique<FileStream>(std::move(file), offset, end);
}

Stream inflated(Stream packed, bool refuses_excess) {
  return std::make_unique<InflateStream>(std::move(packed), refuses_excess);
}

Stream zero_stream(const std::filesystem::path& path) { return std::make_unique<ZeroStream>(path); }

}  // namespace tandem::io
