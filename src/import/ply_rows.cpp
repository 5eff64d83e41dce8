#include "import/ply_rows.h"

#include <Imath/half.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "import/words.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray::ply {
namespace {

constexpr const char* cut_short = "the file is cut short";
constexpr const char* too_long = "it holds more data than its header says";

std::size_t list_length(double value) {
  if (!(value >= 0 && value <= 4e9)) throw Error(fmt::format("a list of length {}", value));
  return static_cast<std::size_t>(value);
}

class TextRows final : public Rows {
 public:
  TextRows(std::istream& stream, char line_end) : stream_(stream), line_end_(line_end) {}

  void read(const Element& element, const std::vector<bool>& wanted, std::span<double> values) override {
    skip(element);
    lists.resize(values.size());
    const std::size_t taken = walk(element, [&](std::size_t column, std::span<const std::string_view> rest) {
      if (!wanted[column]) return;
      values[column] = parse_number(rest.front());
      if (!element.properties[column].length_type) return;
      lists[column].clear();
      for (const std::string_view word :
           rest.subspan(1, std::min(list_length(values[column]), rest.size() - 1)))
        lists[column].push_back(parse_number(word));
    });
    if (taken > words_.size()) throw Error(stream_.eof() ? cut_short : "too few values on the line");
    // Text at the end of a row may have spaces in it.
    if (taken < words_.size() && element.properties.back().type != Type::unknown)
      throw Error("more values on the line than the header lists");
  }

  void skip(const Element& /*element*/) override {
    if (!next_line()) throw Error(cut_short);
  }

  void expect_end(const Element& element, const Element* next) override {
    // With no line break after it, the last number may have lost digits.
    if (next != nullptr && stream_.eof()) throw Error(cut_short);
    if (next_line() && (next == nullptr || (fits(element) && !fits(*next)))) throw Error(too_long);
  }

 private:
  /// Splits the next line that is not blank into words.
  bool next_line() {
    const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    for (words_.clear(); words_.empty() && std::getline(stream_, line_, line_end_);) {
      for (auto end = line_.begin();;) {
        const auto start = std::find_if_not(end, line_.end(), is_blank);
        if (start == line_.end()) break;
        end = std::find_if(*start == '"' ? std::find(start + 1, line_.end(), '"') : start, line_.end(),
                           is_blank);
        words_.emplace_back(start, end);
      }
    }
    return !words_.empty();
  }

  /// Shows `visit` the words from each property's first on, and returns how many words the row should have.
  [[nodiscard]] std::size_t walk(const Element& element, auto visit) const {
    std::size_t taken = 0;
    for (std::size_t column = 0; column < element.properties.size(); ++column, ++taken) {
      if (taken >= words_.size()) continue;
      visit(column, std::span(words_).subspan(taken));
      if (element.properties[column].length_type) taken += list_length(parse_number(words_[taken]));
    }
    return taken;
  }

  [[nodiscard]] bool fits(const Element& element) const try {
    return walk(element, [](std::size_t /*column*/, std::span<const std::string_view> /*rest*/) {}) ==
           words_.size();
  } catch (const Error&) {
    return false;
  }

  std::istream& stream_;
  char line_end_;
  std::string line_;
  std::vector<std::string_view> words_;
};

class BinaryRows final : public Rows {
 public:
  BinaryRows(std::istream& stream, std::endian order)
      : stream_(stream), swapped_(order != std::endian::native) {}

  void read(const Element& element, const std::vector<bool>& wanted, std::span<double> values) override {
    lists.resize(values.size());
    for (std::size_t column = 0; column < values.size(); ++column) {
      lists[column].clear();
      values[column] = next(element.properties[column], wanted[column] ? &lists[column] : nullptr);
    }
  }

  void skip(const Element& element) override {
    for (const Property& property : element.properties) next(property);
  }

  /// Some writers end a binary file with a line break.
  void expect_end(const Element& /*element*/, const Element* next) override {
    refill();
    const std::string_view rest(buffer_.data(), end_);
    if (next == nullptr && rest.find_first_not_of("\r\n") != std::string_view::npos) throw Error(too_long);
  }

 private:
  double next(const Property& property, std::vector<double>* items = nullptr) {
    if (property.type == Type::unknown || property.length_type == Type::unknown)
      throw Error(fmt::format("the size of {} is unknown, and so is where the next value starts",
                              in_quotes(property.name)));
    if (!property.length_type) return next(property.type);
    for (std::size_t left = list_length(next(*property.length_type)); left > 0; --left) {
      const double item = next(property.type);
      if (items != nullptr) items->push_back(item);
    }
    return 0;
  }

  double next(Type type) {
    switch (type) {
      case Type::int8: return take<std::int8_t>();
      case Type::uint8: return take<std::uint8_t>();
      case Type::int16: return take<std::int16_t>();
      case Type::uint16: return take<std::uint16_t>();
      case Type::int32: return take<std::int32_t>();
      case Type::uint32: return take<std::uint32_t>();
      case Type::int64: return static_cast<double>(take<std::int64_t>());
      case Type::uint64: return static_cast<double>(take<std::uint64_t>());
      case Type::float16: return imath_half_to_float(take<std::uint16_t>());
      case Type::float32: return take<float>();
      default: return take<double>();
    }
  }

  template <class T>
  T take() {
    if (end_ - next_ < sizeof(T)) refill();
    if (end_ - next_ < sizeof(T)) throw Error(cut_short);
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), buffer_.data() + next_, sizeof(T));
    next_ += sizeof(T);
    if (swapped_) std::reverse(bytes.begin(), bytes.end());
    return std::bit_cast<T>(bytes);
  }

  void refill() {
    end_ -= next_;
    std::memmove(buffer_.data(), buffer_.data() + next_, end_);
    next_ = 0;
    stream_.read(buffer_.data() + end_, static_cast<std::streamsize>(buffer_.size() - end_));
    end_ += static_cast<std::size_t>(stream_.gcount());
  }

  std::istream& stream_;
  bool swapped_;
  std::vector<char> buffer_ = std::vector<char>(1 << 16);
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

void refuse_impossible_count(const Element& element, Encoding encoding, std::uint64_t bytes) {
  if (!element.count) throw Error(fmt::format("element {} has no count", in_quotes(element.name)));
  std::uint64_t shortest_row = 0;
  for (const Property& property : element.properties)
    shortest_row += encoding == Encoding::text ? 2 : size_of(property.length_type.value_or(property.type));
  if (shortest_row > 0 && *element.count > bytes / shortest_row) {
    throw Error(fmt::format("the file is cut short or its header is wrong: {} bytes cannot hold {} of {}",
                            bytes, *element.count, in_quotes(element.name)));
  }
}

std::unique_ptr<Rows> rows_of(std::istream& stream, const Header& header) {
  if (header.encoding == Encoding::text) return std::make_unique<TextRows>(stream, header.line_end);
  const bool is_big_endian = header.encoding == Encoding::big_endian;
  return std::make_unique<BinaryRows>(stream, is_big_endian ? std::endian::big : std::endian::little);
}

}  // namespace octaray::ply
