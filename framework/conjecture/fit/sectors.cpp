// Finds the results of a game whose positions of each kind form a semilinear set.
//
// Such results are, in each of finitely many cones, periodic along the cone's edges from some distance on. So we look
// for a preperiod and a period along each axis. Where there are none, the orthant is cut where two coordinates are
// equal, as in Euclid's subtractive algorithm. Each half is again an orthant, in coordinates that are linear forms
// in the variables, and a few cuts bring any edge of small slope onto an axis.

#include "conjecture/fit/pieces.hpp"

namespace grundy::conjecture {
namespace {

constexpr std::array max_cuts{0, 0, 5, 3, 2};  // by the number of variables
constexpr std::size_t max_cells_per_row = 64;  // of the box around a sector's rows
constexpr std::size_t max_pieces = 600;
constexpr std::size_t min_deep_rows = 6;
constexpr int short_formula = 40;
constexpr Int max_levels = 8;  // of values that are told apart

using Cell = std::int8_t;
constexpr Cell unseen = -1;

struct Axis {
  LinearForm form;         // at least 0 in the sector
  std::size_t start = 0;   // of the repeating part
  std::size_t period = 0;  // or 0 if no position lies past `start`

  std::size_t classes() const { return start + period; }
  std::size_t class_of(std::size_t value) const { return value < start ? value : start + (value - start) % period; }
};

/// A sector with its result for each combination of the axes' classes, the last axis fastest.
struct Tile {
  std::vector<Axis> axes;
  std::vector<Cell> results;
};

/// The fitted rows of a sector, in the box around them.
class SectorBox {
 public:
  SectorBox(const Observations& data, const std::vector<LinearForm>& forms, const std::vector<std::size_t>& rows)
      : sides_(forms.size()), reach_(forms.size()) {
    for (const std::size_t row : rows) {
      for (std::size_t i = 0; i < forms.size(); ++i) {
        const auto side = static_cast<std::size_t>(forms[i].at(data.points[row])) + 1;
        reach_[i] = std::max(reach_[i], side);
        if (row < data.fitted) sides_[i] = reach_[i];
      }
    }
    double volume = 1;
    for (const std::size_t side : sides_) volume *= static_cast<double>(side);
    if (volume > static_cast<double>(max_cells_per_row * rows.size())) return;
    cells_.assign(static_cast<std::size_t>(volume), unseen);
    for (const std::size_t row : rows) {
      if (row >= data.fitted) break;
      std::size_t place = 0;
      for (std::size_t i = 0; i < forms.size(); ++i)
        place = place * sides_[i] + static_cast<std::size_t>(forms[i].at(data.points[row]));
      cells_[place] = static_cast<Cell>(data.results[row]);
    }
  }

  /// Sets the axis's start and period to those with the least sum. False if the rows do not show any.
  bool measure(std::size_t index, Axis& axis, const Budget& budget) const {
    if (cells_.empty()) return false;
    const std::size_t side = sides_[index];
    std::size_t most = side * 5 / 8;  // the rest is left to confirm them
    for (std::size_t period = 1; period <= most && 2 * period <= side; ++period) {
      budget.poll(std::ssize(cells_));
      const std::optional<std::size_t> start = start_of(index, period, most - period);
      if (!start) continue;
      axis.start = *start;
      axis.period = period;
      most = axis.classes() - 1;
    }
    if (axis.period == 0) axis.start = side;
    return axis.period != 0 || reach_[index] == side;
  }

 private:
  /// From where on the period holds, if that is at most `latest` and the period compares any rows at all.
  std::optional<std::size_t> start_of(std::size_t index, std::size_t period, std::size_t latest) const {
    std::size_t stride = 1;
    for (std::size_t i = index + 1; i < sides_.size(); ++i) stride *= sides_[i];
    const std::size_t side = sides_[index];
    bool compared = false;
    for (std::size_t value = side - period; value-- > 0;) {
      for (std::size_t block = value * stride; block < cells_.size(); block += side * stride) {
        for (std::size_t place = block; place < block + stride; ++place) {
          const Cell here = cells_[place];
          const Cell there = cells_[place + period * stride];
          if (here == unseen || there == unseen) continue;
          if (here != there) return compared && value < latest ? std::optional(value + 1) : std::nullopt;
          compared = true;
        }
      }
    }
    return compared ? std::optional(std::size_t{0}) : std::nullopt;
  }

  std::vector<std::size_t> sides_;
  std::vector<std::size_t> reach_;  // the same with the rows that test
  std::vector<Cell> cells_;
};

class SectorSearch {
 public:
  SectorSearch(const Observations& data, const Budget& budget) : data_(&data), budget_(&budget) {}

  /// Adds tiles for the `rows`, which ascend. After false, the tiles are as they were.
  bool tile(const std::vector<LinearForm>& forms, const std::vector<std::size_t>& rows, int cuts) {
    return rows.empty() || tile_whole(forms, rows) || tile_halves(forms, rows, cuts);
  }

  bool tile_halves(const std::vector<LinearForm>& forms, const std::vector<std::size_t>& rows, int cuts) {
    const std::size_t before = tiles_.size();
    for (std::size_t i = 0; cuts > 0 && i < forms.size(); ++i) {
      for (std::size_t j = i + 1; j < forms.size(); ++j) {
        if (tile_half(forms, rows, i, j, cuts) && tile_half(forms, rows, j, i, cuts)) return true;
        tiles_.resize(before);
      }
    }
    return false;
  }

  const std::vector<Tile>& tiles() const { return tiles_; }

 private:
  /// Where coordinate i is the larger. A tie goes to the later of the two.
  bool tile_half(std::vector<LinearForm> forms, const std::vector<std::size_t>& rows, std::size_t i, std::size_t j,
                 int cuts) {
    std::ranges::transform(forms[i].factors, forms[j].factors, forms[i].factors.begin(), std::minus{});
    forms[i].constant -= forms[j].constant + (i < j ? 1 : 0);
    std::vector<std::size_t> inside;
    std::ranges::copy_if(rows, std::back_inserter(inside),
                         [&](std::size_t row) { return forms[i].at(data_->points[row]) >= 0; });
    return tile(forms, inside, cuts - 1);
  }

  bool tile_whole(const std::vector<LinearForm>& forms, const std::vector<std::size_t>& rows) {
    const SectorBox box(*data_, forms, rows);
    Tile tile;
    std::size_t cells = 1;
    std::size_t repeating = 1;
    for (std::size_t i = 0; i < forms.size(); ++i) {
      Axis& axis = tile.axes.emplace_back(Axis{forms[i]});
      if (!box.measure(i, axis, *budget_)) return false;
      cells *= axis.classes();
      repeating *= std::max<std::size_t>(axis.period, 1);
    }
    std::ranges::stable_sort(tile.axes, {}, &Axis::classes);
    tile.results.assign(cells, unseen);
    std::size_t deep = 0;  // rows that lie past the first period on every axis
    for (const std::size_t row : rows) {
      if (row >= data_->fitted) break;
      std::size_t place = 0;
      bool is_deep = true;
      for (const Axis& axis : tile.axes) {
        const auto value = static_cast<std::size_t>(axis.form.at(data_->points[row]));
        place = place * axis.classes() + axis.class_of(value);
        is_deep = is_deep && (axis.period == 0 || value >= axis.classes());
      }
      const auto result = static_cast<Cell>(data_->results[row]);
      if (const Cell earlier = std::exchange(tile.results[place], result); earlier != unseen && earlier != result)
        return false;
      deep += is_deep ? 1 : 0;
    }
    if (deep < std::max(min_deep_rows, repeating / 2)) return false;
    tiles_.push_back(std::move(tile));
    return true;
  }

  const Observations* data_;
  const Budget* budget_;
  std::vector<Tile> tiles_;
};

/// The least period of a cyclic word.
std::size_t least_period(const std::vector<bool>& word) {
  std::size_t period = 1;
  while (word.size() % period != 0 ||
         !std::equal(word.begin() + static_cast<std::ptrdiff_t>(period), word.end(), word.begin()))
    ++period;
  return period;
}

/// The values whose classes are `chosen`: a repeating part with its gaps, and a list of the others.
std::vector<LinearPiece> pieces_on(const Axis& axis, const std::vector<bool>& chosen) {
  std::vector<bool> rests(axis.period);
  for (std::size_t value = axis.start; value < axis.classes(); ++value) rests[value % axis.period] = chosen[value];
  const bool repeats = std::ranges::count(rests, true) != 0;
  if (repeats) rests.resize(least_period(rests));
  const auto is_regular = [&](std::size_t value) { return repeats && rests[value % rests.size()]; };
  std::size_t from = axis.start;  // where the repeating part had best begin, so that the lists are short
  for (Int saved = 0, most_saved = 0, value = static_cast<Int>(from); value-- > 0;) {
    const auto at = static_cast<std::size_t>(value);
    if (is_regular(at)) saved += chosen[at] ? 1 : -1;
    if (saved < most_saved) continue;
    most_saved = saved;
    from = at;
  }
  std::vector<Int> gaps;
  std::vector<Int> others;
  for (std::size_t value = 0; value < axis.start; ++value) {
    if (chosen[value] != (value >= from && is_regular(value)))
      (chosen[value] ? others : gaps).push_back(static_cast<Int>(value));
  }
  std::vector<LinearPiece> pieces;
  if (repeats) {
    std::vector<Int> listed;
    for (std::size_t rest = 0; rest < rests.size(); ++rest) {
      if (rests[rest]) listed.push_back(static_cast<Int>(rest));
    }
    LinearPiece& piece = pieces.emplace_back();
    if (rests.size() > 1) piece.push_back(Constraint::among(axis.form, std::ssize(rests), listed));
    piece.push_back({axis.form, 0, {{static_cast<Int>(from), INT64_MAX}}});
    if (!gaps.empty()) piece.push_back(Constraint::among(axis.form, 0, gaps).opposite());
  }
  if (!others.empty()) pieces.push_back({Constraint::among(axis.form, 0, others)});
  return pieces;
}

/// Groups the first axis's classes by what the other axes must then meet.
void add_pieces(std::span<const Axis> axes, const std::vector<bool>& members, const LinearPiece& so_far,
                std::vector<LinearPiece>& pieces) {
  if (axes.empty()) {
    pieces.push_back(so_far);
    return;
  }
  const std::size_t classes = axes[0].classes();
  const auto width = static_cast<std::ptrdiff_t>(members.size() / classes);
  std::map<std::vector<bool>, std::vector<bool>, std::greater<>> groups;
  for (std::size_t i = 0; i < classes; ++i) {
    const auto first = members.begin() + static_cast<std::ptrdiff_t>(i) * width;
    if (std::find(first, first + width, true) == first + width) continue;
    groups.try_emplace({first, first + width}, classes).first->second[i] = true;
  }
  for (const auto& [slice, chosen] : groups) {
    for (LinearPiece& piece : pieces_on(axes[0], chosen)) {
      piece.insert(piece.begin(), so_far.begin(), so_far.end());
      if (pieces.size() <= max_pieces) add_pieces(axes.subspan(1), slice, piece, pieces);
    }
  }
}

/// Null if it takes too many pieces.
Expr where_result_is(Int result, const std::vector<Tile>& tiles, const Observations& data, const Budget& budget) {
  std::vector<LinearPiece> pieces;
  for (const Tile& tile : tiles) {
    const auto members = tile.results | transform([&](Cell cell) { return cell == result; }) | to_vector;
    add_pieces(tile.axes, members, {}, pieces);
  }
  return pieces.size() > max_pieces ? nullptr : union_of(pieces, rows_with(data, result), data, budget);
}

Expr formula_of(const std::vector<Tile>& tiles, const Observations& data, const Budget& budget) {
  const auto [least, greatest] = std::ranges::minmax(data.results);
  Expr formula = lang::number(greatest);
  for (Int result = greatest; result-- > least;) {
    const Expr here = where_result_is(result, tiles, data, budget);
    if (!here) return nullptr;
    formula = data.truth_valued ? outside(here) : cases(here, lang::number(result), formula, false);
  }
  return formula;
}

}  // namespace

Expr fit_sectors(const Observations& data, const Budget& budget) {
  const std::size_t count = data.variables.size();
  const auto [least, greatest] = std::ranges::minmax(data.results);
  if (count >= max_cuts.size() || least < 0 || greatest >= max_levels || !data.is_small()) return nullptr;
  std::vector<LinearForm> forms(count, {std::vector<Int>(count), INT64_MIN});
  std::vector<std::size_t> rows;
  for (const Observations::Point& point : data.points) {
    rows.push_back(rows.size());
    for (std::size_t i = 0; i < count; ++i) forms[i].constant = std::max(forms[i].constant, -point[i]);
  }
  for (std::size_t i = 0; i < count; ++i) forms[i].factors[i] = 1;
  SectorSearch search(data, budget);
  if (!search.tile(forms, rows, max_cuts.at(count))) return nullptr;
  Expr formula = formula_of(search.tiles(), data, budget);
  if (search.tiles().size() != 1 || (formula && formula->size < short_formula)) return formula;
  // One tile may do, and two still be simpler, as for a % 50 == b % 50.
  SectorSearch halves(data, budget);
  const Expr other = halves.tile_halves(forms, rows, 1) ? formula_of(halves.tiles(), data, budget) : nullptr;
  return other && (!formula || other->size < formula->size) && fits(data, other, budget) ? other : formula;
}

}  // namespace grundy::conjecture
