// What the rules of one game, with its parameters set, allow to be done better than by the general solver.
#pragma once

#include "engines/context.hpp"
#include "rules/plan/heap_shape.hpp"
#include "rules/plan/layout.hpp"

namespace grundy::rules {

class Planner : boost::noncopyable {
 public:
  /// The sizes of number for which plans are made. A smaller one needs fewer checks.
  static constexpr std::array<Int, 3> sizes{Int{1} << 20, Int{1} << 31, Int{1} << 62};

  Planner(std::shared_ptr<const lang::RuleSet> rules, Words parameters, Budget& budget);

  const lang::RuleSet& rules() const { return *rules_; }
  /// Each is null if it does not suit the game, and is worked out when it is first wanted. `size` indexes `sizes`.
  const plan::HeapShape* heaps();
  const plan::Shape* shape(std::size_t size);
  const plan::Layout* layout(std::size_t size, bool diagonal = false);

  /// Whether all the states in the box are surely positions.
  bool admits_all(const std::vector<lang::Range>& box);

  /// A sentence or two: the plan, and what would make it faster.
  std::string describe(bool misere);
  /// The same where there are `heaps`.
  std::string describe_heaps();

 private:
  template <class Plan>
  struct Lazy {
    bool is_made = false;
    std::optional<Plan> plan;
  };

  template <class Plan, class Make>
  const Plan* get(Lazy<Plan>& lazy, Make make);

  std::shared_ptr<const lang::RuleSet> rules_;
  Budget* budget_;
  lang::Constants constants_;
  Lazy<plan::HeapShape> heaps_;
  std::array<Lazy<plan::Shape>, sizes.size()> shapes_;
  std::map<std::pair<std::size_t, bool>, Lazy<plan::Layout>> layouts_;
};

}  // namespace grundy::rules
