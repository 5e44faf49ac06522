#include "rules/planner.hpp"

#include <fmt/ranges.h>

#include "lang/eval/packing.hpp"
#include "platform/compiler.hpp"

namespace grundy::rules {
namespace {

std::string describe_table(const plan::Layout& layout, bool misere) {
  const auto axes = layout.axes | transform([](const plan::Axis& axis) { return to_string(*axis.value.formula()); });
  std::map<std::string_view, std::uint64_t> kinds;
  std::string advice;
  for (const plan::TableLine& line : layout.lines) {
    const bool scans = line.scans() || (line.wants_running_set() && layout.shape->rules->scores());
    ++kinds[scans                      ? "by a scan"
            : line.wants_running_set() ? "by a running set"
            : line.line.loops.empty()  ? "by one look-up"
                                       : "by a few look-ups"];
    if (scans && !line.line.safe) {
      advice = fmt::format(
          " The loop over {} might overflow or divide by zero, so it runs as written, with checks; "
          "bounds in the 'state' line may rule that out.",
          line.line.loops[0].variable->name);
    } else if (line.scans() && advice.empty() && !line.line.loops[0].list) {
      advice = fmt::format(
          " The loop over {} is the slow part: it would cost about one step a position if neighbouring "
          "positions shared its results and its condition.",
          line.line.loops[0].variable->name);
    }
  }
  std::vector<std::string> counts;
  counts.reserve(kinds.size());
  for (const auto& [kind, count] : kinds)
    counts.push_back(fmt::format(
        "{} {}", counts.empty() ? platform::counted(count, "kind") + " of move" : std::to_string(count), kind));
  if (counts.empty()) return "No move is ever legal.";
  return fmt::format("Native code fills a dense table in order of {}, and handles {}{}.{}", fmt::join(axes, ", then "),
                     fmt::join(counts, " and "),
                     layout.suits_sieve() && !misere ? "; outcomes alone come from a sieve" : "", advice);
}

std::string describe_search(const lang::RuleSet& rules) {
  const auto is_list = [](const lang::Type& type) {
    return type.depth() > 1 || (type.depth() == 1 && type.levels[0] != lang::Order::set);
  };
  const char* advice = "";
  if (std::ranges::any_of(rules.types, is_list)) {
    advice =
        " These would be quicker: numbers, sets of numbers from 0 to 62, short lists that keep their length, or "
        "one set of up to 63 possible elements that only shrinks or only grows.";
  } else if (rules.fields.size() == 1 && rules.types[0].depth() == 1 && !rules.splits() && !rules.scores()) {
    advice =
        " Elements from 0 to 62 are quickest. Up to 63 others are as quick if the set only shrinks or only grows, and "
        "the rules ask only which elements it has.";
  } else if (rules.is_arithmetic()) {
    advice = rules.canonical.empty()
                 ? " A dense table would be quicker, but needs a field or a sum of fields that no move raises."
                 : " Without 'canonical' it might fill a dense table, which is quicker.";
  }
  return fmt::format("Native code searches depth first, and keeps the positions in a hash table{}.{}",
                     rules.splits() ? "; for a single position it proves the value by pruning, on every thread" : "",
                     advice);
}

}  // namespace

Planner::Planner(std::shared_ptr<const lang::RuleSet> rules, Words parameters, Budget& budget)
    : rules_(std::move(rules)), budget_(&budget), constants_(budget) {
  lang::Arena arena(budget);
  for (const Int* next = parameters.data(); const auto& [variable, fallback, type] : rules_->parameters) {
    constants_.set(*variable, type.depth() == 0 ? lang::Value{*next++}
                                                : lang::Value{0, lang::List::copy_of(unpack(type, next, arena))});
  }
}

template <class Plan, class Make>
const Plan* Planner::get(Lazy<Plan>& lazy, Make make) {
  try {
    if (!lazy.is_made) lazy.plan = make();
  } catch (const Error&) {  // such as a formula that has grown too large; the interpreter has no such trouble
    budget_->poll();
  }
  lazy.is_made = true;
  return lazy.plan ? &*lazy.plan : nullptr;
}

const plan::HeapShape* Planner::heaps() {
  return get(heaps_, [&] { return plan::HeapShape::of(*rules_, constants_); });
}

const plan::Shape* Planner::shape(std::size_t size) { return shape(Form{size}); }

const plan::Shape* Planner::shape(Form form) {
  form.diagonal = form.turned = false;
  if (form.unsorted && !unsorted_) unsorted_.emplace(*rules_).symmetric.clear();
  return get(shapes_[form], [&] {
    return plan::Shape(form.unsorted && unsorted_ ? *unsorted_ : *rules_, form.open && others_ ? *others_ : constants_,
                       {.largest = sizes.at(form.size), .inputs = form.open ? inputs_ : std::vector<plan::Input>()});
  });
}

const plan::Layout* Planner::layout(Form form) {
  form.unsorted = form.unsorted && !rules_->symmetric.empty();
  form.open = form.open && !inputs_.empty();
  const plan::Shape* const lines = form.size + 1 < sizes.size() ? shape(form) : nullptr;
  const plan::Layout* const found =
      lines == nullptr ? nullptr
                       : get(layouts_[form], [&] { return plan::Layout::of(*lines, form.diagonal, form.turned); });
  const auto is_slow = [](const plan::Layout* one) {
    return one == nullptr || std::ranges::any_of(one->lines, &plan::TableLine::scans);
  };
  if (!std::exchange(form.open, false) || !is_slow(found)) return found;
  return found != nullptr && is_slow(layout(form)) ? found : layout(form);
}

/// A parameter stays a constant where a list or the domain depends on it, since those are worked out in advance.
bool Planner::open(const std::vector<std::string>& parameters) {
  if (others_ || parameters.empty()) return !inputs_.empty();
  lang::Constants& others = others_.emplace(*budget_);
  for (const auto& parameter : rules_->parameters) {
    const std::size_t slot = parameter.variable->slot();
    const lang::Value value = constants_.evaluator().value(*parameter.variable);
    const auto is_its_list = [&](const Node& node) {
      return node.depth > 0 && node.op != Op::range && node.op != Op::list && mentions(node, slot);
    };
    bool is_fixed = value.list || value.number < 1 || value.number > sizes[0] || mentions(*rules_->bounds, slot) ||
                    mentions(*rules_->where, slot) || std::ranges::count(parameters, parameter.variable->name) == 0;
    lang::RuleSet(*rules_).each_formula(
        [&](const Expr& formula) { is_fixed = is_fixed || contains(*formula, is_its_list); });
    if (is_fixed) {
      others.set(*parameter.variable, value);
      continue;
    }
    const std::array ends{plan::max_unrolled, plan::Stride::most_options, sizes[0]};
    inputs_.push_back({parameter.variable, {1, *std::ranges::lower_bound(ends, value.number)}, value.number});
  }
  return !inputs_.empty();
}

bool Planner::admits_all(const std::vector<lang::Range>& box) {
  lang::Ranges ranges(constants_);
  for (const auto& parameter : rules_->parameters) {
    if (parameter.type.depth() > 0) continue;
    const Int value = constants_.evaluator()[parameter.variable->slot()];
    ranges.set(parameter.variable->slot(), {value, value});
  }
  for (std::size_t i = 0; i < box.size(); ++i) ranges.set(rules_->fields[i]->slot(), box[i]);
  const auto holds = [&](const Expr& condition) {
    const lang::Range truth = ranges.of(condition);
    return truth.safe && truth.is_true();
  };
  return holds(rules_->bounds) && holds(rules_->where);
}

std::string Planner::describe_heaps() {
  return fmt::format("The rules are those of a {} game, so the heap engine solves it{}.",
                     heaps()->splits() ? "take-and-break" : "subtraction",
                     heaps()->is_finite() ? ", and answers any heap once a period is proved" : " heap by heap");
}

std::string Planner::describe(bool misere) {
  if (shape(0) == nullptr) return "The rules are too long to compile, so they are interpreted.";
  if (!platform::has_compiler())
    return "The rules are interpreted, since no C++ compiler was found. Installing one makes large jobs many times "
           "faster.";
  return layout({}) != nullptr ? describe_table(*layout({}), misere) : describe_search(*rules_);
}

}  // namespace grundy::rules
