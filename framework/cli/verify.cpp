#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/positions.hpp"
#include "cli/sheet.hpp"
#include "platform/words.hpp"

namespace grundy::cli {

Exit run_verify(const Request& request) {
  const bool has_claim = !request.has("bfile") || std::ranges::any_of(request.bindings(), is_claim);
  const std::string claim = has_claim ? request.claim() : "";
  const LoadedGame game = request.game();
  const bool text = request.format() == "text";
  const bool explains = text && !request.has("all");
  std::optional<Sheet> sheet;
  const VerifyResult result = game.verify(
      {.claim = claim,
       .bindings = request.bindings(has_claim),
       .where = request.text("where"),
       .all = request.has("all"),
       .outcome = request.has("outcome"),
       .explain = explains,
       .stream = {[&](const Heading& heading) { sheet.emplace(request.format(), heading, "counterexamples"); },
                  [&](const Row& row) {
                    if (!explains) sheet->add(row.cells);
                  }},
       .bfile = request.text("bfile"),
       .show = request.shown,
       .by = request.text("by"),
       .sum = request.text("sum"),
       .count = request.has("count"),
       .offset = request.number("offset", INT64_MIN)});
  if (!request.leads) return answered;
  report_unknown(result.unknown, game.options().bound);
  const std::string checked = platform::counted(result.checked, "position");
  if (!text) {
    sheet->finish(to_value(result));
  } else if (!result.counterexample) {
    print(fmt::format("The claim holds at {}{}.\n", checked,
                      result.holds() ? ", all that were swept" : ", and is undecided at the rest"));
  } else if (explains) {
    print(show_counterexample(result.heading, *result.counterexample));
  } else {
    sheet->finish();
    print(fmt::format("Refuted at {} of {}.\n", result.failed, checked));
  }
  if (result.counterexample) return refuted;
  return result.holds() ? answered : undecided;
}

}  // namespace grundy::cli
