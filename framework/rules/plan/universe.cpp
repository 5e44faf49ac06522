// Evaluates the rules for all positions at once. Whatever does not depend on the set is worked out. A list that does
// becomes its possible elements, each with the condition on the set under which it is one.
#include "rules/plan/universe.hpp"

#include <set>

namespace grundy::rules::plan {
namespace {

using Bits = Universe::Bits;

constexpr std::size_t most_cases = 4096;

/// That the set has some elements and lacks others.
struct Cube {
  Bits with = 0;
  Bits without = 0;

  Cube operator&(const Cube& other) const { return {with | other.with, without | other.without}; }
  bool is_possible() const { return (with & without) == 0; }
};
/// That one of them holds.
using Cubes = std::vector<Cube>;

struct Member {
  lang::Value value;
  Cube condition;
};

bool is_same_value(const lang::Value& a, const lang::Value& b) { return a.number == b.number && a.list == b.list; }

Cubes meet(const Cubes& a, const Cubes& b) {
  Cubes all;
  for (const Cube& x : a) {
    for (const Cube& y : b) {
      if ((x & y).is_possible()) all.push_back(x & y);
      if (all.size() > most_cases) throw Unsupported("a condition has very many cases");
    }
  }
  return all;
}

Cubes complement(const Cubes& cubes) {
  Cubes all(1);
  for (const Cube& cube : cubes) {
    Cubes others;
    for (Bits rest = cube.with | cube.without; rest != 0; rest &= rest - 1)
      others.push_back({rest & -rest & cube.without, rest & -rest & cube.with});
    all = meet(all, others);
  }
  return all;
}

Expr written(const lang::Value& value, int depth) {
  if (!value.list) return number(value.number);
  if (std::cmp_greater(value.list->size(), most_cases)) throw Unsupported("an element is very long");
  Node list{.op = Op::list, .depth = depth};
  for (Int i = 0; i < value.list->size(); ++i) list.args.push_back(written(value.list->at(i), depth - 1));
  return make(std::move(list));
}

/// Adds the variables of an `each` or of its pattern, with their values.
void take_apart(const Node& target, const lang::Value& value, std::vector<std::size_t>& slots,
                std::vector<Expr>& values) {
  if (target.op == Op::each && target.args.size() > 1) {
    take_apart(target.arg(1), value, slots, values);
  } else if (target.op != Op::list) {
    slots.push_back(target.slot());
    values.push_back(written(value, target.depth));
  } else if (value.list && value.list->size() == std::ssize(target.args)) {
    for (Int i = 0; const Expr& member : target.args) take_apart(*member, value.list->at(i++), slots, values);
  } else {
    throw Unsupported("an element does not fit its pattern");
  }
}

class SetReader {
 public:
  using Visit = std::function<void(const Expr& element, const Cube&)>;

  SetReader(const RuleSet& rules, Constants& constants, std::vector<lang::Value>& elements)
      : set_(rules.fields[0]->slot()), evaluator_(&constants.evaluator()), elements_(&elements) {}

  void add_moves(const MoveLine& line, std::set<Universe::Move>& moves) {
    Node all{.op = Op::comprehension, .args = line.parts[0], .depth = line.parts[0][0]->depth + 1};
    all.args.insert(all.args.end(), line.variables.begin(), line.variables.end());
    all.args.push_back(line.legal);
    each_case(all, {}, [&](const Expr& result, const Cube& legal) {
      Universe::Move move{legal.with | legal.without, legal.with, 0, 0};
      for (const auto& [value, condition] : members(result)) {
        if (!(condition & legal).is_possible()) continue;
        const Bits bit = admit(value);
        if ((condition.without & ~legal.without) != 0 || (condition.with & ~legal.with & ~bit) != 0)
          throw Unsupported("whether an element stays depends on another");
        ((condition.with & bit) != 0 ? move.kept : move.added) |= bit;
      }
      moves.insert(move);
      if (moves.size() > most_cases) throw Unsupported("there are very many moves");
    });
  }

 private:
  Bits bit_of(const lang::Value& value) const {
    const auto found =
        std::ranges::find_if(*elements_, [&](const lang::Value& other) { return is_same_value(value, other); });
    return found == elements_->end() ? 0 : Bits{1} << (found - elements_->begin());
  }

  Bits admit(const lang::Value& value) {
    if (bit_of(value) != 0) return bit_of(value);
    if (elements_->size() == Universe::max_elements) throw Unsupported("the set has many possible elements");
    elements_->push_back(value);
    return bit_of(value);
  }

  lang::Value known(const Expr& formula) const {
    evaluator_->arena().budget().poll(Steps{20} * formula->size);
    if (mentions(*formula, set_)) throw Unsupported("a value depends on the set");
    return evaluator_->value(*formula);
  }

  /// Goes through the clauses of a comprehension.
  void each_case(const Node& list, const Cube& so_far, const Visit& visit) {
    if (list.args.size() == 1) {
      visit(list.args[0], so_far);
      return;
    }
    Node rest = list;
    rest.args.erase(rest.args.begin() + 1);
    if (list.arg(1).op != Op::each) {
      for (const Cube& cube : meet({so_far}, holds(list.args[1]))) each_case(rest, cube, visit);
      return;
    }
    const Expr scope = make(std::move(rest));
    for (const auto& [value, condition] : members(list.arg(1).args[0])) {
      std::vector<std::size_t> slots;
      std::vector<Expr> values;
      take_apart(list.arg(1), value, slots, values);
      evaluator_->arena().budget().poll(Steps{100} * scope->size);
      if ((so_far & condition).is_possible()) each_case(*substitute(scope, slots, values), so_far & condition, visit);
    }
  }

  std::vector<Member> members(const Expr& list) {
    std::vector<Member> all;
    if (!mentions(*list, set_)) {
      const List values = known(list).list.value_or(List());
      if (std::cmp_greater(values.size(), most_cases)) throw Unsupported("a list is very long");
      for (Int i = 0; i < values.size(); ++i) all.push_back({values.at(i), {}});
    } else if (list->op == Op::variable) {
      for (const lang::Value& element : *elements_) all.push_back({element, {.with = Bits{1} << all.size()}});
    } else if (list->op == Op::comprehension) {
      each_case(*list, {}, [&](const Expr& element, const Cube& cube) { all.push_back({known(element), cube}); });
    } else if (list->op == Op::join) {
      all = members(list->args[0]);
      std::ranges::move(members(list->args[1]), std::back_inserter(all));
    } else if (list->op == Op::without) {
      all = remaining(members(list->args[0]), members(list->args[1]));
    } else if (list->op == Op::sorted || list->op == Op::distinct || list->op == Op::reversed) {
      all = members(list->args[0]);
    } else {
      throw Unsupported("a list depends on the order or the size of the set");
    }
    return all;
  }

  static Cubes among(const lang::Value& value, const std::vector<Member>& list) {
    Cubes found;
    for (const Member& member : list) {
      if (is_same_value(member.value, value)) found.push_back(member.condition);
    }
    return found;
  }

  /// `-` drops one copy of an element, so there must be only one.
  static std::vector<Member> remaining(const std::vector<Member>& list, const std::vector<Member>& dropped) {
    std::vector<Member> left;
    for (const auto& [value, condition] : list) {
      const Cubes gone = among(value, dropped);
      if (!gone.empty() && among(value, list).size() > 1) throw Unsupported("a list may have repeats");
      for (const Cube& cube : meet({condition}, complement(gone))) left.push_back({value, cube});
    }
    return left;
  }

  /// That some element of a list of truths is `truth`.
  Cubes some(const Expr& list, bool truth) {
    if (list->op != Op::comprehension) throw Unsupported("a condition depends on a whole list");
    Cubes found;
    each_case(*list, {}, [&](const Expr& element, const Cube& cube) {
      std::ranges::copy(meet({cube}, truth ? holds(element) : complement(holds(element))), std::back_inserter(found));
    });
    return found;
  }

  Cubes holds(const Expr& condition) {
    if (!mentions(*condition, set_)) return Cubes(known(condition).number != 0 ? 1 : 0);
    const std::vector<Expr>& args = condition->args;
    switch (condition->op) {
      case Op::in: return among(known(args[0]), members(args[1]));
      case Op::logical_not: return complement(holds(args[0]));
      case Op::any: return some(args[0], true);
      case Op::all: return complement(some(args[0], false));
      case Op::logical_and: {
        const Cubes first = holds(args[0]);
        return first.empty() ? first : meet(first, holds(args[1]));
      }
      case Op::logical_or: {
        Cubes either = holds(args[0]);
        std::ranges::copy(holds(args[1]), std::back_inserter(either));
        return either;
      }
      default: throw Unsupported("a condition asks more than which elements there are");
    }
  }

  std::size_t set_;
  Evaluator* evaluator_;
  std::vector<lang::Value>* elements_;
};

}  // namespace

Universe::Universe(const RuleSet& rules, Constants& constants, const View& root) {
  if (std::cmp_greater(root.size(), max_elements)) throw Unsupported("the set is large");
  const List copy = List::copy_of(root);
  for (Int i = 0; i < copy.size(); ++i) elements.push_back(copy.at(i));
  SetReader reader(rules, constants, elements);
  for (std::size_t before = SIZE_MAX; before != elements.size();) {
    before = elements.size();
    std::set<Move> found;
    for (const MoveLine& line : rules.moves) reader.add_moves(line, found);
    moves.assign(found.begin(), found.end());
  }
  const Bits all = (Bits{1} << elements.size()) - 1;
  const auto shrinks = [](const Move& move) {
    return (move.added & ~move.needed) == 0 && (move.needed & ~move.kept & ~move.added) != 0;
  };
  const auto grows = [all](const Move& move) {
    const Bits absent = move.tested & ~move.needed;
    return (move.kept | move.added | absent) == all && (move.added & absent) != 0;
  };
  if (!std::ranges::all_of(moves, shrinks) && !std::ranges::all_of(moves, grows))
    throw Unsupported("the set may shrink and grow");
}

std::optional<Bits> Universe::bits_of(const View& set) const {
  Bits bits = 0;
  for (Int i = 0; i < set.size(); ++i) {
    const Item wanted = item_at(set, i);
    const auto found = std::ranges::find_if(elements, [&](const lang::Value& element) {
      return element.list ? *element.list == wanted.list : element.number == wanted.number;
    });
    if (found == elements.end()) return std::nullopt;
    bits |= Bits{1} << (found - elements.begin());
  }
  return bits;
}

}  // namespace grundy::rules::plan
