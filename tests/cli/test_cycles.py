"""Games with cycles, against retrograde analysis of whole sums."""

import itertools
import json
import random

from harness import Case

TOKEN = "state v >= 0\nloopy\nmove w in A[v] -> w\n"


def retrograde(options, misere=False):
    """The outcome of each key of `options`."""
    found = {}
    while settled := {
        position: "win" if "loss" in outcomes or (misere and not outcomes) else "loss"
        for position, targets in options.items()
        if position not in found and ("loss" in (outcomes := set(map(found.get, targets))) or outcomes <= {"win"})
    }:
        found |= settled
    return dict.fromkeys(options, "draw") | found


def sum_of(first, second):
    return {(p, q): [(o, q) for o in first[p]] + [(p, o) for o in second[q]] for p in first for q in second}


def smith(options):
    """By definition: the value and the exits of each position, where k means a loss beside a Nim heap of k."""
    nim = {heap: range(heap) for heap in range(max(map(len, options.values())) + 1)}
    finite = {p: heap for (p, heap), outcome in retrograde(sum_of(options, nim)).items() if outcome == "loss"}
    exits = {p: sorted({finite[o] for o in options[p] if o in finite}) for p in options if p not in finite}
    return {p: (finite.get(p), exits.get(p)) for p in options}


def digraph(dice):
    size = dice.randint(2, 11)
    back = dice.choice((0.05, 0.15, 0.3))
    return {v: [w for w in range(size) if dice.random() < (0.4 if w < v else back)] for v in range(size)}


class Cycles(Case):
    def token(self, name, options):
        self.write(name, f"param A: list of list = {list(options.values())}\n{TOKEN}")

    def test_values_on_random_digraphs(self):
        kinds = set()
        for seed in range(60):
            options = digraph(random.Random(seed))
            self.token("a.game", options)
            sweep = f"table a.game v=0..{len(options) - 1}"
            with self.subTest(options=options):
                rows = self.json(sweep)["rows"]
                self.assertEqual({row["v"]: (row["g"], row["exits"]) for row in rows}, smith(options))
                outcomes = list(retrograde(options).values())
                self.assertEqual([row["outcome"] for row in rows], outcomes)
                self.assertEqual(self.column(f"{sweep} --outcome", "outcome"), outcomes)
                self.assertEqual(self.column(f"{sweep} --misere", "outcome"), list(retrograde(options, True).values()))
                kinds |= {(row["outcome"], row["g"] is None) for row in rows}
        self.assertEqual(len(kinds), 4)

    def test_sums_and_their_moves(self):
        seen = set()
        for seed in range(40):
            dice = random.Random(seed)
            first, second = digraph(dice), digraph(dice)
            self.token("a.game", first)
            self.token("b.game", second)
            whole = sum_of(sum_of(first, second), {heap: range(heap) for heap in range(4)})
            outcomes = retrograde(whole)
            for position in dice.sample(sorted(whole), 4):
                (p, q), heap = position
                with self.subTest(first=first, second=second, position=position):
                    reply = self.json(f"solve a.game v={p} + b.game v={q} + nim {heap}")
                    after = [outcomes[option] for option in whole[position]]
                    self.assertEqual(reply["outcome"], outcomes[position])
                    self.assertEqual(len(reply["winning_moves"]), after.count("loss"))
                    if reply["outcome"] == "draw":
                        self.assertEqual(len(reply["drawing_moves"]), after.count("draw"))
                    seen.add(reply["outcome"])
        self.assertEqual(seen, {"win", "loss", "draw"})

    def test_nothing_is_claimed_that_depends_on_what_lies_past_the_bound(self):
        unknown = known = 0
        for seed in range(60):
            options = digraph(random.Random(seed))
            self.token("a.game", options)
            bound = len(options) - 2
            values, outcomes = smith(options), retrograde(options)
            with self.subTest(options=options):
                process = self.start(f"table a.game v=0..{bound} --bound {bound} --format json")
                for row in json.loads(process.communicate()[0])["rows"]:
                    self.assertIn((row["g"], row["exits"]), (values[row["v"]], (None, None)))
                    self.assertIn(row["outcome"], (outcomes[row["v"]], "unknown"))
                    unknown += row["outcome"] == "unknown"
                    known += row["g"] is not None
        self.assertGreater(min(unknown, known), 20)

    def test_compiled_tables_of_numbers(self):
        steps = [step for step in itertools.product(range(-3, 2), repeat=2) if step != (0, 0)]
        for seed in range(5):
            dice = random.Random(seed)
            lines = [
                (*step, dice.randint(1, 3) if min(step) < 0 and max(step) <= 0 else 3) for step in dice.sample(steps, 5)
            ]
            lines += [(1, -1, 4), (-1, 1, 4)]
            rules = "".join(f"move if (a + b) % {m} == 0 -> (a + {da}, b + {db})\n" for da, db, m in lines)
            self.write("a.game", f"state 0 <= a <= 11, 0 <= b <= 9\nloopy\n{rules}")
            box = list(itertools.product(range(12), range(10)))
            options = {
                (a, b): [(a + da, b + db) for da, db, m in lines if (a + b) % m == 0 and (a + da, b + db) in box]
                for a, b in box
            }
            sweep = "table a.game a=0..11 b=0..9 --engine native"
            with self.subTest(rules=rules):
                self.assertEqual(
                    [(row["g"], row["exits"]) for row in self.json(sweep)["rows"]], [*smith(options).values()]
                )
                for flag, misere in (("--outcome", False), ("--misere", True)):
                    self.assertEqual(self.column(f"{sweep} {flag}", "outcome"), [*retrograde(options, misere).values()])

    def test_a_canonical_line_keeps_the_exits(self):
        moves = "move x in 1..a -> (a - x, b)\nmove x in 1..b -> (a, b - x)\nmove if a + b == 3 -> (a, b)\n"
        self.write("a.game", f"loopy\nstate a >= 0, b >= 0\ncanonical (min(a, b), max(a, b))\n{moves}")
        self.assertEqual(self.json("solve a.game a=2 b=1")["exits"], [0, 1, 2])

    def test_the_bound_limits_the_number_of_parts(self):
        self.write("a.game", "loopy\nstate n >= 0\nmove if n > 0 -> n - 1\nmove if n == 2 -> parts(2, 1)\n")
        self.assertEqual(self.json("solve a.game n=2 --bound 5 --timeout 60")["outcome"], "loss")

    def test_claims_and_text(self):
        self.token("a.game", {0: [], 1: [0], 2: [2, 0, 1], 3: [3, 1]})
        self.assertIn("wins (value ∞{0, 1})", self.text("solve a.game v=2"))
        self.assertIn("Drawing moves:", self.text("solve a.game v=3"))
        self.text("verify a.game 'finite <=> v < 2' v=0..3")
        self.text("verify a.game 'not finite => (win <=> 0 in exits)' v=0..3")
        self.text("verify a.game 'finite or 0 in exits' v=0..3", 1)
