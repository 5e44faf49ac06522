// Rules files of definitions that call each other, comprehensions inside comprehensions, and names that hide others.
#pragma once

#include "tests/unit/rules/random_rules.hpp"

namespace grundy::tests {

class NestedRulesMaker {
 public:
  explicit NestedRulesMaker(unsigned seed) : dice_(seed) {}

  RandomRules game() {
    const int kind = dice_.between(0, 4);
    const Names fields = kind < 3 ? Names{{"n"}, {}} : kind == 3 ? Names{{"n", "k"}, {}} : Names{{"n"}, {"s"}};
    std::string text = kind < 3 ? "state n >= 0\n" : kind == 3 ? "state n >= 0, k >= 0\n" : "state n >= 0, s: set\n";
    // Moves that do not depend on the heap make a subtraction game.
    const Names seen = kind == 0 ? Names{} : fields;
    for (; definitions_ < 2; ++definitions_) {
      text += fmt::format("def D{}(L, p) = {}\n", definitions_, twice_over(seen.with("p")));
      text += fmt::format("def f{}(q) = {}\n", definitions_, number(seen.with("q"), 2));
    }
    if (kind != 0 && dice_.one_in(4)) text += fmt::format("where n < 3 or {} % 5 != 1\n", number(fields, 2));
    for (int left = dice_.between(1, 2); left > 0; --left) {
      const Names moved = seen.with("x");
      text += "move x in " + call(seen, 2) + " if x > 0" + (dice_.one_in(3) ? " and " + truth(moved, 2) : "");
      if (kind == 3) {
        text += fmt::format(" -> (n - x, {} % 4)\n", number(moved, 2));
      } else if (kind == 4) {
        text += fmt::format(" -> (n - x, [q % 5 for q in {}][:2])\n", list(moved, 1));
      } else if (kind == 2 && dice_.one_in(2)) {
        text +=
            fmt::format(" and x <= n -> parts(n % (x + 1) / 2 + q % 2 - 1 for q in {}[:2] if n > 4)\n", call(moved, 0));
      } else {
        text += " -> n - x\n";
      }
    }
    if (kind < 3) return {text, {"n=0..40"}};
    return kind == 3 ? RandomRules{text, {"k=0..3", "n=0..14"}} : RandomRules{text, {"s=subsets(0..2)", "n=0..9"}};
  }

 private:
  struct Names {
    std::vector<std::string> numbers;
    std::vector<std::string> lists;

    Names with(const std::string& name) const {
      Names more = *this;
      more.numbers.insert(more.numbers.end(), 2, name);
      return more;
    }
  };

  std::string any_of(const std::vector<std::string>& names) {
    return names[static_cast<std::size_t>(dice_.between(0, static_cast<int>(names.size()) - 1))];
  }
  /// A field, a parameter of a definition or a move's variable has each of these names too.
  std::string binder() { return any_of({"n", "k", "p", "q", "x"}); }
  std::string digit() { return std::to_string(dice_.between(1, 6)); }

  /// Each #n is a number, #t a truth and #l a list, filled in from the left.
  std::string filled(std::string_view shape, const Names& names, int depth) {
    std::string text;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const char kind = shape[i] == '#' ? shape[++i] : '\0';
      text += kind == 'n'   ? number(names, depth)
              : kind == 't' ? truth(names, depth)
              : kind == 'l' ? list(names, depth)
              : kind == 'd' ? digit()
                            : std::string(1, shape[i]);
    }
    return text;
  }

  /// The body of a definition that uses its list inside a loop over that same list.
  std::string twice_over(Names names) {
    names.lists.emplace_back("L");
    const std::string v = binder();
    const std::string w = binder();
    const auto shape = dice_.pick<const char*>(
        {"[{0} for {0} in L if {0} + #d in L]", "[{0} for {0} in L if any({1} > #n for {1} in L)]",
         "[#n for {0} in L if {0} - 1 not in L]", "[{0} + {1} for {0} in L if {0} < 7 for {1} in L if {1} < 5]",
         "[{0} for {0} in L if #t]", "[{0} + len([{1} for {1} in L if {1} < #n]) % 3 for {0} in L]"});
    const std::string text = filled(fmt::format(fmt::runtime(shape), v, w), names.with(v), dice_.between(0, 1));
    return definitions_ > 0 && dice_.one_in(2) ? fmt::format("D0({}, p)", text) : text;
  }

  std::string call(const Names& names, int depth) {
    const std::string name = fmt::format("D{}", dice_.between(0, definitions_ - 1));
    return name + filled(dice_.one_in(3) ? "(#l, #d)" : "(" + comprehension(names, depth) + ", #n)", names, 0);
  }

  std::string comprehension(const Names& names, int depth) {
    const std::string v = binder();
    const std::string w = v == "q" ? "p" : "q";
    const int form = dice_.between(0, 5);
    // The planner unrolls a short list of constants, and opens the comprehension of a longer one.
    std::string text = form == 0 ? fmt::format(" for ({}, {}) in {}", v, w, filled("[(#n, #d), (#d, #n)]", names, 0))
                       : form == 1 && depth == 2 ? fmt::format(" for {} in 1..70", v)
                                                 : fmt::format(" for {} in {}", v, list(names, std::max(depth - 1, 0)));
    Names inner = form == 0 ? names.with(w).with(v) : names.with(v);
    if (form == 2) {
      text += " for " + w + filled(" in 0..#n % 2", inner, 0);
      inner = inner.with(w);
    }
    if (dice_.one_in(2)) text += " if " + truth(inner, 0);
    return "[" + (dice_.one_in(2) ? v : number(inner, std::min(depth, 1))) + text + "]";
  }

  std::string list(const Names& names, int depth) {
    if (!names.lists.empty() && dice_.one_in(3)) return any_of(names.lists);
    if (depth == 0) return filled(dice_.pick({"(1..#n % 7)", "(1..#d)", "[#n, #d]", "(1..min(#n, 9))"}), names, 0);
    return definitions_ > 0 && dice_.one_in(4) ? call(names, depth - 1) : comprehension(names, depth - 1);
  }

  std::string truth(const Names& names, int depth) {
    if (depth == 0) return filled(dice_.pick({"#n % 2 == 1", "#n != #d", "#n % 3 != 0", "#n <= #n + 3"}), names, 0);
    return filled(dice_.pick({"#n in #l", "#n not in #l", "#n < #n + 2", "(#t or #t)"}), names, depth - 1);
  }

  std::string number(const Names& names, int depth) {
    if (depth == 0) return names.numbers.empty() || dice_.one_in(5) ? digit() : any_of(names.numbers);
    if (definitions_ > 0 && dice_.one_in(5)) return filled("f0(#n)", names, depth - 1);
    return filled(dice_.pick({"(#n + #n)", "min(#n, #n)", "(sum(#l) % 7)", "len(#l)", "(#t ? #n : #d)"}), names,
                  depth - 1);
  }

  Dice dice_;
  int definitions_ = 0;  // of each kind so far
};

}  // namespace grundy::tests
