#include "cli/plot.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "cli/positions.hpp"
#include "platform/file.hpp"
#include "platform/process.hpp"

namespace grundy::cli {
namespace {

constexpr std::uint64_t max_scatter_bins = 1024;
constexpr std::uint64_t max_map_bins = 512;
// Okabe and Ito's blue and orange, which stay apart in every common colour blindness.
constexpr std::string_view blue = "#0072b2";
constexpr std::string_view orange = "#e69f00";

/// A gnuplot string in which nothing but letters and digits appears as itself.
std::string as_text(std::string_view text) {
  std::string escaped = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    escaped += byte < 128 && std::isalnum(byte) != 0 ? std::string(1, letter)
                                                     : fmt::format("\\0{:03o}", byte < ' ' ? ' ' : byte);
  }
  return escaped + "\"";
}

/// Over a short span gnuplot would put ticks between the integers.
std::string whole_ticks(std::string_view axis, std::int64_t low, std::int64_t high) {
  constexpr std::uint64_t short_span = 10;
  const bool is_short = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) <= short_span;
  return is_short ? fmt::format("set {}tics 1\n", axis) : "";
}

std::string terminal_for(const std::filesystem::path& file) {
  std::string extension = file.extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (extension == ".png") return "pngcairo size 900,640 font 'sans,11'";
  if (extension == ".svg") return "svg size 900,640 font 'sans,14' background 'white'";
  if (extension == ".pdf") return "pdfcairo size 9in,6.4in font 'sans,16'";
  throw Error(fmt::format("--plot takes a file that ends in .png, .svg or .pdf, not '{}'", file.string()));
}

}  // namespace

Plot::Plot(const Request& request, Heading heading)
    : request_(&request), heading_(std::move(heading)), terminal_(terminal_for(request.text("plot"))) {
  if (heading_.swept.empty() || heading_.swept.size() > 2)
    throw Error("--plot needs one or two swept names, such as n=0..1000");
  if (is_map() && heading_.sweeps_others)
    throw Error("a map has one position in each cell, so it cannot sweep lists too; draw their totals with --by");
  if (heading_.asked.size() > 1) throw Error("--plot draws one column; give one --show, or one of --count and --sum");
  if (!platform::is_installed("gnuplot"))
    throw Error("--plot needs gnuplot, which was not found; install it (apt install gnuplot-nox)");
  if (!platform::is_writable(std::filesystem::absolute(request.text("plot")).parent_path()))
    platform::fail_on_file("write", request.text("plot"));
}

void Plot::add(const Row& row) {
  const std::optional<std::int64_t> height = height_of(heading_, row);
  if (!is_map() && !height) return;
  const Point at{row.cells[heading_.swept[0]].as<std::int64_t>(),
                 is_map() ? row.cells[heading_.swept[1]].as<std::int64_t>() : height.value_or(0)};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    low_[axis] = std::min(low_[axis], at[axis]);
    high_[axis] = std::max(high_[axis], at[axis]);
    const int before = shift_[axis];
    const auto span = static_cast<std::uint64_t>(high_[axis]) - static_cast<std::uint64_t>(low_[axis]);
    while (span >> shift_[axis] >= (is_map() ? max_map_bins : max_scatter_bins)) ++shift_[axis];
    if (shift_[axis] == before) continue;
    for (const auto& entry : std::exchange(marks_, {})) keep(entry.second);
  }
  keep({at, height, row.evaluation.outcome == Outcome::loss});
}

/// A loss is never hidden by its neighbours.
void Plot::keep(const Mark& mark) {
  const auto [entry, fresh] = marks_.try_emplace({mark.at[0] >> shift_[0], mark.at[1] >> shift_[1]}, mark);
  if (!fresh && mark.lost && !entry->second.lost) entry->second = mark;
}

std::string Plot::scatter() const {
  std::string script = "$points << end\n";
  for (const auto& [bin, mark] : marks_) script += fmt::format("{} {} {}\n", mark.at[0], mark.at[1], mark.lost ? 1 : 0);
  const double size = std::clamp(18 / std::sqrt(static_cast<double>(marks_.size())), 0.2, 1.0);
  return script + fmt::format(
                      "end\nset grid lc '#dddddd'\nset offsets graph 0.01, graph 0.01, graph 0.03, graph 0.03\nset "
                      "autoscale fix\n"
                      "plot $points using 1:($3 == 0 ? $2 : NaN) with points pt 7 ps {0} lc '{1}' notitle, "
                      "$points using 1:($3 == 1 ? $2 : NaN) with points pt 5 ps {3} lc '{2}' notitle, "
                      "keyentry with points pt 5 lc '{2}' title 'losing position'\n",
                      size, blue, orange, std::max(size, 0.4));
}

std::string Plot::heat_map() const {
  // gnuplot wants at least two cells each way.
  const auto last = [&](std::size_t axis) {
    return std::max(high_[axis] >> shift_[axis], (low_[axis] >> shift_[axis]) + 1);
  };
  const auto centre = [&](std::int64_t bin, std::size_t axis) {
    return std::ldexp(static_cast<double>(bin) + 0.5, shift_[axis]) - 0.5;
  };
  std::string cells;
  std::string losses = "NaN NaN\n";
  std::int64_t least = 0;
  std::int64_t most = 1;
  for (std::int64_t y = low_[1] >> shift_[1]; y <= last(1); ++y, cells += '\n') {
    for (std::int64_t x = low_[0] >> shift_[0]; x <= last(0); ++x) {
      const auto found = marks_.find({x, y});
      const std::optional<std::int64_t> height = found == marks_.end() ? std::nullopt : found->second.height;
      cells += fmt::format("{} {} {}\n", centre(x, 0), centre(y, 1), height ? std::to_string(*height) : "NaN");
      if (height && found->second.lost) losses += fmt::format("{} {}\n", found->second.at[0], found->second.at[1]);
      least = std::min(least, height.value_or(0));
      most = std::max(most, height.value_or(0));
    }
  }
  const auto across = static_cast<double>(std::max(last(0) - (low_[0] >> shift_[0]), last(1) - (low_[1] >> shift_[1])));
  return whole_ticks("cb", least, most) + fmt::format(
                                              "$cells << end\n{}end\n$losses << end\n{}end\nset autoscale fix\nset "
                                              "tics out nomirror\nset cblabel {}\nset "
                                              "cbrange [{}:{}]\n"
                                              "set palette defined (0 '#04213d', 1 '{}', 2 '#d9ecf7')\n"
                                              "plot $cells with image notitle, $losses with points pt 5 ps {} lc '{}' "
                                              "notitle, keyentry with points pt 5 lc "
                                              "'{}' title 'losing position'\n",
                                              cells, losses, as_text(height_name(heading_)), least, most, blue,
                                              std::clamp(50 / across, 0.3, 2.5), orange, orange);
}

void Plot::write() const {
  if (marks_.empty()) throw Error("there are no rows to plot");
  const auto name = [&](std::size_t axis) {
    return axis < heading_.swept.size() ? heading_.names[heading_.swept[axis]] : height_name(heading_);
  };
  const std::string title =
      fmt::format("{}{}{}{}", fmt::join(request_->words, " "), request_->has("where") ? " where " : "",
                  request_->text("where"), request_->has("misere") ? ", misère" : "");
  // The picture comes back on gnuplot's output, so the file's name never reaches it.
  const std::string script = fmt::format(
      "set encoding utf8\nset terminal {} noenhanced\nset title {}\nset xlabel {}\nset ylabel {}\nset key "
      "below\n{}{}{}",
      terminal_, as_text(title), as_text(name(0)), as_text(name(1)), whole_ticks("x", low_[0], high_[0]),
      whole_ticks("y", low_[1], high_[1]), is_map() ? heat_map() : scatter());
  const platform::Finished gnuplot =
      platform::run_process({"gnuplot", "--default-settings"}, script, *request_->own_work);
  if (!gnuplot.succeeded || gnuplot.output.empty()) throw Error("gnuplot failed: " + gnuplot.errors.substr(0, 500));
  platform::replace_files({{request_->text("plot"), gnuplot.output}});
}

}  // namespace grundy::cli
