// The program that fills a table with Grundy values. Each line gathers the values of its options in its own way:
//
// - one at a fixed offset in an earlier row, for a whole row at once, in a loop that the compiler vectorises;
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

  ValueWriter(const plan::Layout& layout, Cell cell, bool misere)
      : layout_(&layout), grid_(layout, cell), wide_(cell != Cell::below_64), misere_(misere) {
    const auto is_single = [](const TableLine& line) { return line.line.loops.empty() && line.line.parts.size() == 1; };
    bytes_ = !wide_ && layout.lines.size() < 8 && std::ranges::all_of(layout.lines, is_single);
    single_ = layout.lines.size() < 64 && std::ranges::all_of(layout.lines, is_single);
  }

  Program write() {
    const plan::Line nest = grid_.nest(lang::both(layout_->filled, layout_->sorted), layout_->ranges);
    const Text loops = grid_.rows(nest, [&](const Code& outer, const Code& inner) {
      Text passes;
      std::vector<const TableLine*> rest;
      for (const TableLine& line : layout_->lines) {
        if (suits_pass(line)) {
          passes += pass(outer, line);
        } else {
          rest.push_back(&line);
        }
      }
      // The nearest option goes last, since its value has only just been found.
      std::ranges::stable_sort(rest, std::greater(), [](const TableLine* line) { return line->offset; });
      const Text cell = inner.framed([&] {
        return inner.provided(nest.conditions_at(grid_.size()),
                              [&](const Code& code) { return position(code, rest, !passes.empty()); });
      });
      if (passes.empty()) return grid_.along_row(cell);
      head_ += block("Seen", "ahead", fmt::format("e{}", grid_.size() - 1));
      return "for (Int u = low; u <= high; ++u) ahead[u] = 0;\n" + passes + grid_.along_row(cell);
    });
    return grid_.finish(fmt::format("using Seen = {};\n", bytes_ ? "Byte" : "Word") + head_ + loops);
  }

 private:
  Text block(const Text& type, const Text& name, const Text& count) {
    return fmt::format(
        "{0}* __restrict const {1} = static_cast<{0}*>(job->block(job, {2}, multiply(job, {3}, sizeof({0})), "
        "false));\n",
        type, name, blocks_++, count);
  }

  Text as_set(const Text& value) const { return bytes_ ? "byte_of(" + value + ")" : "as<Word>(1) << " + value; }

  Text offset(const plan::Direction& step) const {
    Grid::Texts place;
    for (const Int by : step) place.push_back(literal(by));
    return grid_.index(place);
  }

  bool suits_pass(const TableLine& line) const {
    const std::size_t last = layout_->axes.back().variable->slot();
    return !wide_ && line.offset && plan::leading_axis(*line.offset) + 1 < grid_.size() &&
           std::ranges::all_of(line.line.limits, [&](const lang::Linear& limit) { return limit.is_linear_in(last); }) &&
           std::ranges::none_of(line.line.guards, [&](const Expr& guard) { return lang::mentions(*guard, last); });
  }

  Text pass(const Code& outer, const TableLine& planned) const {
    plan::Line line = planned.line;
    line.loops = {{layout_->axes.back().variable}};
    const auto [low, high] = line.ends_of(0);
    return outer.provided(line.conditions_at(0), [&, &from = low, &to = high](const Code& code) {
      return fmt::format(
          "const Cell* __restrict const source = t + (row - {});\n"
          "for (Int u = max(low, {}), end = min(high, {}); u <= end; ++u) ahead[u] |= {};\n",
          offset(planned.offset.value_or(plan::Direction())), code.number(from), code.number(to), as_set("source[u]"));
    });
  }

  /// Statements that set `value` to that of the move in hand, and then those of `use`.
  Text with_value(const Code& code, const TableLine& line, const Text& use) const {
    const Text parts = code.parts(line.line, [&](const Code& inner, const std::vector<Expr>& position) {
      return fmt::format("value ^= t[{}];\n", grid_.find(inner, position, line.proved ? "" : "cell"));
    });
    return "{\nWord value = 0;\n" + parts + use + "}\n";
  }

  Text scan(const Code& code, const TableLine& line) {
    if (!wide_ && line.offset && !line.line.guards.empty()) {  // such a guard is hard to predict, so it is no branch
      Text inside = "true";
      for (std::size_t i = 0; i < grid_.size(); ++i) {
        const Int by = (*line.offset)[i];
        if (by != 0)
          inside +=
              fmt::format(" && {} - {} {}", grid_.here()[i], literal(by), by > 0 ? ">= 0" : fmt::format("< e{}", i));
      }
      return fmt::format("if ({}) seen |= as<Word>({}) << (t[cell - {}] & 63);\n", inside,
                         code.all_of(line.line.conditions_at(0)), offset(*line.offset));
    }
    marks_ = wide_;
    const Text mark = wide_ ? "marks[value] = cell + 1;\nmoves = true;\n" : "seen |= " + as_set("value") + ";\n";
    return code.moves(line.line, [&](const Code& inner) { return with_value(inner, line, mark); });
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
                      : fmt::format("Seen seen = {};\n", has_passes ? "ahead[" + grid_.here().back() + "]" : "0");
    for (const TableLine* line : lines)
      text += wide_ && line->running ? run(code, *line, *line->running) : scan(code, *line);
    if (!wide_) {
      return text + fmt::format("{}t[cell] = {}{};\n", single_ ? "" : "if (~seen == 0) halt(job, Halt::values);\n",
                                misere_ ? "seen == 0 ? 1 : " : "", bytes_ ? "mex_of(seen)" : "__builtin_ctzll(~seen)");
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
  bool misere_;
  bool bytes_ = false;   // a position has under 8 options
  bool single_ = false;  // or under 64
  bool marks_ = false;
  int blocks_ = 0;
  Text head_;
  std::vector<Text> chains_;
};

}  // namespace

Program value_program(const plan::Layout& layout, Cell cell, bool misere) {
  return ValueWriter(layout, cell, misere).write();
}

}  // namespace grundy::rules::native
