// The program that fills a table with Grundy values, or with margins. Each line gathers the values of its options in
// its own way:
//
// - one with a stride to an earlier row, for a piece of the row at once, in a loop that the compiler vectorises;
// - one with a running set, by adding and dropping only the options that differ from those of the last position;
// - any other by visiting its options, into one word while all values are below 64, and as stamps after that.
#include <fmt/ranges.h>

#include "rules/native/grid.hpp"

namespace grundy::rules::native {
namespace {

using plan::TableLine;

class ValueWriter {
 public:
  using Text = std::string;

  ValueWriter(const plan::Layout& layout, Cell cell, bool misere, std::vector<bool> short_lines)
      : layout_(&layout),
        grid_(layout, cell),
        wide_(cell == Cell::two_bytes || cell == Cell::four_bytes),
        scores_(cell == Cell::margin),
        misere_(misere),
        short_lines_(std::move(short_lines)) {
    constexpr Int small_score = 1 << 22;  // see `most_margins`
    for (const TableLine& planned : layout.lines) {
      const plan::Line& line = planned.line;
      options_ += planned.stride ? planned.stride->options : line.loops.empty() && line.parts.size() == 1 ? 1 : 64;
      lang::Ranges ranges = layout.ranges;
      line.narrow(ranges, line.loops.size());
      may_overflow_ = may_overflow_ || (line.score && !ranges.of(line.score).within(-small_score, small_score));
    }
    bytes_ = cell == Cell::below_64 && options_ < 8;
    halves_ = cell == Cell::below_64 && !bytes_ && options_ <= 32;
  }

  Program write() {
    const plan::Line nest = grid_.nest(lang::both(layout_->filled, layout_->sorted), layout_->ranges);
    const Text loops = grid_.rows(nest, [&](const Code& outer, const Code& inner) {
      Text passes;
      std::vector<const TableLine*> rest;
      for (const TableLine& line : layout_->lines) {
        if (line.stride && suits_pass(line)) {
          passes += pass(outer, line.line, *line.stride);
        } else {
          rest.push_back(&line);
        }
      }
      // The nearest option goes last, since its value has only just been found.
      std::ranges::stable_sort(rest, std::greater(), [](const TableLine* line) { return line->offset; });
      for (const TableLine* line : rest) recent_ = std::max(recent_, distance_of(*line));
      const Text cell = inner.framed([&] {
        return inner.provided(nest.conditions_at(grid_.size()),
                              [&](const Code& code) { return position(code, rest, !passes.empty()); });
      });
      if (passes.empty()) return along_row(cell);
      return fmt::format(R"(for (Int start = low, stop = high; start <= stop; start += {0}) {{
const Int low = start, high = min(stop, start + {0} - 1);
Seen ahead[{0}];
for (Int u = low; u <= high; ++u) ahead[u - low] = {1};
{2}{3}}}
)",
                         piece, nothing(), passes, along_row(cell));
    });
    const char* const seen = scores_ ? "Int" : bytes_ ? "Byte" : halves_ ? "unsigned" : "Word";
    return grid_.finish(fmt::format("using Seen = {};\nSeen full = 0;\n{}{}if (full != 0) halt(job, Halt::values);\n",
                                    seen, head_, loops));
  }

 private:
  static constexpr Int piece = 1024;  // cells of a row, whose sets stay in the first cache

  Text block(const Text& type, const Text& name, const Text& count) {
    return fmt::format(
        "{0}* __restrict const {1} = static_cast<{0}*>(job->block(job, {2}, multiply(job, {3}, sizeof({0})), "
        "false));\n",
        type, name, blocks_++, count);
  }

  Text nothing() const { return scores_ ? "least" : "0"; }

  /// A statement that takes an option into `seen`, which is a set of values or the best margin.
  Text take(const Code& code, const Expr& score, const Text& seen, const Text& value) const {
    if (!scores_)
      return fmt::format("{} |= {}({});\n", seen, bytes_ && seen != "seen" ? "byte_of" : "as<Seen>(1) << ", value);
    return fmt::format(fmt::runtime(may_overflow_ ? "{0} = max({0}, gain(job, {1}, {2}));\n"
                                                  : "{0} = max({0}, {1} - as<Int>({2}));\n"),
                       seen, score ? code.number(score) : "0", value);
  }

  Text offset(const Code& code, const plan::Stride& stride) const {
    Grid::Texts place;
    for (const lang::Linear& by : stride.back) place.push_back(code.number(by.formula()));
    return grid_.index(place);
  }

  const Expr& last_axis() const { return layout_->axes.back().variable; }

  /// How far back in the row the line's one option lies, if its set is kept in a variable, and otherwise 0.
  Int distance_of(const TableLine& line) const {
    const bool is_near = !wide_ && !scores_ && line.offset && plan::leading_axis(*line.offset) + 1 == grid_.size() &&
                         line.offset->back() <= plan::max_unrolled;
    return is_near ? line.offset->back() : 0;
  }

  /// The sets of the last few cells are `recent1` and so on, so that a cell need not wait for a store and a shift.
  Text along_row(const Text& cell) const {
    Text first;
    Text next;
    for (Int back = recent_; back > 0; --back) {
      first += fmt::format("Word recent{0} = low < {0} || low > high ? 0 : as<Word>(1) << (t[row + low - {0}] & 63);\n",
                           back);
      next += fmt::format("recent{} = recent{};\n", back, back - 1);
    }
    return first + grid_.along_row("Word recent0 = 0;\n" + cell + next);
  }

  bool suits_pass(const TableLine& line) const {
    const std::size_t last = last_axis()->slot();
    return !wide_ && line.stride && line.stride->leaves_row &&
           std::ranges::all_of(line.line.limits, [&](const lang::Linear& limit) { return limit.is_linear_in(last); }) &&
           std::ranges::none_of(line.line.guards, [&](const Expr& guard) { return lang::mentions(*guard, last); });
  }

  /// The score of a pass, with no checks where it indexes a constant list. Those come to `checks`, for both ends.
  Expr unchecked(const Expr& score, Code& code, Text& checks) const {
    if (lang::is_unary(score->op) || lang::is_binary(score->op))
      return lang::with_operands(score, [&](const Expr& operand) { return unchecked(operand, code, checks); });
    if (score->op != Op::index || !code.ranges().constants().numbers(score->args[0]) ||
        !code.ranges().of(score->args[1]).safe || !lang::Linear(score->args[1]).is_linear_in(last_axis()->slot()))
      return score;
    const Text list = code.fresh("list");
    checks += fmt::format("const List {} = {};\n", list, code.as(Item::Form::list, score->args[0]));
    for (const char* const end : {"from", "to"})
      checks += fmt::format("{{ const Int u = {}; at(job, {}, {}); }}\n", end, list, code.number(score->args[1]));
    Expr element = lang::variable("element", 4 * plan::first_spare_slot + checks.size());
    code.name(*element, {fmt::format("{}[{} + 1]", list, code.number(score->args[1]))});
    code.ranges().set(element->slot(), code.ranges().of(score));
    return element;
  }

  Text pass(const Code& outer, const plan::Line& whole, const plan::Stride& stride) const {
    plan::Line line = whole;
    line.loops.push_back({last_axis()});
    const std::pair<Expr, Expr> ends = line.ends_of(whole.loops.size());
    line.loops.pop_back();
    std::erase_if(line.limits, [&](const lang::Linear& limit) { return limit.mentions(last_axis()->slot()); });
    return outer.moves(line, [&](const Code& met) {
      Code code = met;
      code.name(*last_axis(), {"u"});
      Text checks;
      const Expr score = line.score ? unchecked(line.score, code, checks) : nullptr;
      return fmt::format(
          "const Int from = max(low, {}), to = min(high, {});\nif (from <= to) {{\n{}"
          "const Cell* __restrict const source = t + (row - {});\nfor (Int u = from; u <= to; ++u) {}}}\n",
          met.number(ends.first), met.number(ends.second), checks, offset(met, stride),
          code.framed([&] { return take(code, score, "ahead[u - low]", "source[u]"); }));
    });
  }

  /// Statements that set `value` to that of the move in hand, and then those of `use`.
  Text with_value(const Code& code, const TableLine& line, const Text& use) const {
    const Text parts = code.parts(line.line, [&](const Code& inner, const std::vector<Expr>& position) {
      return fmt::format("value ^= t[{}];\n", grid_.find(inner, position, line.proved ? "" : "cell"));
    });
    return "{\nWord value = 0;\n" + parts + use + "}\n";
  }

  /// The variable is empty where the option would lie before the row, so that needs no test.
  Text from_recent(const Code& code, plan::Line line, Int back) const {
    const lang::Linear in_row = lang::Linear(last_axis()) - lang::Linear(back);
    const auto is_safe = [&](const Expr& condition) { return code.ranges().of(condition).safe; };
    if (std::ranges::all_of(line.conditions_at(0), is_safe)) {
      std::erase_if(line.limits, [&](const lang::Linear& limit) {
        return (limit - in_row).is_constant() && (limit - in_row).constant() == 0;
      });
    }
    return code.framed(
        [&] { return fmt::format("seen |= recent{} & -as<Word>({});\n", back, code.all_of(line.conditions_at(0))); });
  }

  Text scan(const Code& code, const TableLine& line) {
    if (const Int back = distance_of(line); back != 0) return from_recent(code, line.line, back);
    if (!wide_ && !scores_ && line.offset && line.stride &&
        !line.line.guards.empty()) {  // such a guard is hard to predict, so it is no branch
      Text inside = "true";
      for (std::size_t i = 0; i < grid_.size(); ++i) {
        const Int by = (*line.offset)[i];
        if (by != 0)
          inside +=
              fmt::format(" && {} - {} {}", grid_.here()[i], literal(by), by > 0 ? ">= 0" : fmt::format("< e{}", i));
      }
      return fmt::format("if ({}) seen |= as<Word>({}) << (t[cell - {}] & 63);\n", inside,
                         code.all_of(line.line.conditions_at(0)), offset(code, *line.stride));
    }
    marks_ = wide_;
    return code.moves(line.line, [&](const Code& inner) {
      return with_value(
          inner, line,
          wide_ ? "marks[value] = cell + 1;\nmoves = true;\n" : take(inner, line.line.score, "seen", "value"));
    });
  }

  /// Where a chain's set is kept, and how many such places there are. Chains that are not in use together share.
  std::pair<Text, Text> home(const plan::Direction& step, const Text& steps) const {
    const std::size_t lead = plan::leading_axis(step);
    Text place = fmt::format("({} - {} * {})", grid_.here()[lead], step[lead], steps);
    Text count = literal(step[lead]);
    for (std::size_t i = lead + 1; i < step.size(); ++i) {
      const Text extent = step[i] == 0 ? fmt::format("e{}", i) : fmt::format("(mask_for(e{}) + 1)", i);
      const Text along =
          step[i] == 0 ? grid_.here()[i]
                       : fmt::format("(({} - {} * {}) & ({} - 1))", grid_.here()[i], literal(step[i]), steps, extent);
      place = fmt::format("({} * {} + {})", place, extent, along);
      count += " * " + extent;
    }
    return {place, count};
  }

  /// The options are numbered by y, which stays with an option from one position of the chain to the next.
  Text run(const Code& code, const TableLine& planned, const plan::Running& running) {
    const plan::Line& line = planned.line;
    const Text name = chains_.emplace_back(code.fresh("chain"));
    const std::size_t lead = plan::leading_axis(running.direction);
    const Text steps = fmt::format("as<Int>(as<Word>({}) / {})", grid_.here()[lead], running.direction[lead]);
    const auto [place, count] = home(running.direction, steps);
    head_ += fmt::format("const Int {}_words = Chain::words(capacity, {});\n", name, running.slides);
    head_ += block("Word", name + "_all", fmt::format("multiply(job, {}, {}_words)", count, name));
    const char* const sign = running.backward ? "-" : "";
    const auto option = [&](const Code& met, const Text& y, const Text& use) {
      Code inner = met;
      const Expr& x = line.loops[0].variable;
      const auto [low, high] = line.ends_of(0);
      inner.ranges().set(x->slot(), running.slides ? lang::Range{}
                                                   : lang::Range{met.ranges().of(low).low, met.ranges().of(high).high});
      const Text declared = inner.declare(*x, {fmt::format("{}{} + shift", sign, y)});
      return declared + inner.framed([&] {
        return inner.provided(line.conditions_at(1), [&](const Code& legal) {
          return legal.loops(line, 1, [&](const Code& move) { return with_value(move, planned, use); });
        });
      });
    };
    const Text update = code.provided(line.conditions_at(0), [&, &at = place](const Code& met) {
      auto [from, to] = line.ends_of(0);
      if (running.backward) std::swap(from, to);
      Text text =
          fmt::format(R"(const Int shift = {0} * {1}, id = {2} + 1;
const Int from = {3}subtract(job, {4}, shift), to = {3}subtract(job, {5}, shift);
if (from <= to) {{
Chain& chain = *reinterpret_cast<Chain*>({6}_all + {7} * {6}_words);
if (chain.id != id || {8} || chain.next - 1 > to) chain.restart(id, from, capacity, {9});
)",
                      literal(running.shift), steps, grid_.chain(running.direction, grid_.here()).first, sign,
                      met.number(from), met.number(to), name, at,
                      running.slides ? "from < chain.low || from > chain.next" : "from != chain.low", running.slides);
      if (running.slides) {
        text += fmt::format("for (Int y = chain.low; y < from; ++y) {{\npoll_at(job, y);\n{}}}\nchain.low = from;\n",
                            option(met, "y", "chain.count_out(value, capacity);\n"));
      }
      // Mostly one option joins, and the position has paid for that.
      const Text add = option(met, "y", running.slides ? "chain.count_in(value, capacity);\n" : "chain.add(value);\n");
      return text + fmt::format(
                        "if (chain.next == to) {{\nconst Int y = to;\n{0}}} else {{\n"
                        "require_short(job, chain.next, to);\n{1}}}\nchain.next = to + 1;\n{2} = &chain;\n}}\n",
                        add, paid_loop("y", "chain.next", "to", add), name);
    });
    return fmt::format("Chain* {} = none;\n{}", name, update);
  }

  Text position(const Code& code, const std::vector<const TableLine*>& lines, bool has_passes) {
    Text text = wide_ ? "bool moves = false;\n"
                      : fmt::format("{} seen = {};\n", recent_ != 0 ? "Word" : "Seen",
                                    has_passes ? "ahead[" + grid_.here().back() + " - low]" : nothing());
    for (const TableLine* line : lines) {
      const bool runs = wide_ && !short_lines_[static_cast<std::size_t>(line - layout_->lines.data())];
      text += runs && line->running ? run(code, *line, *line->running) : scan(code, *line);
    }
    if (scores_) return text + "t[cell] = seen == least ? 0 : seen;\n";
    if (!wide_ && (bytes_ || halves_) && lines.empty()) {  // a vector loop
      return text + fmt::format("{}t[cell] = {}mex_of(seen);\n", options_ == 32 ? "full |= ~seen == 0;\n" : "",
                                misere_ ? "seen == 0 ? 1 : " : "");
    }
    if (!wide_) {
      return text +
             fmt::format("recent0 = {}~as<Word>(seen) & (as<Word>(seen) + 1);\n{}t[cell] = __builtin_ctzll(recent0);\n",
                         misere_ ? "seen == 0 ? 2 : " : "",
                         options_ < 32 ? ""
                         : halves_     ? "if (recent0 >> 32 != 0) halt(job, Halt::values);\n"
                                       : "if (recent0 == 0) halt(job, Halt::values);\n");
    }
    head_ +=
        marks_ || chains_.empty() ? block("Word", "marks", "capacity + 1") : "const Word* const marks = nullptr;\n";
    head_ += block("Word", "nothing", "Chain::words(capacity, false)");
    head_ += "Chain* const none = reinterpret_cast<Chain*>(nothing);\n";
    Text sets;
    for (const Text& chain : chains_) sets += ", " + chain;
    text += fmt::format("Int mex = mex_of(marks, cell + 1{});\n", sets);
    if (misere_) {
      for (const Text& chain : chains_) text += fmt::format("moves = moves || (mex == 0 && !{}->is_empty());\n", chain);
      text += "if (mex == 0 && !moves) mex = 1;\n";
    }
    return text + "if (mex >= capacity) halt(job, Halt::values);\nt[cell] = mex;\n";
  }

  const plan::Layout* layout_;
  Grid grid_;
  bool wide_;
  bool scores_;
  bool misere_;
  std::vector<bool> short_lines_;
  Int options_ = 0;      // of a position, at most; 64 or more if that is not known
  bool bytes_ = false;   // their values fit a set of 8 bits
  bool halves_ = false;  // or of 32
  bool may_overflow_ = false;
  Int recent_ = 0;  // cells whose sets are kept in variables
  bool marks_ = false;
  int blocks_ = 0;
  Text head_;
  std::vector<Text> chains_;
};

}  // namespace

Program value_program(const plan::Layout& layout, Cell cell, bool misere, const std::vector<bool>& short_lines) {
  return ValueWriter(layout, cell, misere, short_lines).write();
}

}  // namespace grundy::rules::native
