// Streams that decode voxels which are written as text.

#include <boost/beast/core/detail/base64.hpp>
#include <cmath>

#include <tandem/io/detail/byte_stream.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>

namespace tandem::io {
namespace {

// Decodes its input a block at a time.
class DecodingStream : public ByteStream {
 public:
  explicit DecodingStream(Stream input) : ByteStream(input->path()), input_(std::move(input)) {}

  std::size_t read_some(std::span<std::byte> into) override {
    while (used_ == output_.size()) {
      if (ended_) return 0;
      const std::size_t kept = pending_.size();
      if (kept > mib) throw over_limit(path(), "a voxel of more than {}", format_bytes(mib));
      pending_.resize(kept + 64 * kib);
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

class Base64Stream final : public DecodingStream {
 public:
  using DecodingStream::DecodingStream;

 private:
  // Decoding stops before the first character that is not Base64, because other text may follow the data.
  std::size_t decode(std::string_view input, bool /*is_last*/, std::string& output) override {
    if (has_stopped_) throw damaged_file(path(), "its Base64 text ends early, or holds other characters");
    std::ranges::remove_copy_if(input, std::back_inserter(digits_), is_space);
    output.resize(digits_.size());
    std::size_t written = 0;
    std::size_t at = 0;
    while (!has_stopped_ && digits_.size() - at >= 4) {
      const std::size_t length = (digits_.size() - at) / 4 * 4;
      const auto [made, used] = boost::beast::detail::base64::decode(&output[written], &digits_[at], length);
      written += made;
      has_stopped_ = used < length && (used % 4 < 2 || digits_[at + used] != '=');
      at += divide_up<std::size_t>(used, 4) * 4;
    }
    output.resize(written);
    digits_.erase(0, at);
    return input.size();
  }

  std::string digits_;
  bool has_stopped_ = false;
};

}  // namespace

Stream parsed_numbers(Stream text, ScalarType type) {
  return std::make_unique<NumberStream>(std::move(text), type);
}

Stream parsed_hex(Stream text) { return std::make_unique<HexStream>(std::move(text)); }

Stream parsed_base64(Stream text) { return std::make_unique<Base64Stream>(std::move(text)); }

}  // namespace tandem::io
