// Streams that are made of parts of one size, such as files or pages.

#include <cstring>
#include <vector>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/io/detail/byte_stream.hpp>

namespace tandem::io {
namespace {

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

class ReadAheadStream final : public ByteStream {
 public:
  ReadAheadStream(const std::filesystem::path& path, std::size_t count, Bytes part_size, std::size_t group,
                  std::size_t threads, const std::function<Stream(std::size_t)>& open_part)
      : ByteStream(path), count_(count), part_size_(part_size), group_(group), openers_(threads, open_part) {}

  std::size_t read_some(std::span<std::byte> into) override {
    const std::size_t part = position_ / part_size_;
    if (part >= count_) return 0;
    if (position_ >= start_ + batch_.size()) decode_from(part);
    const std::size_t count = std::min<Bytes>(into.size(), start_ + batch_.size() - position_);
    std::memcpy(into.data(), &batch_[position_ - start_], count);
    position_ += count;
    // A stream may be kept for long between groups.
    if (position_ % (part_size_ * group_) == 0) batch_ = std::vector<std::byte>();
    return count;
  }

  void skip(Bytes count) override { position_ += count; }

 private:
  void decode_from(std::size_t first) {
    const std::size_t share = std::max<Bytes>(2 * mib / part_size_, 1);
    const std::size_t parts = std::min({share * openers_.size(), group_ - first % group_, count_ - first});
    const std::size_t threads = std::min(openers_.size(), (parts * part_size_ / (64 * kib)) + 1);
    start_ = first * part_size_;
    batch_.resize(parts * part_size_);
    run_in_parallel(threads, [&](std::size_t thread) {
      for (std::size_t i = parts * thread / threads; i < parts * (thread + 1) / threads; ++i) {
        const Stream part = openers_[thread](first + i);
        part->read(std::span(batch_).subspan(i * part_size_, part_size_));
        part->finish();
      }
    });
  }

  std::size_t count_;
  Bytes part_size_;
  std::size_t group_;
  std::vector<std::function<Stream(std::size_t)>> openers_;
  std::vector<std::byte> batch_;
  Bytes start_ = 0;
  Bytes position_ = 0;
};

}  // namespace

Stream joined(const std::filesystem::path& path, std::size_t count, Bytes part_size,
              std::function<Stream(std::size_t)> open_part) {
  return std::make_unique<JoinedStream>(path, count, part_size, std::move(open_part));
}

Stream joined_in_parallel(const std::filesystem::path& path, std::size_t count, Bytes part_size,
                          std::size_t group, const std::function<Stream(std::size_t)>& open_part) {
  constexpr Bytes most_held = 128 * mib;
  const std::size_t threads = std::min<Bytes>({worker_threads(), most_held / part_size, group});
  if (threads < 2) return joined(path, count, part_size, open_part);
  return std::make_unique<ReadAheadStream>(path, count, part_size, group, threads, open_part);
}

}  // namespace tandem::io
