// Tells the engine of a rules file which positions a sweep will visit, and has it total them all in native code.
#include "rules/planned_engine.hpp"
#include "sweep/totals/totals.hpp"

namespace grundy::sweep {
namespace {

using lang::Unsupported;

constexpr std::uint64_t steps_before_claims = 2048;  // most false claims fail by then, before any table is filled
constexpr Int largest_built_in = 16;                 // a larger number in a binding is an input of the program
constexpr std::size_t first_input_slot = 2 * rules::plan::first_spare_slot;
constexpr std::size_t first_bound_slot = 3 * rules::plan::first_spare_slot;

/// Rewrites a sweep's formulas in the variables of the rules. Throws `Unsupported` for what native code cannot do.
class Translator {
 public:
  Translator(Sweep& sweep, lang::Constants& constants) : sweep_(&sweep), constants_(&constants), box_(constants) {
    const std::vector<Expr>& fields = sweep.type().symbolic->fields;
    for (const Binding& binding : sweep.bindings()) {
      if (!binding.variable || binding.variable->depth != 0) continue;
      const std::size_t slot = binding.variable->slot();
      const auto field = std::ranges::find(fields, binding.name, &Node::name);
      const bool varies = &binding >= sweep.position_bindings().data();
      if (varies && (binding.stored || binding.items.size() != 1 ||
                     (binding.sweeps() && (field == fields.end() || binding.items[0]->op != Op::range))))
        throw Unsupported("a binding is no range of a field");
      const Expr item = varies ? translated(binding.items[0]) : lang::number(sweep.evaluator()[slot]);
      meanings_[slot] = field == fields.end() ? item : *field;
      if (field != fields.end()) add_range(*field, item->op == Op::range ? item->args : std::vector{item, item});
    }
    for (const Expr& field : fields) extent.box.push_back(box_.of(field));
    if (bound_ != fields.size()) throw Unsupported("a field is not bound to numbers");
  }

  Expr translated(const Expr& formula) {
    if (!formula) return nullptr;
    return lang::rewrite(formula, [&](const Node& node) -> Expr {
      if (node.op == Op::variable && meanings_.contains(node.slot())) return meanings_[node.slot()];
      if (node.op == Op::variable) throw Unsupported("a formula uses a list");
      if (node.op != Op::ask && node.op != Op::comprehension) return nullptr;
      Node copy = node;
      if (node.op == Op::comprehension) return comprehension(std::move(copy));
      if (question_of(node) > Question::lose) throw Unsupported("a formula asks for more than a value");
      for (Expr& field : copy.args) field = translated(field);
      survey.asks_others = survey.asks_others || !copy.args.empty();
      copy.value = 0;
      Expr value = lang::make(std::move(copy));
      if (question_of(node) == Question::g) return value;
      return lang::make(question_of(node) == Question::win ? Op::not_equal : Op::equal, {value, lang::number(0)});
    });
  }

  /// Whether the condition confines the positions to a small corner of the box, which is then all that is solved.
  bool narrows(const Expr& where) {
    lang::Ranges selected = box_;
    selected.assume(where);
    bool narrower = false;
    for (std::size_t i = 0; const Expr& field : sweep_->type().symbolic->fields) {
      lang::Range& range = extent.box[i++];
      if (2 * (selected.of(field).high - range.low) >= range.high - range.low) continue;
      range.high = selected.of(field).high;
      narrower = true;
    }
    return narrower;
  }

  rules::PlannedEngine::Extent extent{.positions = 1};
  rules::native::Survey survey{.swept = lang::number(1)};

 private:
  Expr comprehension(Node list) {
    for (Expr& clause : std::span(list.args).subspan(1)) {
      if (clause->op != Op::each) {
        clause = translated(clause);
        continue;
      }
      if (clause->args.size() > 1) throw Unsupported("a formula takes a list apart");
      Node each = *clause;
      each.args[0] = translated(each.args[0]);
      each.value += static_cast<Int>(first_bound_slot);
      meanings_[clause->slot()] = lang::variable_of(each);
      clause = lang::make(std::move(each));
    }
    list.args[0] = translated(list.args[0]);
    return lang::make(std::move(list));
  }

  void add_range(const Expr& field, std::vector<Expr> ends) {
    for (Expr& end : ends) {
      end = constants_->fold(end);
      if (!box_.of(end).safe) throw Unsupported("the end of a range may fault");
    }
    const auto spread = box_.of((lang::Linear(ends[1]) - lang::Linear(ends[0])).formula()).high;
    extent.positions *= static_cast<double>(std::max<Int128>(spread, 0) + 1);
    box_.set(field->slot(), {box_.of(ends[0]).low, box_.of(ends[1]).high});
    for (Expr& end : ends) {
      if (end->op != Op::number || end->value <= largest_built_in) continue;
      const Expr input = lang::variable("input", first_input_slot + survey.inputs.size());
      survey.inputs.emplace_back(input, std::exchange(end, input)->value);
    }
    survey.swept = lang::both(survey.swept, lang::make(Op::in, {field, lang::make(Op::range, ends)}));
    ++bound_;
  }

  Sweep* sweep_;
  lang::Constants* constants_;
  lang::Ranges box_;
  std::map<std::size_t, Expr> meanings_;  // by slot of the sweep
  std::size_t bound_ = 0;                 // fields
};

}  // namespace

std::optional<Tally> tally_whole(Sweep& sweep, const Totals::Request& request, std::uint64_t step, bool may_total) try {
  // It tries again as the job grows, since a larger one may be worth compiling.
  rules::PlannedEngine* const engine =
      step == 0 || std::has_single_bit(step) ? sweep.game()->planned_engine() : nullptr;
  if (engine == nullptr || sweep.type().symbolic->scores()) return std::nullopt;
  if (step != 0 && step < steps_before_claims && (request.claim || !engine->compiles())) return std::nullopt;
  lang::Constants constants(*sweep.context().budget);
  Translator translator(sweep, constants);
  engine->expect_sweep(translator.extent);
  rules::native::Survey& survey = translator.survey;
  survey.where = translator.translated(request.where);
  if (survey.where && translator.narrows(survey.where)) {
    engine->expect_sweep(translator.extent);
    return std::nullopt;
  }
  const auto any_formula = [&](auto test) {
    return std::ranges::any_of(std::array{request.where, request.sum, request.claim},
                               [&](const Expr& formula) { return formula && test(*formula); });
  };
  if (!may_total || (request.claim && step == 0 && !sweep.context().native) || !any_formula(asks_anything))
    return std::nullopt;
  survey.sum = translator.translated(request.sum);
  survey.claim = translator.translated(request.claim);
  const auto sums = engine->total(survey, any_formula([](const Node& formula) { return asks(formula, Question::g); }));
  if (!sums) return std::nullopt;
  return Tally{.selected = static_cast<std::uint64_t>(sums->selected),
               .left_out = static_cast<std::uint64_t>(sums->left_out),
               .sum = sums->sum};
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace grundy::sweep
