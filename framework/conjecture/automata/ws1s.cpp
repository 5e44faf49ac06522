#include "conjecture/automata/ws1s.hpp"

#include <fmt/ranges.h>

#include "conjecture/smt/script.hpp"

namespace grundy::conjecture::automata {
namespace {

constexpr std::size_t max_formula_bytes = std::size_t{2} << 20;

/// That the tracks of `name`, at `place`, spell one of the values from `first` that are `wanted`.
Formula spells(const std::string& name, std::size_t width, const std::string& place, const std::vector<bool>& wanted,
               std::size_t first, std::size_t bits) {
  if (bits == 0) return Formula::constant(wanted[first]);
  const Formula clear = spells(name, width, place, wanted, first, bits - 1);
  Formula set = spells(name, width, place, wanted, first + (std::size_t{1} << (bits - 1)), bits - 1);
  if (clear.text() == set.text()) return set;
  const std::string track = track_name(name, bits - 1, width);
  return (Formula(fmt::format("{} notin {}", place, track)) & clear) |
         (Formula(fmt::format("{} in {}", place, track)) & set);
}

/// That they spell a value from `least` to `most`.
Formula spells_between(const std::string& name, std::size_t width, const std::string& place, std::size_t least,
                       std::size_t most) {
  std::vector<bool> wanted(std::size_t{1} << width);
  std::fill_n(wanted.begin() + static_cast<std::ptrdiff_t>(least), most - least + 1, true);
  return spells(name, width, place, wanted, 0, width);
}

/// The letters that every state treats alike, by what each state does on them.
std::map<std::vector<std::size_t>, std::vector<bool>> letter_classes(const Dfa& dfa) {
  std::map<std::vector<std::size_t>, std::vector<bool>> classes;
  for (std::size_t letter = 0; letter < dfa.letters(); ++letter) {
    std::vector<std::size_t> targets(dfa.states());
    for (std::size_t state = 0; state < targets.size(); ++state) targets[state] = dfa.next(state, letter);
    classes.try_emplace(std::move(targets), dfa.letters()).first->second[letter] = true;
  }
  return classes;
}

}  // namespace

std::string Formula::operand(char connective) const {
  return connective_ == 0 || connective_ == connective ? text_ : "(" + text_ + ")";
}

Formula Formula::join(Formula a, char connective, const Formula& b) {
  const bool neutral = connective == '&';
  if (a.is(neutral) || b.is(!neutral)) return b;
  if (b.is(neutral) || a.is(!neutral)) return a;
  if (a.connective_ != connective) a.text_ = a.operand(connective);
  a.text_ += fmt::format(" {} {}", connective, b.operand(connective));
  a.connective_ = connective;
  if (a.text_.size() > max_formula_bytes) throw Unsupported{"a formula with so many cases"};
  return a;
}

Formula Formula::operator!() const { return is(true) || is(false) ? constant(is(false)) : Formula("~(" + text_ + ")"); }

std::string track_name(const std::string& number, std::size_t track, std::size_t width) {
  return width == 1 ? number : fmt::format("{}_{}", number, track);
}

Tracks tracks_named(const std::string& number, std::size_t width) {
  std::vector<std::string> tracks(width);
  for (std::size_t track = 0; track < width; ++track) tracks[track] = track_name(number, track, width);
  return fmt::format("{}", fmt::join(tracks, ", "));
}

Tracks tracks_of(std::int64_t number, const Numeration& numeration) {
  const std::vector<int> digits = digits_of(number, numeration.weights());
  std::vector<std::string> tracks;
  for (std::size_t track = 0; track < numeration.width(); ++track) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < digits.size(); ++place) {
      if ((digits[place] >> track & 1) != 0) places.push_back(place);
    }
    tracks.push_back(fmt::format("{{{}}}", fmt::join(places, ",")));
  }
  return fmt::format("{}", fmt::join(tracks, ", "));
}

Formula call(const std::string& predicate, const std::vector<Tracks>& arguments) {
  return Formula(fmt::format("{}({})", predicate, fmt::join(arguments, ", ")));
}

Formula exists(const Tracks& sets, const Formula& body) {
  return body.is(true) || body.is(false) ? body : Formula(fmt::format("(ex2 {}: {})", sets, body.text()));
}

std::string define(const std::string& predicate, const std::vector<Tracks>& parameters, const Formula& body) {
  return fmt::format("pred {}(var2 {}) =\n  {};\n", predicate, fmt::join(parameters, ", "), body.text());
}

/// There is a run S that starts in state 0, follows the transitions, and accepts somewhere past the last digit. The
/// word is first copied to W, so that MONA builds the automaton once for all calls.
std::string define(const std::string& predicate, const Dfa& dfa) {
  const std::size_t bits = std::max<std::size_t>(std::bit_width(dfa.states() - 1), 1);
  const Tracks word = tracks_named("W", dfa.tracks());
  const auto in_state = [&](const std::string& place, std::size_t state) {
    return spells_between("S", bits, place, state, state);
  };
  std::string text;
  std::vector<std::map<std::size_t, Formula>> arrows(dfa.states());
  std::size_t count = 0;
  for (const auto& [targets, letters] : letter_classes(dfa)) {
    const std::string name = fmt::format("{}_letter{}", predicate, count++);
    text += fmt::format("pred {}(var1 p, var2 {}) = {};\n", name, word,
                        spells("W", dfa.tracks(), "p", letters, 0, dfa.tracks()).text());
    for (std::size_t state = 0; state < targets.size(); ++state) {
      if (!dfa.is_dead(targets[state]))
        arrows[state].try_emplace(targets[state], Formula::constant(false)).first->second |= call(name, {"p", word});
    }
  }
  std::string steps = "false";
  for (std::size_t state = 0; state < dfa.states(); ++state) {
    Formula step = Formula::constant(false);
    for (const auto& [target, letters] : arrows[state]) step |= letters & in_state("q", target);
    if (!step.is(false)) steps += fmt::format("\n    | {}", (in_state("p", state) & step).text());
  }
  std::vector<bool> accepting = dfa.accepting;
  accepting.resize(std::size_t{1} << bits);
  Formula copied = Formula::constant(true);
  for (std::size_t track = 0; track < dfa.tracks(); ++track)
    copied &=
        Formula(fmt::format("{} = {}", track_name("W", track, dfa.tracks()), track_name("X", track, dfa.tracks())));
  return text + fmt::format(
                    "pred {}(var2 {}) = ex2 {}: {} &\n  (ex1 n: (all1 p: p >= n => {}) & (ex2 {}: {} & ({}) &\n"
                    "  (all1 p: p < n => ex1 q: q = p + 1 & ({}))));\n",
                    predicate, tracks_named("X", dfa.tracks()), word, copied.text(),
                    spells_between("W", dfa.tracks(), "p", 0, 0).text(), tracks_named("S", bits),
                    in_state("0", 0).text(), spells("S", bits, "n", accepting, 0, bits).text(), steps);
}

std::string define_numbers(const Numeration& numeration) {
  const std::size_t width = numeration.width();
  const Tracks x = tracks_named("X", width);
  const Tracks y = tracks_named("Y", width);
  const Tracks z = tracks_named("Z", width);
  const auto top = static_cast<std::size_t>(numeration.top_digit());
  Formula greedy = spells_between("X", width, "p", 0, top);
  if (numeration.b != 0) {
    greedy &= (!spells_between("X", width, "p + 1", top, top)) |
              spells_between("X", width, "p", 0, static_cast<std::size_t>(numeration.b - 1));
  }
  Formula same = Formula::constant(true);
  Formula lower = Formula::constant(false);
  for (std::size_t track = 0; track < width; ++track) {
    const std::string of_x = track_name("X", track, width);
    const std::string of_y = track_name("Y", track, width);
    lower = Formula(fmt::format("(p notin {} & p in {})", of_x, of_y)) |
            (Formula(fmt::format("(p in {} <=> p in {})", of_x, of_y)) & lower);
    same &= Formula(fmt::format("(q in {} <=> q in {})", of_x, of_y));
  }
  const std::vector<std::int64_t> weights = numeration.weights();
  return fmt::format(
             "# Numbers are greedy words with the weights {}, ... ({}), least significant digit first.\n"
             "# Set i of a number holds the places where its digit has bit i.\n",
             fmt::join(std::span(weights).first(5), ", "), numeration.name()) +
         define("number", {x}, Formula(fmt::format("all1 p: {}", greedy.text()))) +
         define("equal", {x, y}, Formula(fmt::format("all1 q: {}", same.text()))) +
         define("less", {x, y},
                Formula(fmt::format("ex1 p: ({}) & (all1 q: q > p => {})", lower.text(), same.text()))) +
         define("adder", numeration.adder()) +
         define("add", {x, y, z},
                call("number", {x}) & call("number", {y}) & call("number", {z}) & call("adder", {x, y, z}));
}

}  // namespace grundy::conjecture::automata
