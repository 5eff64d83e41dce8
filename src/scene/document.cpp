#include "scene/document.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>
#include <utility>

#include "octaray/error.h"
#include "scene/json_events.h"
#include "text/plain_text.h"

namespace octaray {
namespace {

using Kind = YamlNode::Kind;

std::string too_deep() { return fmt::format("nested more than {} levels deep", limits::scene_nesting); }

/// yaml-cpp reads a whole bracketed line before it reports any of it, so a flood of brackets must be
/// caught ahead of it.
void refuse_deep_brackets(std::string_view text, const std::string& source) {
  Location at{source, 1, 0};
  int depth = 0;
  bool in_comment = false;
  for (const char letter : text) {
    ++at.column;
    if (letter == '\n') {
      ++at.line;
      at.column = 0;
    }
    in_comment = letter != '\n' && (in_comment || (letter == '#' && depth == 0));
    if (!in_comment && (letter == '[' || letter == '{')) ++depth;
    if (!in_comment && (letter == ']' || letter == '}') && depth > 0) --depth;
    if (depth > limits::scene_nesting) throw SceneError(at, too_deep());
  }
}

/// JSON writes a character beyond the first 65,536 as two escapes, which yaml-cpp refuses.
std::string with_surrogates_joined(const std::string& text) {
  const auto half_at = [&](std::size_t at, unsigned first) {
    unsigned code = 0;
    if (at + 6 <= text.size() && text.compare(at, 2, "\\u") == 0)
      std::from_chars(&text[at + 2], &text[at + 6], code, 16);
    return code - first;
  };
  std::string joined;
  std::size_t copied = 0;
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const unsigned high = half_at(at, 0xd800);
    const unsigned low = half_at(at + 6, 0xdc00);
    if (high >= 0x400 || low >= 0x400) continue;
    joined.append(text, copied, at - copied).append(fmt::format("\\U{:08x}", 0x10000 + (high << 10 | low)));
    copied = at + 12;
  }
  return joined.append(text, copied);
}

/// Of text that could not be parsed.
const char* likely_cause(std::string_view text) {
  if (text.contains("\n\t")) return " (indent with spaces, not tabs)";
  constexpr std::size_t digits = 6;
  for (std::size_t at = text.find(": #"); at != std::string_view::npos; at = text.find(": #", at + 1)) {
    if (text.find_first_not_of("0123456789abcdefABCDEF", at + 3) == at + 3 + digits)
      return " (a colour such as \"#ff8000\" needs quotes, or it starts a comment)";
  }
  return "";
}

void refuse_repeated_keys(const YamlNode& map) {
  std::vector<const YamlNode*> keys;
  keys.reserve(map.entries.size());
  for (const auto& entry : map.entries) keys.push_back(entry.key.get());
  std::ranges::stable_sort(keys, [](auto* a, auto* b) { return a->text < b->text; });
  const auto twin = std::ranges::adjacent_find(keys, [](auto* a, auto* b) { return a->text == b->text; });
  if (twin != keys.end()) {
    twin[1]->fail(fmt::format("repeated key '{}', first given on line {}", twin[0]->text, twin[0]->line));
  }
}

/// YAML's `<<: *defaults`: the map's own keys win, then the earlier sources.
void merge_defaults(YamlNode& map) {
  const YamlNode::Entry* marker = map.find("<<");
  if (marker == nullptr) return;
  const YamlNode::Entry merge = *marker;
  map.entries.erase(map.entries.begin() + (marker - map.entries.data()));
  std::map<std::string_view, bool> present;
  for (const auto& entry : map.entries) present[entry.key->text] = true;
  for (const auto& source : merge.value->kind == Kind::list ? merge.value->entries : std::vector{merge}) {
    if (source.value->kind != Kind::map) merge.key->fail("'<<' needs a map, or a list of maps");
    for (const auto& entry : source.value->entries) {
      if (!std::exchange(present[entry.key->text], true)) map.entries.push_back(entry);
    }
  }
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(YamlSource source) : source_(std::make_shared<const YamlSource>(std::move(source))) {
    root_ = make(Kind::nothing, {});
  }

  [[nodiscard]] YamlNode::Pointer root() const { return root_; }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > 2) make(Kind::nothing, mark)->fail("unexpected text after the scene");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add_finished({make(Kind::nothing, mark), 1, 0}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    auto node = make(tag == "!" ? Kind::quoted : Kind::plain, mark);
    node->text = value;
    add_finished({std::move(node), 1 + value.size() / 64, 0}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    const auto here = make(Kind::nothing, mark);
    if (target == anchors_.end()) here->fail("alias cycle: this alias is inside the value that it names");
    add(target->second, *here);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    refuse_repeated_keys(*open_.back().subtree.node);
    merge_defaults(*open_.back().subtree.node);
    close();
  }

 private:
  /// The measures are those with aliases expanded.
  struct Subtree {
    std::shared_ptr<YamlNode> node;
    std::size_t values;
    std::size_t height;
  };
  struct Unfinished {
    Subtree subtree;
    YAML::anchor_t anchor;
  };

  [[nodiscard]] std::shared_ptr<YamlNode> make(Kind kind, const YAML::Mark& mark) const {
    return std::make_shared<YamlNode>(
        YamlNode{kind, mark.line + 1, mark.column + 1, source_, {}, {}, static_cast<std::size_t>(mark.pos)});
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({{make(kind, mark), 1, 1}, anchor});
    if (open_.size() > limits::scene_nesting) open_.back().subtree.node->fail(too_deep());
  }

  void close() {
    const Unfinished finished = std::move(open_.back());
    open_.pop_back();
    values_ -= finished.subtree.values - 1;
    add_finished(finished.subtree, finished.anchor);
  }

  void add_finished(const Subtree& subtree, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = subtree;
    add(subtree, *subtree.node);
  }

  void add(const Subtree& subtree, const YamlNode& written) {
    values_ += subtree.values;
    if (values_ > limits::scene_values) {
      written.fail(fmt::format("more than {} values once aliases are expanded", limits::scene_values));
    }
    if (open_.size() + subtree.height > limits::scene_nesting) written.fail(too_deep());
    if (open_.empty()) {
      if (subtree.node->kind == Kind::nothing) return;
      if (root_->kind != Kind::nothing) written.fail("a second YAML document: a file holds one scene");
      root_ = subtree.node;
      return;
    }
    Subtree& parent = open_.back().subtree;
    parent.values += subtree.values;
    parent.height = std::max(parent.height, subtree.height + 1);
    auto& entries = parent.node->entries;
    if (parent.node->kind == Kind::list) {
      entries.push_back({nullptr, subtree.node});
    } else if (entries.empty() || entries.back().value) {
      if (!subtree.node->is_scalar()) written.fail("expected a key");
      entries.push_back({subtree.node, nullptr});
    } else {
      entries.back().value = subtree.node;
      if (subtree.node->kind == Kind::nothing) {
        // yaml-cpp places a missing value at whatever follows it, often on another line.
        subtree.node->line = entries.back().key->line;
        subtree.node->column = entries.back().key->column;
      }
    }
  }

  std::shared_ptr<const YamlSource> source_;
  YamlNode::Pointer root_;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Subtree> anchors_;
  std::size_t values_ = 0;
  int documents_ = 0;
};

}  // namespace

const YamlNode::Entry* YamlNode::find(std::string_view step) const {
  if (kind == Kind::list) {
    std::size_t index = 0;
    const auto parsed = std::from_chars(step.data(), step.data() + step.size(), index);
    const bool whole = parsed.ec == std::errc() && parsed.ptr == step.data() + step.size();
    return whole && index < entries.size() ? &entries[index] : nullptr;
  }
  const auto found = std::ranges::find_if(entries, [&](auto& entry) { return entry.key->text == step; });
  return found == entries.end() ? nullptr : &*found;
}

std::string_view YamlNode::spelling() const {
  constexpr std::size_t widest_indent = 64;
  const std::size_t lines = 1 + static_cast<std::size_t>(std::ranges::count(text, '\n'));
  return std::string_view(source->text)
      .substr(std::min(offset, source->text.size()), 2 * text.size() + widest_indent * lines);
}

void YamlNode::fail(const std::string& cause) const { throw SceneError(location(), cause); }

YamlNode::Pointer parse_yaml(const std::string& text, const std::string& source) {
  if (text.size() > limits::scene_bytes) {
    throw SceneError({source, 1, 1},
                     fmt::format("a scene file may be at most {} MiB", limits::scene_bytes >> 20));
  }
  // yaml-cpp also reads UTF-16, whose bytes must stay as they are.
  const bool is_wide = text.contains('\0');
  const std::string plain = is_wide ? text : as_plain_text(text);
  if (TreeBuilder json({source, plain}); !is_wide && parse_json(plain, json)) return json.root();
  refuse_deep_brackets(text, source);
  std::istringstream stream(is_wide ? plain : with_surrogates_joined(plain));
  TreeBuilder builder({source, stream.str()});
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw SceneError({source, error.mark.line + 1, error.mark.column + 1},
                     "invalid YAML: " + error.msg + likely_cause(plain));
  }
  return builder.root();
}

YamlNode::Pointer with_value(const YamlNode& node, std::string_view path, const YamlNode::Pointer& value) {
  const std::string_view step = path.substr(0, path.find('.'));
  auto copy = std::make_shared<YamlNode>(node);
  if (copy->kind == Kind::nothing) copy->kind = Kind::map;
  const YamlNode::Entry* entry = copy->find(step);
  for (const auto& item : copy->entries) {
    const auto* name = copy->kind == Kind::list ? item.value->find("name") : nullptr;
    if (entry == nullptr && name != nullptr && name->value->text == step) entry = &item;
  }
  if (entry == nullptr) {
    if (copy->kind != Kind::map) value->fail(fmt::format("the scene has no '{}' there", step));
    const auto made = [&](Kind kind, std::string_view text) {
      return std::make_shared<YamlNode>(
          YamlNode{kind, value->line, value->column, value->source, std::string(text)});
    };
    entry = &copy->entries.emplace_back(YamlNode::Entry{made(Kind::plain, step), made(Kind::nothing, "")});
  }
  copy->entries[static_cast<std::size_t>(entry - copy->entries.data())].value =
      step == path ? value : with_value(*entry->value, path.substr(step.size() + 1), value);
  return copy;
}

YamlNode::Pointer with_override(const YamlNode::Pointer& root, const Override& change) {
  // On a command line, a leading # is a colour and never a comment.
  const std::string text = change.value.starts_with('#') ? "'" + change.value + "'" : change.value;
  return with_value(*root, change.path, parse_yaml(text, "--set " + change.path));
}

}  // namespace octaray
