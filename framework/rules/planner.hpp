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

  /// Of a table.
  struct Form {
    std::size_t size = 0;
    bool diagonal = false;  // for these two, see `Layout::of`
    bool turned = false;
    bool unsorted = false;  // it makes no use of `symmetric`, and so needs no square box
    bool open = false;      // the swept parameters are inputs, unless that makes for a worse plan

    auto operator<=>(const Form&) const = default;
  };

  Planner(std::shared_ptr<const lang::RuleSet> rules, Words parameters, Budget& budget);

  const lang::RuleSet& rules() const { return *rules_; }
  /// Each is null if it does not suit the game, and is worked out when it is first wanted. `size` indexes `sizes`.
  const plan::HeapShape* heaps();
  const plan::Shape* shape(std::size_t size);
  const plan::Layout* layout(Form form);
  /// These parameters are swept, so a table may leave them open. False if that suits none of them.
  bool open(const std::vector<std::string>& parameters);
  /// It knows all the parameters.
  lang::Constants& constants() { return constants_; }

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
  const plan::Shape* shape(Form form);

  std::shared_ptr<const lang::RuleSet> rules_;
  Budget* budget_;
  lang::Constants constants_;
  Lazy<plan::HeapShape> heaps_;
  std::optional<lang::RuleSet> unsorted_;
  std::vector<plan::Input> inputs_;
  std::optional<lang::Constants> others_;  // the parameters that are no inputs
  std::map<Form, Lazy<plan::Shape>> shapes_;
  std::map<Form, Lazy<plan::Layout>> layouts_;
};

}  // namespace grundy::rules
