#include "conjecture/prove/trials.hpp"

#include <fmt/format.h>

#include <cmath>

namespace grundy::conjecture {
namespace {

constexpr std::size_t max_examples = 4000;

Expr range_of(Int first, Int last) { return lang::make(Op::range, {lang::number(first), lang::number(last)}); }

}  // namespace

Unknowns::Unknowns(const GameType& type, const Arguments& bound) {
  const auto obstruct = [&](const std::string& why) {
    if (obstacle.empty()) {
      obstacle = fmt::format(
          "a proof is about a fixed number of whole numbers, and {}; write the game with one field for each heap, or "
          "test the claim with 'verify'",
          why);
    }
  };
  const auto add = [&](const loading::Field& field) {
    if (field.type->kind != GRUNDY_INTEGER)
      obstruct(fmt::format("'{}' in {} is not one", field.name, type.full_name()));
    names.push_back(field.name);
  };
  for (const loading::Field& field : loading::parameter_fields(type.table)) {
    if (field.type->kind != GRUNDY_VARIANT && !field.optional && !bound.binds(field.name)) add(field);
  }
  symbolic = names.size();
  for (const loading::Field& field : loading::state_fields(type.table)) {
    if (bound.binds(field.name))
      throw Error(fmt::format("'prove' covers every {0}; restrict it with an assumption, or test a range with 'verify'",
                              field.name));
    add(field);
  }
  if (names.size() == symbolic) obstruct(fmt::format("a position of {} is a board", type.full_name()));
}

NamedValues Unknowns::at(const Point& point) const {
  NamedValues values;
  for (std::size_t i = 0; i < names.size(); ++i) values.emplace_back(names[i], point[i]);
  return values;
}

Probe::Probe(const GameType& type, const std::vector<Binding>& bindings, const Conjecture& conjecture,
             const Context& context)
    : sweep(type, Arguments({}, bindings), context, Sweep::Over::valid_positions),
      answers(sweep),
      assume(answers.adopt(conjecture.assumption)),
      claim(answers.adopt(conjecture.claim)) {}

Trials::Trials(const GameType& type, const Conjecture& conjecture, const Context& context)
    : type_(without_symmetry(type, context)),
      conjecture_(&conjecture),
      context_(&context),
      unknowns_(type, Arguments({}, conjecture.fixed)) {}

std::vector<Binding> Trials::between(const Point& first, const Point& last) const {
  std::vector<Binding> all = conjecture_->fixed;
  for (std::size_t i = 0; i < unknowns_.names.size(); ++i) {
    all.push_back(
        Binding::of(unknowns_.names[i], {first[i] == last[i] ? lang::number(first[i]) : range_of(first[i], last[i])}));
  }
  return all;
}

std::vector<Binding> Trials::box(double positions) const {
  const double side = std::pow(
      positions, 1 / (static_cast<double>(unknowns_.names.size()) - 0.5 * static_cast<double>(unknowns_.symbolic)));
  std::vector<Binding> all = conjecture_->fixed;
  for (std::size_t i = 0; i < unknowns_.names.size(); ++i) {
    const Int last = std::lround(i < unknowns_.symbolic ? std::sqrt(side) + 1 : side);
    std::vector<Expr> values{range_of(0, last)};
    if (conjecture_->below_zero) values.insert(values.end(), {lang::number(-1), lang::number(-2)});
    all.push_back(Binding::of(unknowns_.names[i], std::move(values)));
  }
  return all;
}

std::uint64_t Trials::test(const std::vector<Binding>& sweep) {
  Probe probe(type_, sweep, *conjecture_, *context_);
  while (!refuted() && probe.sweep.next()) {
    Point point;
    for (const std::string& name : unknowns_.names)
      point.push_back(probe.sweep.evaluator().number(*probe.sweep.scope().find(name)));
    probe.answers.forget();
    try {
      if (probe.assume && probe.answers.evaluate(*probe.assume) == 0) continue;
      if (examples_.size() < max_examples) examples_.push_back(point);
      if (probe.answers.evaluate(*probe.claim) == 0 && !probe.answers.undecided())
        counterexample_ = unknowns_.at(point);
    } catch (const lang::Fault& fault) {
      if (fault_.empty()) fault_ = fault.what();
    }
  }
  return probe.sweep.left_out();
}

void Trials::test_briefly(const std::vector<Binding>& sweep) {
  constexpr Steps parts_of_effort = 10;
  if (!refuted()) within(conjecture_->effort / parts_of_effort, *context_->budget, [&] { test(sweep); });
}

}  // namespace grundy::conjecture
