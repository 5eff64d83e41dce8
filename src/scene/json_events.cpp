#include "scene/json_events.h"

#include <yaml-cpp/mark.h>

#include <nlohmann/json.hpp>

namespace octaray {
namespace {

/// The JSON parser does not say where its values are, so this keeps pace with it through the text.
class JsonEvents final : public nlohmann::json::json_sax_t {
 public:
  JsonEvents(std::string_view text, YAML::EventHandler& handler) : text_(text), handler_(handler) {}

  bool null() override {
    handler_.OnNull(take_token(), YAML::NullAnchor);
    return true;
  }
  bool boolean(bool /*value*/) override { return plain(); }
  bool number_integer(number_integer_t /*value*/) override { return plain(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return plain(); }
  bool number_float(number_float_t /*value*/, const string_t& /*digits*/) override { return plain(); }
  bool key(string_t& value) override { return string(value); }
  bool string(string_t& value) override {
    handler_.OnScalar(take_token(), quoted_tag_, YAML::NullAnchor, value);
    return true;
  }
  bool start_object(std::size_t /*size*/) override {
    handler_.OnMapStart(take_token(), plain_tag_, YAML::NullAnchor, YAML::EmitterStyle::Flow);
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    handler_.OnSequenceStart(take_token(), plain_tag_, YAML::NullAnchor, YAML::EmitterStyle::Flow);
    return true;
  }
  bool end_object() override {
    take_token();
    handler_.OnMapEnd();
    return true;
  }
  bool end_array() override {
    take_token();
    handler_.OnSequenceEnd();
    return true;
  }
  bool binary(binary_t& /*value*/) override { return false; }
  bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  static bool is_between_tokens(char letter) { return letter <= ' ' || letter == ',' || letter == ':'; }
  static bool is_bracket(char letter) {
    return letter == '[' || letter == ']' || letter == '{' || letter == '}';
  }

  /// Goes past the token that the parser has just read, and says where it began.
  YAML::Mark take_token() {
    for (; is_between_tokens(text_[next_]); ++next_) {
      if (text_[next_] != '\n') continue;
      ++line_;
      line_start_ = next_ + 1;
    }
    YAML::Mark mark;
    mark.pos = static_cast<int>(next_);
    mark.line = line_;
    mark.column = static_cast<int>(next_ - line_start_);
    if (const char first = text_[next_++]; first == '"') {
      while (text_[next_] != '"') next_ += text_[next_] == '\\' ? 2 : 1;
      ++next_;
    } else if (!is_bracket(first)) {
      while (next_ < text_.size() && !is_between_tokens(text_[next_]) && !is_bracket(text_[next_])) ++next_;
    }
    return mark;
  }

  bool plain() {
    const YAML::Mark mark = take_token();
    const auto start = static_cast<std::size_t>(mark.pos);
    handler_.OnScalar(mark, plain_tag_, YAML::NullAnchor, std::string(text_.substr(start, next_ - start)));
    return true;
  }

  std::string_view text_;
  YAML::EventHandler& handler_;
  std::string plain_tag_ = "?";
  std::string quoted_tag_ = "!";
  std::size_t next_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 0;
};

}  // namespace

bool parse_json(std::string_view text, YAML::EventHandler& handler) {
  JsonEvents events(text, handler);
  return nlohmann::json::sax_parse(text, &events);
}

}  // namespace octaray
