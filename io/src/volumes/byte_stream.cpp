#include <tandem/io/detail/byte_stream.hpp>

#include <zlib.h>

#include <cmath>
#include <vector>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

constexpr std::size_t stream_block = 64 * kib;

class FileStream final : public ByteStream {
 public:
  FileStream(SharedFile file, Bytes offset)
      : ByteStream(file->path()), file_(std::move(file)), offset_(offset) {}

  std::size_t read_some(std::span<std::byte> into) override {
    const std::size_t count = std::min<Bytes>(into.size(), file_->size() - std::min(offset_, file_->size()));
    file_->read(offset_, into.first(count));
    offset_ += count;
    return count;
  }

  void skip(Bytes count) override { offset_ += count; }

 private:
  SharedFile file_;
  Bytes offset_;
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

// Decodes its input a block at a time.
class DecodingStream : public ByteStream {
 public:
  explicit DecodingStream(Stream input) : ByteStream(input->path()), input_(std::move(input)) {}

  std::size_t read_some(std::span<std::byte> into) override {
    while (used_ == output_.size()) {
      if (ended_) return 0;
      const std::size_t kept = pending_.size();
      if (kept > mib) throw over_limit(path(), "a voxel of more than {}", format_bytes(mib));
      pending_.resize(kept + stream_block);
      const std::size_t added = input_->read_some(std::as_writable_bytes(std::span(pending_)).subspan(kept));
      pending_.resize(kept + added);
      ended_ = added == 0;
      output_.clear();
      used_ = 0;
      pending_.erase(0, decode(pending_, ended_, output_));
    }
    const std::size_t count = std::min(into.size(), output_.size() - used_);
    std::memcpy(into.data(), &output_[used_], count);
    used_ += count;
    return count;
  }

 private:
  // Appends to `output`, and returns how much of the input it used. The rest is passed again in the next
  // call, with more after it.
  virtual std::size_t decode(std::string_view input, bool is_last, std::string& output) = 0;

  Stream input_;
  std::string pending_;
  std::string output_;
  std::size_t used_ = 0;
  bool ended_ = false;
};

class NumberStream final : public DecodingStream {
 public:
  NumberStream(Stream text, ScalarType type) : DecodingStream(std::move(text)), type_(type) {}

  void finish() override {
    std::array<std::byte, 1> more{};
    if (read_some(more) > 0) throw damaged_file(path(), "it has more values than voxels");
  }

 private:
  std::size_t decode(std::string_view input, bool is_last, std::string& output) override {
    constexpr std::string_view separators = " \t\r\n\v\f,\x1A";
    if (!is_last) input = input.substr(0, input.find_last_of(separators) + 1);
    with_scalar(type_, [&]<class T>(T) {
      for (const std::string_view word : split(input, separators)) {
        const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(parse<T>(word));
        output.append(bytes.data(), bytes.size());
      }
    });
    return input.size();
  }

  template <class T>
  T parse(std::string_view word) const {
    const std::optional<double> value = parse_real(word);
    if constexpr (std::is_floating_point_v<T>) {
      if (value) return static_cast<T>(*value);
    } else if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (value && *value == std::floor(*value) && *value >= static_cast<double>(Limits::min()) &&
          *value < std::ldexp(1.0, Limits::digits)) {
        return static_cast<T>(*value);
      }
    }
    throw damaged_file(path(), "'{}' is not a value of type {}", short_excerpt(word), to_string(type_));
  }

  ScalarType type_;
};

class HexStream final : public DecodingStream {
 public:
  using DecodingStream::DecodingStream;

 private:
  std::size_t decode(std::string_view input, bool /*is_last*/, std::string& output) override {
    for (const char& c : input) {
      if (is_space(c)) continue;
      const std::optional<unsigned> digit = parse_number<unsigned>({&c, 1}, 16);
      if (!digit) throw damaged_file(path(), "'{}' is not a hexadecimal digit", short_excerpt({&c, 1}));
      if (high_digit_) output += static_cast<char>(*high_digit_ * 16 + *digit);
      high_digit_ = high_digit_ ? std::nullopt : digit;
    }
    return input.size();
  }

  std::optional<unsigned> high_digit_;
};

class JoinedStream final : public ByteStream {
 public:
  JoinedStream(const std::filesystem::path& path, std::size_t count, Bytes part_size,
               std::function<Stream(std::size_t)> open_part)
      : ByteStream(path), count_(count), part_size_(part_size), open_part_(std::move(open_part)) {}

  std::size_t read_some(std::span<std::byte> into) override {
    if (left_ == 0 && !open_next()) return 0;
    const std::size_t count = std::min<Bytes>(into.size(), left_);
    part_->read(into.first(count));
    advance(count);
    return count;
  }

  // Whole parts are stepped over without being opened.
  void skip(Bytes count) override {
    while (count > 0) {
      if (left_ == 0) {
        next_ += count / part_size_;
        count %= part_size_;
        if (count == 0 || !open_next()) return;
      }
      const Bytes step = std::min(count, left_);
      part_->skip(step);
      advance(step);
      count -= step;
    }
  }

 private:
  bool open_next() {
    if (next_ >= count_) return false;
    part_ = open_part_(next_++);
    left_ = part_size_;
    return true;
  }

  void advance(Bytes count) {
    left_ -= count;
    if (left_ == 0) part_->finish();
  }

  std::size_t count_;
  Bytes part_size_;
  std::function<Stream(std::size_t)> open_part_;
  Stream part_;
  std::size_t next_ = 0;
  Bytes left_ = 0;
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

Stream file_stream(SharedFile file, Bytes offset) {
  return std::make_unique<FileStream>(std::move(file), offset);
}

Stream inflated(Stream packed, bool refuses_excess) {
  return std::make_unique<InflateStream>(std::move(packed), refuses_excess);
}

Stream parsed_numbers(Stream text, ScalarType type) {
  return std::make_unique<NumberStream>(std::move(text), type);
}

Stream parsed_hex(Stream text) { return std::make_unique<HexStream>(std::move(text)); }

Stream joined(const std::filesystem::path& path, std::size_t count, Bytes part_size,
              std::function<Stream(std::size_t)> open_part) {
  return std::make_unique<JoinedStream>(path, count, part_size, std::move(open_part));
}

}  // namespace tandem::io
