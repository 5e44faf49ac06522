// The program that finds the losing positions, without the values.
//
// A position loses if none of its options does. So a ray needs one bit for each chain of its steps: whether a loss
// has been met on it. Along a row those bits are consecutive, and a word of them rules out dozens of positions at
// once. Only the few that are left try their other moves.
#include <fmt/ranges.h>

#include "rules/native/grid.hpp"

namespace grundy::rules::native {
namespace {

/// The orders of the fields that the symmetry makes alike.
std::vector<std::vector<std::size_t>> images_of(const lang::RuleSet& rules) {
  std::vector<std::vector<std::size_t>> images(1, std::vector<std::size_t>(rules.fields.size()));
  std::iota(images[0].begin(), images[0].end(), 0);
  for (const std::vector<std::size_t>& group : rules.symmetric) {
    for (std::vector<std::size_t> image : std::exchange(images, {})) {
      std::vector<std::size_t> order = group;
      for (bool more = true; more; more = std::ranges::next_permutation(order).found) {
        for (std::size_t i = 0; i < group.size(); ++i) image[group[i]] = order[i];
        images.push_back(image);
      }
    }
  }
  return images;
}

class SieveWriter {
 public:
  using Text = std::string;

  explicit SieveWriter(const plan::Layout& layout) : layout_(&layout), grid_(layout, Cell::loss_bit) {
    for (const plan::TableLine& line : layout.lines) {
      if (line.ray && std::ranges::count(rays_, *line.ray) == 0) rays_.push_back(*line.ray);
    }
  }

  Program write() {
    Text head;
    for (std::size_t i = 0; i < rays_.size(); ++i) {
      head += fmt::format("Byte* const ray{0} = static_cast<Byte*>(job->block(job, {0}, {1} / 8 + 16, false));\n", i,
                          grid_.chain(rays_[i], grid_.here()).second);
    }
    const plan::Line nest = grid_.nest(lang::both(layout_->filled, layout_->sorted), layout_->ranges);
    const Text loops = grid_.rows(nest, [&](const Code& /*outer*/, const Code& inner) {
      return row(inner.framed([&] {
        return inner.provided(nest.conditions_at(grid_.size()), [&](const Code& code) { return position(code); });
      }));
    });
    return grid_.finish(head + loops);
  }

 private:
  Text row(const Text& candidate) const {
    Grid::Texts start = grid_.here();
    start.back() = "from";
    Text won = "as<Word>(0)";
    Text unfinished;
    for (std::size_t i = 0; i < rays_.size(); ++i) {
      const Text chain = grid_.chain(rays_[i], start).first;
      if (plan::leading_axis(rays_[i]) + 1 < grid_.size()) {
        won += fmt::format(" | window(ray{}, {})", i, chain);
      } else if (rays_[i].back() == 1) {
        unfinished = fmt::format(" && !test(ray{}, {})", i, chain);
      }
    }
    return fmt::format(R"(for (Int from = low; from <= high{0}; from += window_bits) {{
for (Word open = paid_window(job, ~({1}) & window_up_to(from, high)); open != 0{0}; open &= open - 1) {{
const Int {2} = from + __builtin_ctzll(open), cell = row + {2};
{3}}}
}}
)",
                       unfinished, won, grid_.here().back(), candidate);
  }

  Text position(const Code& code) const {
    Text wins;
    for (std::size_t i = 0; i < rays_.size(); ++i)
      wins += fmt::format("if (test(ray{}, {})) return true;\n", i, grid_.chain(rays_[i], grid_.here()).first);
    for (const plan::TableLine& line : layout_->lines) {
      if (line.ray) continue;
      wins += code.moves(line.line, [&](const Code& move) {
        return move.parts(line.line, [&](const Code& inner, const std::vector<Expr>& option) {
          return fmt::format("if (test(t, {})) return true;\n", grid_.find(inner, option, line.proved ? "" : "cell"));
        });
      });
    }
    Text marks;
    for (const std::vector<std::size_t>& image : images_of(*layout_->shape->rules)) {
      Grid::Texts fields;
      for (const std::size_t field : image) fields.push_back(code.number(layout_->fields[field]));
      for (std::size_t i = 0; i < rays_.size(); ++i)
        marks += fmt::format("set(ray{}, {});\n", i, grid_.chain(rays_[i], grid_.place(fields)).first);
    }
    return fmt::format("if (![&] {{\n{}return false;\n}}()) {{\nset(t, cell);\n{}}}\n", wins, marks);
  }

  const plan::Layout* layout_;
  Grid grid_;
  std::vector<plan::Direction> rays_;
};

}  // namespace

Program sieve_program(const plan::Layout& layout) { return SieveWriter(layout).write(); }

}  // namespace grundy::rules::native
