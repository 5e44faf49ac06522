#include "rules/native/backward_sweep.hpp"

#include <fmt/format.h>

namespace grundy::rules::native {
namespace {

using detail::Result;

/// A bit for each line that gives a move which is not yet known to lose for the mover, and two more.
using Moves = std::uint32_t;
constexpr Moves leaves_box = Moves{1} << 30;
constexpr Moves no_position = Moves{1} << 31;

lang::Linear step_of(const plan::Shape& shape, const plan::Line& line, std::size_t field) {
  return lang::Linear(line.parts[0][field]) - lang::Linear(shape.rules->fields[field]);
}

/// Its arguments are the least and the greatest value of each field.
Program moves_program(const plan::Shape& shape) {
  const std::vector<Expr>& fields = shape.rules->fields;
  Code::Unit unit;
  Code code(unit, shape.ranges);
  std::string head;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    code.name(*fields[i], {fmt::format("f{}", i)});
    head += fmt::format("const Int low{0} = job->arguments[{1}], high{0} = job->arguments[{1} + 1];\n", i, 2 * i);
  }
  std::string text = code.framed([&] {
    const auto moves = [&](const Code& position) {
      std::string lines = "moves = 0;\n";
      for (Moves bit = 1; const plan::Line& line : shape.lines) {
        std::string leaves = "0";
        for (std::size_t i = 0; i < fields.size(); ++i) {
          const Int step = step_of(shape, line, i).constant();
          if (step != 0)
            leaves += fmt::format(" | (f{0} + {1} {2}{0})", i, literal(step), step < 0 ? "< low" : "> high");
        }
        lines += fmt::format("moves |= !{} ? 0 : ({}) ? {}U : {}U;\n", position.all_of(line.conditions_at(0)), leaves,
                             leaves_box, bit);
        bit *= 2;
      }
      return lines;
    };
    return fmt::format("unsigned moves = {}U;\n{}*cell++ = moves;\n", no_position, code.provided({shape.valid}, moves));
  });
  for (std::size_t i = fields.size(); i-- > 0;)
    text = paid_loop(fmt::format("f{}", i), fmt::format("low{}", i), fmt::format("high{}", i), text);
  unit.program.text = fmt::format(R"(#include "rules/native/support/lists.hpp"
using namespace grundy::rules::native;
extern "C" void run(Job* job) {{
unsigned* __restrict cell = static_cast<unsigned*>(job->cells);
{}{}}}
)",
                                  head, text);
  unit.program.has_rows = true;
  return std::move(unit.program);
}

/// By line, how many cells on its option lies.
std::vector<Int> offsets_of(const plan::Shape& shape, const std::vector<Side>& sides) {
  std::vector<Int> offsets;
  for (const plan::Line& line : shape.lines) {
    Int offset = 0;
    for (std::size_t i = 0; i < sides.size(); ++i) offset = offset * sides[i].size + step_of(shape, line, i).constant();
    offsets.push_back(offset);
  }
  return offsets;
}

}  // namespace

/// It takes the whole box, however little of it play reaches, so that must be quick.
bool suits_backward_sweep(const plan::Shape& shape, const std::vector<Side>& sides) {
  constexpr double most_cells = 1 << 28;
  const auto is_offset = [&](const plan::Line& line) {
    for (std::size_t i = 0; line.safe && i < sides.size(); ++i) {
      const lang::Linear step = step_of(shape, line, i);
      if (!step.is_constant() || step.constant() < -INT32_MAX || step.constant() > INT32_MAX) return false;
    }
    return line.safe && line.loops.empty();
  };
  double cells = 1;
  for (const Side& side : sides) cells *= side.size;
  return cells <= most_cells && std::ssize(shape.lines) <= std::countr_zero(leaves_box) &&
         shape.largest <= Int{1} << 31 && std::ranges::all_of(shape.lines, is_offset);
}

Buffer<Result> sweep_backward(const plan::Shape& shape, const std::vector<Side>& sides, const CompilePolicy& policy) {
  Budget& budget = *policy.context->budget;
  Module module(moves_program(shape), policy);
  std::vector<Int> ends;
  std::size_t cells = 1;
  for (const auto& [low, size] : sides) {
    ends.insert(ends.end(), {low, low + size - 1});
    cells *= size;
  }
  Buffer<Moves> moves(budget, cells);
  try {
    module.run(moves.data(), ends.data(), nullptr);
  } catch (const Halted&) {
    return Buffer<Result>(budget);
  }
  const auto leaves = [](Moves some) { return (some & leaves_box) != 0; };
  const Result undecided = std::any_of(moves.data(), moves.data() + cells, leaves) ? Result::unknown : Result::draw;
  Buffer<Result> outcomes(budget, cells);
  std::fill_n(outcomes.data(), cells, undecided);
  const std::vector<Int> offsets = offsets_of(shape, sides);
  Buffer<std::uint32_t> waiting(budget);
  std::size_t count = 0;
  const auto decide = [&](std::size_t cell, Result outcome) {
    outcomes[cell] = outcome;
    moves[cell] = no_position;
    waiting.make_room(count + 1);
    waiting[count++] = static_cast<std::uint32_t>(cell);
  };
  for (std::size_t end = 0; end < cells; ++end) {
    if (moves[end] == 0) decide(end, policy.context->misere() ? Result::win : Result::loss);
    while (count > 0) {
      budget.poll();
      const std::size_t cell = waiting[--count];
      for (Moves bit = 1; const Int offset : offsets) {
        const std::size_t from = cell - static_cast<std::size_t>(offset);
        if (from < cells && (moves[from] & bit) != 0) {
          moves[from] ^= bit;
          if (outcomes[cell] == Result::loss || moves[from] == 0)
            decide(from, detail::loss_if(outcomes[cell] != Result::loss));
        }
        bit *= 2;
      }
    }
  }
  return outcomes;
}

}  // namespace grundy::rules::native
