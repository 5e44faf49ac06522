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
      if (binding.sweeps() && sweep.is_parameter(binding.name)) extent.parameters.push_back(binding.name);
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
      const Question question = question_of(node);
      const bool scores = sweep_->type().symbolic->scores();
      if (scores ? question == Question::g || question > Question::margin : question > Question::lose)
        throw Unsupported("a formula asks for more than a value");
      for (Expr& field : copy.args) field = translated(field);
      survey.asks_others = survey.asks_others || !copy.args.empty();
      copy.value = 0;
      copy.name = scores ? "margin" : "g";
      Expr value = lang::make(std::move(copy));
      if (question == Question::g || question == Question::margin) return value;
      const Op lost = scores && question == Question::lose ? Op::less : Op::equal;
      return lang::make(question == Question::win ? Op::greater : lost, {value, lang::number(0)});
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

  /// Returns whether every key gets a group, as each value of a swept field does.
  bool group_by(const Expr& formula) {
    constexpr Int most_keys = 1 << 20;
    constexpr Int guessed_keys = 1 << 16;  // where the range says nothing; the program halts at any other
    if (formula->depth != 0) throw Unsupported("the keys are lists");
    survey.by = translated(formula);
    const bool is_name = formula->op == Op::variable && survey.by->op != Op::number;
    const lang::Range keys = box_.of(survey.by);
    const bool are_few = keys.high - keys.low < most_keys && keys.within(INT64_MIN, INT64_MAX);
    if (is_name && !(are_few && survey.by->op == Op::variable && has_fixed_ends_.contains(survey.by->slot())))
      throw Unsupported("the keys depend on one another");
    survey.first_key = static_cast<Int>(are_few ? keys.low : std::clamp<Int128>(keys.low, -guessed_keys / 2, 0));
    survey.keys = are_few ? static_cast<Int>(keys.high - keys.low) + 1 : guessed_keys;
    return is_name;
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
    if (ends[0]->op == Op::number && ends[1]->op == Op::number) has_fixed_ends_.insert(field->slot());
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
  std::set<std::size_t> has_fixed_ends_;  // the slots of such fields
  std::size_t bound_ = 0;                 // fields
};

}  // namespace

std::optional<Tally> tally_whole(Sweep& sweep, const Totals::Request& request, std::uint64_t step,
                                 const Grouping& grouping) try {
  // It tries again as the job grows, since a larger one may be worth compiling.
  rules::PlannedEngine* const engine = sweep.game()->planned_engine();
  if (engine == nullptr) return std::nullopt;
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
    return std::ranges::any_of(std::array{request.where, request.sum, request.claim, request.by},
                               [&](const Expr& formula) { return formula && test(*formula); });
  };
  // The groups cannot take back what earlier steps have added.
  const bool may_total = request.by ? step == 0 : !request.one_by_one && !request.on_batch;
  if (!may_total || (request.claim && step == 0 && !sweep.context().native) || !any_formula(asks_anything))
    return std::nullopt;
  survey.sum = translator.translated(request.sum);
  survey.claim = translator.translated(request.claim);
  const bool has_all_keys = request.by && translator.group_by(request.by);
  const auto sums = engine->total(survey, any_formula([](const Node& formula) { return asks(formula, Question::g); }));
  if (!sums) return std::nullopt;
  for (Int key = 0; key < survey.keys; ++key) {
    const Int* const group = &sums->groups[2 * static_cast<std::size_t>(key)];
    if (group[0] != 0 || has_all_keys)
      grouping(survey.first_key + key, {.selected = static_cast<std::uint64_t>(group[0]), .sum = group[1]});
  }
  return Tally{.selected = static_cast<std::uint64_t>(sums->selected),
               .left_out = static_cast<std::uint64_t>(sums->left_out),
               .sum = sums->sum};
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace grundy::sweep
