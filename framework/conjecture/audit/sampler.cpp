#include "conjecture/audit/sampler.hpp"

#include <numeric>

namespace grundy::conjecture::audit {
namespace {

constexpr int farthest_bit = 60;  // so that sums of a few numbers do not overflow
constexpr Int farthest = Int{1} << farthest_bit;
constexpr Int parameter_pace = 4;  // the first positions go so much further in a field than in a parameter
constexpr int tries = 12;          // to meet a target, from fresh positions

Int magnitude(Int value) { return std::abs(std::max(value, -INT64_MAX)); }

/// Calls `visit` for each way to add `distance` to the numbers from `first` on.
bool each_at_distance(Position& position, std::size_t first, Int distance, std::size_t parameters,
                      const std::function<bool()>& visit) {
  const Int start = position[first];
  const Int pace = first < parameters ? parameter_pace : 1;
  const bool is_last = first + 1 == position.size();
  bool going = true;
  for (Int step = is_last ? distance : 0; going && step * pace <= distance; ++step) {
    if (__builtin_add_overflow(start, step, &position[first])) break;
    going = is_last ? visit() : each_at_distance(position, first + 1, distance - step * pace, parameters, visit);
  }
  position[first] = start;
  return going;
}

}  // namespace

Sampler::Sampler(Definition& game, const Expr& assumed, const std::vector<Expr>& formulas, const Budget& budget)
    : game_(&game) {
  for (const Expr& tree : formulas) read(tree, budget);
  for (const Expr& part : assumed ? lang::unchain(Op::logical_and, assumed) : std::vector<Expr>{}) {
    Formula& formula = read(part, budget);
    if (const auto numbers = formula.numbers_in(*part))
      (numbers->empty() || *numbers->rbegin() < game.parameters ? domain_ : assumed_)
          .push_back({&formula, part.get(), true});
  }
  for (std::size_t i = 0; i < game.conditions.size(); ++i) {
    Formula& formula = read(game.conditions[i], budget);
    if (i < Definition::conditions_of_domain) domain_.push_back({&formula, formula.tree().get(), true});
  }
  std::ranges::stable_sort(targets_, std::greater(), &Target::largest);
  std::ranges::sort(constants_, std::greater(), [](Int value) { return std::pair(magnitude(value), value); });
  constants_.erase(std::ranges::unique(constants_).begin(), constants_.end());
}

Formula& Sampler::read(const Expr& tree, const Budget& budget) {
  constexpr Int folding = 2000;
  Formula& formula = formulas_.emplace_back(tree, *game_, budget);
  std::vector<Demand> way;
  Allowance allowance(folding + tree->size, budget);
  find_targets(formula, *tree, way, allowance);
  return formula;
}

/// Returns the size of the part's largest constant.
Int Sampler::find_targets(Formula& formula, const Node& part, std::vector<Demand>& way, Allowance& allowance) {
  constexpr std::size_t longest_way = 8;
  const auto numbers = formula.numbers_in(part);
  Int largest = 0;
  if (numbers && numbers->empty() && part.depth == 0 && part.op != Op::each) {
    largest =
        magnitude(constants_.emplace_back(formula.part_at(part, Position(game_->names.size()), allowance).value_or(0)));
  }
  for (std::size_t i = 0; i < part.args.size(); ++i) {
    const bool is_guarded = i > 0 && (part.op == Op::choose || lang::is_connective(part.op)) &&
                            way.size() < longest_way && formula.numbers_in(part.arg(0));
    if (is_guarded) way.push_back({&formula, &part.arg(0), i == 1 && part.op != Op::logical_or});
    largest = std::max(largest, find_targets(formula, part.arg(i), way, allowance));
    if (is_guarded) way.pop_back();
  }
  if (!numbers || numbers->empty() || !lang::traits(part.op).truth) return largest;
  for (const bool wanted : {true, false})
    targets_.emplace_back(way, largest).demands.push_back({&formula, &part, wanted});
  return largest;
}

Int Sampler::draw() {
  const auto below = [&](std::size_t count) { return static_cast<std::size_t>(random_() % count); };
  const Int power = Int{1} << below(farthest_bit);
  const Int nudge = static_cast<Int>(below(5)) - 2;
  switch (below(8)) {
    case 0: return std::abs(nudge);
    case 1: return power + nudge;
    case 2:
    case 3: return lang::apply(Op::add, constants_[below(constants_.size())], nudge).value_or(0);
    default: return (below(8) == 0 ? -1 : 1) * static_cast<Int>(below(static_cast<std::size_t>(power)));
  }
}

Position Sampler::draw_position() {
  Position position(game_->names.size());
  std::ranges::generate(position, [&] { return draw(); });
  return position;
}

bool Sampler::meets(const Demand& demand, const Position& position, Allowance& allowance) {
  const std::optional<Int> value = demand.formula->part_at(*demand.part, position, allowance);
  return value && (*value != 0) == demand.wanted;
}

bool Sampler::meets(std::span<const Demand> demands, const Position& position, Allowance& allowance) {
  return std::ranges::all_of(demands, [&](const Demand& demand) { return meets(demand, position, allowance); });
}

bool Sampler::is_in_domain(const Position& position, Allowance& allowance) {
  return allowance.spend() && meets(domain_, position, allowance) && game_->has(position);
}

/// Changes numbers until the demand is met, if that is soon.
void Sampler::steer(const Demand& demand, Position& position, Allowance& allowance) {
  const Node& part = *demand.part;
  const auto operand = [&](std::size_t i, bool wanted) {
    steer({demand.formula, &part.arg(i), wanted}, position, allowance);
  };
  if (meets(demand, position, allowance)) return;
  if (part.op == Op::logical_not) {
    operand(0, !demand.wanted);
  } else if (lang::is_connective(part.op)) {
    const bool needs_both = demand.wanted == (part.op == Op::logical_and);
    const bool first = random_() % 2 == 0;
    if (needs_both || first) operand(0, demand.wanted != (part.op == Op::implies));
    if (needs_both || !first) operand(1, demand.wanted);
  } else if (const auto numbers = demand.formula->numbers_in(part); numbers && !numbers->empty()) {
    const std::size_t number = *std::next(numbers->begin(), static_cast<std::ptrdiff_t>(random_() % numbers->size()));
    if (lang::is_comparison(part.op)) balance(demand, position, number, allowance);
    for (int again = 0; again < tries && !meets(demand, position, allowance); ++again) position[number] = draw();
  }
}

/// Brings the two sides of a comparison together by one number: by Newton's steps, which also solve a congruence, and
/// then by halving. It ends on the side that is demanded.
void Sampler::balance(const Demand& demand, Position& position, std::size_t number, Allowance& allowance) {
  Int& moved = position[number];
  const auto gap_at = [&](Int128 value) {
    moved = static_cast<Int>(std::clamp<Int128>(value, -INT64_MAX, INT64_MAX));
    const auto side = [&](std::size_t i) { return demand.formula->part_at(demand.part->arg(i), position, allowance); };
    return Int128{side(0).value_or(INT64_MAX)} - side(1).value_or(INT64_MAX);
  };
  const auto ends_beside = [&](Int128 centre) {
    return std::ranges::any_of(std::array{0, 1, -1}, [&](int nudge) {
      gap_at(centre + nudge);
      return meets(demand, position, allowance);
    });
  };
  Int128 guess = moved;
  for (int round = 0; round < 2; ++round) {
    const Int128 slope = gap_at(guess + 1) - gap_at(guess);
    if (slope != 0) guess -= gap_at(guess) / slope;
  }
  if (ends_beside(guess)) return;
  Int low = 0;
  Int high = farthest;
  const bool is_below = gap_at(low) < 0;
  if (is_below == (gap_at(high) < 0)) return;
  while (high - low > 1) (is_below == (gap_at(std::midpoint(low, high)) < 0) ? low : high) = std::midpoint(low, high);
  ends_beside(high);
}

std::optional<Position> Sampler::find(std::vector<Demand> demands, Position start, Allowance& allowance) {
  demands.insert(demands.begin(), domain_.begin(), domain_.end());
  for (int round = 0; round < tries && allowance.left() > 0; ++round) {
    for (const Demand& demand : demands) steer(demand, start, allowance);
    if (meets(demands, start, allowance) && game_->has(start)) return start;
    if (round % 2 == 1) start = draw_position();
  }
  return std::nullopt;
}

void Sampler::each_first(std::span<const Position> hints, Allowance& allowance,
                         const std::function<bool(const Position&)>& visit) {
  const auto is_assumed = [&](const Position& position) {
    return is_in_domain(position, allowance) && meets(assumed_, position, allowance);
  };
  std::optional<Position> corner = find(assumed_, Position(game_->names.size()), allowance);
  if (const auto hint = std::ranges::find_if(hints, is_assumed); !corner && hint != hints.end()) corner = *hint;
  if (!corner) return;
  for (Int& number : *corner) {
    for (Int step = number; step != 0; step /= 2) {
      number -= step;
      if (!is_assumed(*corner)) number += step;
    }
  }
  const auto visit_corner = [&] { return allowance.left() > 0 && (!is_assumed(*corner) || visit(*corner)); };
  for (Int distance = 0; allowance.spend() && each_at_distance(*corner, 0, distance, game_->parameters, visit_corner);)
    ++distance;
}

std::vector<Position> Sampler::far(Allowance& allowance) {
  constexpr std::size_t rounds = 400;
  std::vector<Position> found;
  std::set<Position> seen;
  const auto keep = [&](const std::optional<Position>& position) {
    if (position && seen.insert(*position).second) found.push_back(*position);
  };
  for (std::size_t round = 0; round < rounds && allowance.spend(); ++round) {
    const bool keeps_to_assumption = round % 3 != 2;
    std::vector<Demand> demands = keeps_to_assumption ? assumed_ : std::vector<Demand>{};
    if (round % 2 == 1) keep(find(demands, draw_position(), allowance));
    if (round % 2 == 0) {
      Position beside = draw_position();
      constexpr std::array nudges{0, 1, -1, 2};
      const std::size_t turn = round / 2 / beside.size();
      beside[round / 2 % beside.size()] =
          lang::apply(Op::add, constants_[turn / nudges.size() % constants_.size()], nudges.at(turn % nudges.size()))
              .value_or(0);
      keep(find(demands, beside, allowance));
    }
    if (targets_.empty()) continue;
    const std::vector<Demand>& target = targets_[round % targets_.size()].demands;
    demands.insert(demands.end(), target.begin(), target.end());
    keep(find(demands, draw_position(), allowance));
  }
  return found;
}

}  // namespace grundy::conjecture::audit
