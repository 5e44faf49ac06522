#include "conjecture/audit/definition.hpp"

#include <fmt/format.h>

#include <numeric>

namespace grundy::conjecture::audit {
namespace {

/// Runs the move lines with the evaluator alone. A long range is halved until intervals rule a stretch out.
class ByRules final : public Definition {
 public:
  ByRules(std::shared_ptr<const lang::RuleSet> rules, Constants fixed, Budget& budget)
      : rules_(std::move(rules)), evaluator_(budget), encloser_(evaluator_) {
    constants = std::move(fixed);
    for (const lang::RuleSet::Parameter& parameter : rules_->parameters) {
      const auto found = constants.find(parameter.variable->name);
      found != constants.end() ? evaluator_.set(parameter.variable->slot(), found->second) : add(*parameter.variable);
    }
    parameters = names.size();
    for (const Expr& field : rules_->fields) add(*field);
    conditions = {rules_->bounds, rules_->where};
    for (const lang::MoveLine& line : rules_->moves) {
      std::vector<Expr> formulas{line.legal};
      for (const std::vector<Expr>& part : line.parts) formulas.insert(formulas.end(), part.begin(), part.end());
      conditions.insert(conditions.end(), formulas.begin(), formulas.end());
      for (const Expr& each : line.variables) conditions.push_back(each->args[0]);
      std::erase_if(formulas, [](const Expr& formula) { return !has_loops(*formula); });
      looping_.push_back(std::move(formulas));
    }
  }

  bool has(const Position& position) override {
    constexpr double most_work = 1e4;
    enter(position);
    return evaluator_.attempt(*rules_->bounds).value_or(0) != 0 && encloser_.work(*rules_->where) < most_work &&
           evaluator_.attempt(*rules_->where).value_or(0) != 0;
  }

  bool each_option(const Position& position, Allowance& allowance, const Visit& visit, const Filter& filter) override {
    enter(position);
    bool complete = true;
    bool stopped = false;
    const Visit noting = [&](Parts parts) { return !(stopped = !visit(parts)); };
    for (std::size_t i = 0; i < rules_->moves.size() && !stopped; ++i) {
      // A line with endless moves must leave the later ones something.
      Allowance share(i + 1 == rules_->moves.size() ? allowance.left() : allowance.left() * 2 / 3, allowance);
      try {
        complete = choose({&position, i, &share, &noting, &filter}, 0) && complete;
      } catch (const lang::Overflow&) {
        complete = false;
      }
    }
    return complete;
  }

  std::string show(const Position& position) override {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i)
      text += fmt::format("{}{}={}", i == 0 ? "" : " ", names[i], position[i]);
    return text;
  }

 private:
  struct Walk {
    const Position* from;
    std::size_t line;
    Allowance* allowance;
    const Visit* visit;
    const Filter* filter;
  };

  void add(const Node& variable) {
    names.push_back(variable.name);
    slots_.push_back(variable.slot());
  }

  void enter(const Position& position) {
    for (std::size_t i = 0; i < slots_.size(); ++i) evaluator_[slots_[i]] = position[i];
  }

  /// Gives values to the line's variables from this one on.
  bool choose(const Walk& walk, std::size_t variable) {
    const std::vector<Expr>& variables = rules_->moves[walk.line].variables;
    if (variable == variables.size()) return play(walk);
    const Node& list = variables[variable]->arg(0);
    if (list.op == Op::range && !has_loops(list.arg(0)) && !has_loops(list.arg(1))) {
      const Int first = evaluator_.number(list.arg(0));
      return bisect(walk, variable, {first, evaluator_.number(list.arg(1))});
    }
    const lang::Arena::Frame frame(evaluator_.arena());
    const auto next = [&] { return step(walk, variable); };
    return walk.allowance->spend(encloser_.work(list) / 4) &&
           evaluator_.each_binding(std::span(variables).subspan(variable, 1), std::ref(next));
  }

  /// Goes on from a variable that has just been given a value. The last one's steps are counted by `play`.
  bool step(const Walk& walk, std::size_t variable) {
    const bool is_last = variable + 1 == rules_->moves[walk.line].variables.size();
    return (is_last || walk.allowance->spend()) && choose(walk, variable + 1);
  }

  bool bisect(const Walk& walk, std::size_t variable, Enclosure values) {
    const Int few = *walk.filter ? 2 : 64;  // are quicker to try than to enclose
    if (Int128{values.high} - values.low < few) {
      for (Int128 value = values.low; value <= values.high; ++value) {
        evaluator_[rules_->moves[walk.line].variables[variable]->slot()] = static_cast<Int>(value);
        if (!step(walk, variable)) return false;
      }
      return true;
    }
    constexpr double enclosing = 3;
    if (!walk.allowance->spend(enclosing)) return false;
    if (!may_matter(walk, variable, values)) return true;
    const Int middle = std::midpoint(values.low, values.high);
    return bisect(walk, variable, {values.low, middle}) && bisect(walk, variable, {middle + 1, values.high});
  }

  bool may_matter(const Walk& walk, std::size_t variable, Enclosure values) {
    const lang::MoveLine& line = rules_->moves[walk.line];
    encloser_.open(line.variables[variable]->slot(), values);
    for (const Expr& later : std::span(line.variables).subspan(variable + 1)) {
      for (const Expr& bound : lang::bound_by(later))
        encloser_.open(bound->slot(), encloser_.elements_of(later->arg(0)));
    }
    const bool may_be_legal = !encloser_.of(*line.legal).is_zero();
    const bool filters = may_be_legal && *walk.filter && !line.generated;
    enclosed_.resize(filters ? line.parts.size() : 0);
    for (std::size_t part = 0; part < enclosed_.size(); ++part) {
      enclosed_[part].resize(names.size());
      for (std::size_t i = 0; i < names.size(); ++i) {
        enclosed_[part][i] =
            i < parameters ? Enclosure::only((*walk.from)[i]) : encloser_.of(*line.parts[part][i - parameters]);
      }
    }
    encloser_.close_all();
    return filters ? (*walk.filter)(enclosed_) : may_be_legal;
  }

  bool play(const Walk& walk) {
    const lang::MoveLine& line = rules_->moves[walk.line];
    double work = 1;
    for (const Expr& formula : looping_[walk.line]) work += encloser_.work(*formula) / 4;
    if (!walk.allowance->spend(work)) return false;
    if (!evaluator_.truth(*line.legal)) return true;
    const lang::Arena::Frame frame(evaluator_.arena());
    const auto count =
        line.generated ? static_cast<std::size_t>(evaluator_.view(*line.parts[0][0]).size()) : line.parts.size();
    if (parts_.size() < count) parts_.resize(count);
    for (Position& part : std::span(parts_).first(count)) part = *walk.from;
    for (std::size_t field = 0; field < rules_->fields.size(); ++field) {
      const lang::View column = line.generated ? evaluator_.view(*line.parts[0][field]) : lang::View();
      for (std::size_t part = 0; part < count; ++part) {
        parts_[part][parameters + field] =
            line.generated ? column[static_cast<Int>(part)] : evaluator_.number(*line.parts[part][field]);
      }
    }
    const bool going = (*walk.visit)(std::span(parts_).first(count));
    enter(*walk.from);  // since the visit may have called `has`
    return going;
  }

  std::shared_ptr<const lang::RuleSet> rules_;
  lang::Evaluator evaluator_;
  Encloser encloser_;
  std::vector<std::size_t> slots_;          // by name
  std::vector<std::vector<Expr>> looping_;  // by line, the formulas whose work must be estimated
  std::vector<Position> parts_;
  std::vector<std::vector<Enclosure>> enclosed_;
};

class ByTable final : public Definition {
 public:
  ByTable(const detail::Rules& rules, std::vector<std::pair<std::string, Enclosure>> numbers,
          std::function<std::string(const Position&)> show)
      : rules_(rules.fork()), show_(std::move(show)) {
    for (auto& [name, range] : numbers) {
      names.push_back(std::move(name));
      ranges_.push_back(range);
    }
  }

  bool has(const Position& position) override {
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      if (!ranges_[i].has(position[i])) return false;
    }
    return unless_refused([&] { return rules_.admits(position); });
  }

  bool each_option(const Position& position, Allowance& allowance, const Visit& visit,
                   const Filter& /*filter*/) override {
    const grundy_query pages = rules_.table().move_page;
    // Nothing can stop a call of `moves`, and most games try no more moves than their numbers are large.
    const auto is_large = [&](Int number) { return number / 4 > allowance.left(); };
    if (!allowance.spend() || (pages == nullptr && !names.empty() && std::ranges::any_of(position, is_large)))
      return false;
    const Int page = allowance.left() + 1;
    return unless_refused([&] {
      bool going = true;
      detail::each_move(
          pages != nullptr ? rules_.some_moves(pages, {0, page}, position) : rules_.moves(position),
          [&](const detail::MoveView& move) { going = going && allowance.spend() && visit(parts_of(move)); });
      return going;
    });
  }

  Outcome ending(const Position& position) override { return rules_.ending(position, Convention::normal); }
  std::string show(const Position& position) override { return show_(position); }

 private:
  template <class Question>
  bool unless_refused(Question question) {
    try {
      return question();
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::interrupted) throw;
      rules_.budget().poll();
      return false;
    }
  }

  Parts parts_of(const detail::MoveView& move) {
    const Int* next = move.result;
    const auto count = static_cast<std::size_t>(*next++);
    if (parts_.size() < count) parts_.resize(count);
    for (Position& part : std::span(parts_).first(count)) {
      const Words words = detail::take_words(next);
      part.assign(words.begin(), words.end());
    }
    return std::span(parts_).first(count);
  }

  detail::Rules rules_;
  std::function<std::string(const Position&)> show_;
  std::vector<Enclosure> ranges_;
  std::vector<Position> parts_;
};

}  // namespace

bool Allowance::spend(double steps) {
  budget_->poll();
  const bool is_there = left_ > 0 && steps <= static_cast<double>(left_);
  const Int spent = is_there ? static_cast<Int>(steps) : 1;
  for (Allowance* part = this; part != nullptr; part = part->whole_) part->left_ -= spent;
  return is_there;
}

std::unique_ptr<Definition> define(std::shared_ptr<const lang::RuleSet> rules, Constants constants, Budget& budget) {
  return std::make_unique<ByRules>(std::move(rules), std::move(constants), budget);
}

std::unique_ptr<Definition> define(const detail::Rules& rules, std::vector<std::pair<std::string, Enclosure>> numbers,
                                   std::function<std::string(const Position&)> show) {
  return std::make_unique<ByTable>(rules, std::move(numbers), std::move(show));
}

}  // namespace grundy::conjecture::audit
