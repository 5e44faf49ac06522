#include "rules/loopy_box.hpp"

#include <fmt/format.h>

#include "platform/compiler.hpp"
#include "rules/native/backward_sweep.hpp"
#include "rules/native/lister.hpp"
#include "rules/native/search.hpp"

namespace grundy::rules {
namespace {

using engines::Smith;
using native::Side;

const plan::Shape* shape_within(Planner& planner, Int bound) {
  const auto size = std::ranges::lower_bound(Planner::sizes, bound) - Planner::sizes.begin();
  return size < std::ssize(Planner::sizes) ? planner.shape(static_cast<std::size_t>(size)) : nullptr;
}

/// Empty if there is no box. Memory that play never reaches is never touched, but it is charged.
std::vector<Side> sides_of(Planner& planner, const Context& context) {
  constexpr double bytes_per_cell = 24;  // with room for both goals, and for the search
  const lang::RuleSet& rules = planner.rules();
  const bool has_numbers =
      std::ranges::none_of(rules.fields, &Node::depth) && !rules.splits() && rules.canonical.empty();
  const plan::Shape* const shape = has_numbers ? shape_within(planner, context.bound) : nullptr;
  std::vector<Side> sides;
  double cells = 1;
  for (const Expr& field : std::span(rules.fields).first(shape != nullptr ? rules.fields.size() : 0)) {
    const lang::Range range = shape->ranges.of(field);
    const Int128 low = std::max<Int128>(range.low, -context.bound);
    const Int128 size = std::min<Int128>(range.high, context.bound) - low + 1;
    cells *= static_cast<double>(size);
    if (size < 1 || cells >= Smith::max_nodes || cells * bytes_per_cell > static_cast<double>(context.budget->room()))
      return {};
    sides.push_back({static_cast<Int>(low), static_cast<Smith::Node>(size)});
  }
  return sides;
}

/// The node after the last cell stands for all positions outside the box.
class LoopyBox final : public engines::Numbering, native::Sink {
 public:
  LoopyBox(const plan::Shape& shape, std::vector<Side> sides, PlanAudit& audit, const detail::Rules& rules,
           const native::CompilePolicy& policy, bool with_value)
      : Sink{take_part, [](Sink* /*sink*/) { return false; }},
        shape_(&shape),
        policy_(policy),
        sides_(std::move(sides)),
        audit_(&audit),
        rules_(rules.fork()),
        state_(sides_.size()),
        outcomes_(rules.budget()) {
    for (const Side& side : sides_) cells_ *= side.size;
    may_sweep_ = native::suits_backward_sweep(shape, sides_);
    with_value || !may_sweep_ ? (void)lister() : sweep();
    policy_.may_compile = true;
  }

  std::size_t size() const override { return cells_ + std::size_t{1}; }

  Smith::Node number(Words state) override {
    Smith::Node cell = 0;
    for (std::size_t i = 0; i < state.size(); ++i) {
      const std::uint64_t place = static_cast<std::uint64_t>(state[i]) - static_cast<std::uint64_t>(sides_[i].low);
      if (place >= sides_[i].size) return cells_;
      cell = cell * sides_[i].size + static_cast<Smith::Node>(place);
    }
    return cell;
  }

  bool expand(Smith::Node node, Smith::Options& options) override {
    constexpr std::uint64_t first_audited = 256;
    constexpr std::uint64_t audited_every = 4099;
    if (node == cells_) return false;
    decode(node, state_);
    options_ = &options;
    const std::size_t first = options.size();
    try {
      lister().run(static_cast<Sink*>(this), state_.data(), nullptr);
    } catch (const native::Halted& halted) {
      if (halted.why == native::Halt::arena) lister().grow_arena();
      options.cut_to(first);
      rules_.options(state_).each([&](Words option) { options.add(number(option)); }, [] { return true; });
    }
    ++listed_;
    if (listed_ <= first_audited || listed_ % audited_every == 0) audited([&] { audit(options, first); });
    return true;
  }

  detail::Result outcome(Smith::Node node) override {
    if (may_sweep_) sweep();
    return node < outcomes_.size() ? outcomes_[node] : detail::Result::unknown;
  }

 private:
  native::Module& lister() {
    return module_ ? *module_
                   : module_.emplace(native::search_program(*shape_, native::Goal::options, false, false), policy_);
  }

  void sweep() {
    outcomes_ = native::sweep_backward(*shape_, sides_, policy_);
    may_sweep_ = false;
    const auto find = [this](Words state) { return outcome(number(state)); };
    const auto position = [this](Words cell) {
      Position state = detail::owned(cell);
      for (std::size_t i = 0; i < state.size(); ++i) state[i] += sides_[i].low;
      return state;
    };
    PlanAudit::Rows rows{0, {}, position};
    for (const Side& side : sides_) rows.ends.push_back(side.size);
    audited([&] { audit_->loopy_table(rows, find); });
  }

  /// Answers that were given may rest on the same fault, so there is no falling back on the interpreter.
  static void audited(const std::function<void()>& compare) try { compare(); } catch (const Disagreement& fault) {
    throw Error(fmt::format("{}, so the answers so far cannot be trusted; the plain engine uses no plan", fault.what()),
                Error::Kind::limit);
  }

  static void take_part(Sink* sink, const Int* fields) {
    LoopyBox& self = *static_cast<LoopyBox*>(sink);
    self.options_->add(self.number({fields, self.sides_.size()}));
  }

  void decode(Smith::Node cell, Position& state) const {
    for (std::size_t i = sides_.size(); i-- > 1; cell /= sides_[i].size)
      state[i] = sides_[i].low + cell % sides_[i].size;
    state[0] = sides_[0].low + cell;
  }

  void audit(const Smith::Options& options, std::size_t first) {
    audit_->options(state_, [&]() -> std::optional<PlanAudit::Options> {
      PlanAudit::Options listed;
      Position option(sides_.size());
      for (std::size_t i = first; i < options.size(); ++i) {
        if (options[i] == cells_) return std::nullopt;
        decode(options[i], option);
        listed.insert({option});
      }
      return listed;
    });
  }

  const plan::Shape* shape_;
  native::CompilePolicy policy_;
  std::vector<Side> sides_;
  Smith::Node cells_ = 1;
  PlanAudit* audit_;
  detail::Rules rules_;
  std::optional<native::Module> module_;
  Position state_;
  bool may_sweep_ = false;
  Buffer<detail::Result> outcomes_;  // by cell, after that
  Smith::Options* options_ = nullptr;
  std::uint64_t listed_ = 0;
};

}  // namespace

std::unique_ptr<engines::Numbering> loopy_box(Planner& planner, PlanAudit& audit, const detail::Rules& rules,
                                              const Context& context, bool may_compile, bool with_value) try {
  std::vector<Side> sides = sides_of(planner, context);
  if (sides.empty())
    throw Error("a loopy game is compiled only if its fields are numbers, and all within the bound fit a table");
  return std::make_unique<LoopyBox>(*shape_within(planner, context.bound), std::move(sides), audit, rules,
                                    native::CompilePolicy{&context, may_compile}, with_value);
} catch (const native::NotCached&) {
  return nullptr;
} catch (const Error& error) {
  if (error.kind() != Error::Kind::bad_input) throw;
  if (context.native) native::refuse_native(error.what());
  return nullptr;
}

std::string describe_loopy(Planner& planner, const Context& context) {
  if (!platform::has_compiler()) return "";
  return sides_of(planner, context).empty()
             ? " It would be compiled if its fields were numbers, and all within the bound fitted a table."
             : " Native code lists the moves, and the positions within the bound have a dense table.";
}

}  // namespace grundy::rules
