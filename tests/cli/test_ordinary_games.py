"""Seeded random games of each kind that has a plan of its own, compiled and interpreted.

GRUNDY_PLAN_SEEDS=FIRST and GRUNDY_PLAN_GAMES=COUNT try others.
"""

import os
import random
import re

from harness import Case

PAIR = "state a >= 0, b >= 0\n"
SHORT_MOVES = (
    "x in 1..# -> (a - x, b)",
    "x in 1..# -> (a, b - x)",
    "x in 1..# -> (a - x, b - x)",
    "x in [#, 1#] -> (a, b - x)",
    "x in #..1# -> (a - x, b)",
    "-> (a - #, b + 1)",
    "if (a + b) % # == 0 -> (a - 1, b)",
    "if a % 2 == 0 -> (a, b - #)",
    "x in 1..# if b > x + # -> (a - 1, b - x)",
)
TOTALS = ("--sum g", "--sum 'g * b + a'", "--where lose --count", "--count --by g", "--where win --sum b --by 'a % 3'")


class Maker(random.Random):
    """Each kind gives the rules and the rest of a `table` command."""

    def numbered(self, text):
        return re.sub("#", lambda _: str(self.randint(1, 5)), text)

    def moves(self, choices, most=3, end=lambda: ""):
        return self.numbered("".join(f"move {self.choice(choices)}{end()}\n" for _ in range(self.randint(2, most))))

    def misere(self):
        return self.choice(("", "", "", " --misere"))

    def narrow(self):
        lines = self.moves(SHORT_MOVES[:5])
        box = self.choice(("a=0..3 b=0..3000", "a=0..3000 b=1..2", "a=2..70 b=0..90", "a=0..1 b=1500..2600"))
        if self.random() < 0.5:
            mirrored = re.sub(r"\(a(.*), b(.*)\)", r"(a\2, b\1)", lines)
            lines = f"symmetric a, b\n{lines}{mirrored}"
        return PAIR + lines, f"{box} {self.choice(TOTALS)}{self.misere()}"

    def totals(self):
        box = self.choice(("a=0..70 b=0..1100", "a=5..90 b=a..120", "a=0..100 b=0..a"))
        return PAIR + self.moves(SHORT_MOVES, 4), f"{box} {self.choice(TOTALS)}{self.misere()}"

    def swept(self):
        lines = (
            "x in 1..k -> (a - x, b)",
            "x in 1..k -> (a, b - x)",
            "x in k..k + # -> (a - x, b - x)",
            "-> (a - k, b)",
            "if a % k == 0 -> (a, b - 1)",
            "x in [1, k] -> (a, b - x)",
            "x in 1..min(k, a) -> (a - x, b + 1)",
        )
        values = self.choice(("1..3", "[2,7,9]", "[1,33,70]"))
        total = self.choice(("--sum g --by k", "--sum 'g * k'", "--where lose --count --by k"))
        return f"param k\n{PAIR}{self.moves(lines)}", f"k={values} a=0..95 b=0..90 {total}{self.misere()}"

    def member(self):
        members = self.choice(
            (
                "set = primes(9000)",
                "set = [i * i - 50 for i in 0..99]",
                "list = [i * 7919 % 9001 for i in 1..2000]",
                "set = [i ** 5 for i in 0..200]",
                "set = 64..127",
            )
        )
        tests = (
            "n + x in L",
            "n - x - 3# in L",
            "n - 2 * x not in L",
            "n * x in L",
            "x in L or n in L",
            "n + x in L and n % 3 != 0",
        )
        lines = self.moves([f"x in 1..{most} if {test} -> n - x" for test in tests for most in ("#", "1#", "7#")], 2)
        return f"param L: {members}\nstate n >= 0\n{lines}", f"n=0..9100 --sum 'g * n'{self.misere()}"

    def scores(self):
        points = ("#", "a * b % 7", "b - # * a", "-(a + b) % 1#", "10000000 * a", "[3, -1, 4][(a + b) % 3]")
        lines = self.moves((*SHORT_MOVES, "x in 1..a -> (a - x, b)"), end=lambda: f" score {self.choice(points)}")
        total = self.choice(("--sum margin", "--sum 'margin * b'", "--count --by outcome", "--where draw --count", ""))
        return PAIR + lines, f"{self.choice(('a=0..40 b=0..60', 'a=0..2 b=0..2500'))} {total}"

    def intervals(self):
        head = self.numbered(
            "param n\nparam piles: list = [i * i % 1# - # for i in 1..n]\n"
            "state first >= 1, last >= 0\nstart first = 1, last = n\n"
        )
        lines = [
            "if first <= last -> (first + 1, last) score piles[first - 1]",
            "if first < last -> (first, last - 1) score piles[last - 1]",
            "if first < last -> (first + 2, last) score piles[first - 1] + piles[first]",
            "if first < last -> (first + 1, last - 1) score piles[first - 1] * piles[last - 1]",
            "if first < last -> (first + 1, last) score sum(piles[first - #:last + 1])",
            "x in 1..# if first + x <= last -> (first, last - x) score x",
        ]
        if self.random() < 0.3:
            lines = [re.sub(r" -> (.*) score (.*)", r" and (\2) % 3 != 0 -> \1", line) for line in lines]
        return head + self.moves(lines), self.choice(("n=[1,2,150]", "n=60 first=1..n last=0..n"))

    def universe(self):
        if self.random() < 0.5:
            head = f"state s: set\nstart s = {self.choice(('divisors(360) - [1]', '[i * i for i in 5..14]'))}\n"
            lines = (
                "d in s -> [e for e in s if e % d != 0]",
                "d in s if d % # == 0 -> [e for e in s if gcd(e, d) < # + 1 and e != d]",
                "d in s if 2 * d in s -> s - [d, 2 * d]",
                "d in s if d + # not in s -> [e for e in s if e < d]",
                "d in s, e in s if e > d and (d + e) % 1# == 0 -> s - [d, e]",
            )
        else:
            head = "state s: set of list\nstart s = [(r, c) for r in 0..2 for c in 0..3]\n"
            lines = (
                "(r, c) in s if [r + 1, c] in s -> s - [(r, c), (r + 1, c)]",
                "(r, c) in s if [r, c + 1] not in s -> s - [(r, c)]",
                "(r, c) in s -> [p for p in s if p[0] < r or p[1] < c]",
                "(r, c) in s, d in [-1, 1] if [r + 1, c + d] in s -> s - [(r, c), (r + 1, c + d)]",
            )
        return head + self.moves(lines), self.choice(("", "--outcome")) + self.misere()

    def unrolled(self):
        lines = (
            "i in 0..len(h) - 1, x in 1..h[i] -> replace(h, i, h[i] - x)",
            "i in 0..len(h) - 1, x in [#, #] if x <= h[i] -> replace(h, i, h[i] - x)",
            "i in 1..len(h) - 1, x in 1..min(h[i - 1], h[i]) -> replace(replace(h, i - 1, h[i - 1] - x), i, h[i] - x)",
            "x in 1..min(h) -> [e - x for e in h]",
            "if max(h) > 0 -> [e / 2 for e in h]",
            "e in h, x in 1..# if x <= e and sum(h) % 2 == 0 -> h - [e] + [e - x]",
            "i in 0..len(h) - 1, x in 1..# if x <= h[i] -> h[:i] + [h[i] - x] + h[i + 1:]",
            "x in 1..h[0] -> h[1:] + [h[0] - x]",
            "if h[0] > 0 -> replace(h, 0, h[0] - #)",
        )
        kind = self.choice(("list", "multiset"))
        return (
            f"state h: {kind}\n{self.moves(lines)}",
            f"'h=[[9,4,12],[3,3,3],[5,0,6,7],[13,20],[9,-1]]'{self.misere()}",
        )


class OrdinaryGames(Case):
    def agree(self, kind, games):
        first = int(os.environ.get("GRUNDY_PLAN_SEEDS", 1))
        for seed in range(first, first + int(os.environ.get("GRUNDY_PLAN_GAMES", games))):
            rules, rest = kind(Maker(seed))
            self.write("a.game", rules)
            with self.subTest(seed=seed, rules=rules, command=rest):
                plain = self.text(f"table a.game {rest} --format csv --engine plain")
                self.assertEqual(self.run_grundy(f"table a.game {rest} --format csv --engine native"), (plain, ""))

    def test_long_thin_sweeps(self):
        self.agree(Maker.narrow, 6)

    def test_totals_and_groups(self):
        self.agree(Maker.totals, 6)

    def test_swept_parameters(self):
        self.agree(Maker.swept, 4)

    def test_membership_in_a_constant_list(self):
        self.agree(Maker.member, 5)

    def test_scores(self):
        self.agree(Maker.scores, 6)

    def test_intervals(self):
        self.agree(Maker.intervals, 5)

    def test_sets_in_a_known_universe(self):
        self.agree(Maker.universe, 10)

    def test_lists_that_keep_their_length(self):
        self.agree(Maker.unrolled, 4)

    def test_a_list_with_a_negative_element_has_no_cell(self):
        moves = "move x in 1..h[0] -> [h[0] - x, h[1]]\nmove x in 1..h[1] -> [h[1] - x, h[0]]\n"
        self.write("a.game", f"state h: list\n{moves}")
        sweep = "table a.game a=0..60 b=-1..60 h=[a,b] --where b<0 --engine native"
        self.assertEqual(self.column(sweep, "g"), list(range(61)))
        self.assertEqual(
            self.text("table a.game a=0..60 b=-1..60 h=[a,b] --count --where win --engine native"), "3720\n"
        )

    def test_sums_of_slices_and_searches_of_a_long_list(self):
        piles = [i * 7919 % 601 - 300 for i in range(400)]
        places = (-500, -400, -399, -1, 1, 7, 9, 299, 399, 400, 401)
        self.write(
            "a.game",
            f"param P: list = {piles}\nstate i, j, k >= 0\n"
            "move if i < 0 or i in P -> (i, j, k - 1) score sum(P[i:j])\n",
        )
        bindings = ",".join(map(str, places))
        expected = [sum(piles[i:j]) if i < 0 or i in piles else 0 for i in places for j in places]
        for engine in ("native", "plain"):
            self.assertEqual(
                self.column(f"table a.game i=[{bindings}] j=[{bindings}] k=1 --engine {engine}", "margin"), expected
            )

    def test_a_swept_parameter_is_compiled_once_for_each_size(self):
        self.write("compiler", '#!/bin/sh\necho >> runs\nexec c++ "$@"\n').chmod(0o755)
        self.write("a.game", f"param k\n{PAIR}move x in 1..k -> (a - x, b)\nmove x in 1..k -> (a, b - x)\n")
        total = self.text("table a.game k=9..15 a=0..199 b=0..199 --sum g --engine native", env={"CXX": "./compiler"})
        expected = sum(a % (k + 1) ^ b % (k + 1) for k in range(9, 16) for a in range(200) for b in range(200))
        self.assertEqual(int(total), expected)
        self.assertLessEqual(len((self.folder / "runs").read_text()), 2)

    def test_the_plan_does_not_depend_on_the_spelling(self):
        pair = PAIR + "start a = 9, b = 9\n"
        left, down = "move x in 1..3 -> (a - x, b)\n", "move x in 1..b -> (a, b - x)\n"
        member = "state n >= 0\nstart n = 9\nmove x in 1..9 if n + x in L -> n - x\n"
        heaps = "state h: multiset\nstart h = [9, 9, 9]\n"
        chomp = "state s: set\nstart s = divisors(720)\n"
        for spellings in (
            (
                pair + left + down,
                pair + down + left,
                pair + "def less(n, x) = n - x\nmove x in 1..3 -> (less(a, x), b)\n" + down,
                pair + "move x in [3, 1, 2] -> (a - x, b)\n" + down,
                pair + "move x in set([1, 2, 3]) -> (a - x, b)\n" + down,
                pair + "move x in 1..a if x < 4 -> (a - x, b)\nmove y in 0..b if y < b -> (a, y)\n",
                "state a, b\nwhere a >= 0 and b >= 0\nstart a = 9, b = 9\n" + left + down,
            ),
            tuple(f"param L: {kind} = primes(999)\n{member}" for kind in ("set", "list", "multiset")),
            (
                heaps + "move i in 0..len(h) - 1, x in 1..h[i] -> replace(h, i, h[i] - x)\n",
                heaps + "move i in 0..len(h) - 1, y in 0..h[i] - 1 -> replace(h, i, y)\n",
                heaps + "move i in 0..len(h) - 1, x in 1..h[i] -> h[:i] + [h[i] - x] + h[i + 1:]\n",
                heaps + "move e in h, x in 1..e -> h - [e] + [e - x]\n",
            ),
            (
                chomp + "move d in s -> [e for e in s if e % d != 0]\n",
                chomp + "def divides(d, e) = e % d == 0\nmove d in s -> s - [e for e in s if divides(d, e)]\n",
            ),
        ):
            plans = []
            for rules in spellings:
                self.write("a.game", rules)
                plans.append(self.json("check a.game")["plan"])
            self.assertEqual(plans, plans[:1] * len(plans))
            self.assertNotIn("hash table", plans[0])
