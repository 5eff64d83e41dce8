#include "viewer/action.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "octaray/error.h"

namespace octaray::viewer {
namespace {

struct VerbForm {
  std::string_view name;
  std::size_t numbers;
  double largest;  ///< Of their magnitudes.
};

/// In the order of `Action::Verb`.
constexpr std::array<VerbForm, 15> verb_forms{{{"orbit", 2, 1e3},
                                               {"turn", 2, 1e3},
                                               {"pan", 4, 1e3},
                                               {"zoom", 3, 1e3},
                                               {"fly", 3, 1e3},
                                               {"focus", 2, 1e3},
                                               {"aperture", 1, 1},
                                               {"home", 0, 0},
                                               {"inspect", 2, 1e3},
                                               {"seek", 1, 1e7},
                                               {"show", 0, 0},
                                               {"expose", 1, 60},
                                               {"denoise", 1, 1},
                                               {"uniform", 4, any_number.highest},
                                               {"mouse", 4, 1e3}}};

Action action_of(const nlohmann::json& item) {
  const auto* const form = std::ranges::find(verb_forms, item.at("verb").get<std::string>(), &VerbForm::name);
  if (form == verb_forms.end()) throw Error("unknown verb");
  Action action{static_cast<Action::Verb>(form - verb_forms.begin()),
                item.value("numbers", std::vector<double>()), item.value("name", "")};
  if (action.verb == Action::Verb::uniform) action.numbers.resize(form->numbers);
  if (action.numbers.size() != form->numbers ||
      !std::ranges::all_of(action.numbers, [&](double x) { return std::abs(x) <= form->largest; }))
    throw Error("wrong numbers for this verb");
  return action;
}

}  // namespace

std::vector<Action> parse_actions(const std::string& text) try {
  const auto list = nlohmann::json::parse(text);
  if (!list.is_array()) throw Error("expected a list of actions");
  std::vector<Action> actions(list.size());
  std::ranges::transform(list, actions.begin(), action_of);
  return actions;
} catch (const nlohmann::json::exception& error) {
  throw Error(error.what());
}

}  // namespace octaray::viewer
