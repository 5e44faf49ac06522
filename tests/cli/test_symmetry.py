"""A false `symmetric` or `canonical` line changes no answer, and a true one is used."""

import random
import re

from harness import Case

PAIR = "state a >= 0, b >= 0\n"
TRIPLE = "state a >= 0, b >= 0, c >= 0\n"
NIM = "move x in 1..a -> (a - x, b)\nmove x in 1..b -> (a, b - x)\n"

# Lines about the heap P, beside the heap Q. Each # is a small number.
LINES = (
    "move x in 1..# -> <P - x; Q>",
    "move x in [#, #] if P > Q + # -> <P - x; Q>",
    "move x in 1..P, y in 0..# if x + y != Q -> <P - x; Q - y>",
    "move x in 1..P if all(x % d != 1 or Q < d for d in 2..#) -> <P - x; Q>",
    "move (x, y) in [(#, 0), (1, #)] if abs(P - Q) >= # -> <P - x; Q - y>",
    "move if P > # -> <P / 2; min(Q, P - #)>",
    "move x in 1..P - 1 -> parts(<x; Q / 2>, <P - x - 1; #>)",
)
SLIPS = (("> ", ">= "), (">", "<"), ("+", "-"), ("min", "max"), ("all", "any"), ("!=", "=="), ("Q", "P"))


def on(line, p, q):
    line = re.sub(r"<([^<>;]*); ([^<>;]*)>", r"(\1, \2)" if p == "a" else r"(\2, \1)", line)
    return line.replace("P", p).replace("Q", q) + "\n"


class Symmetry(Case):
    def is_used(self, rules, position):
        self.write("a.game", rules)
        out, err = self.start(f"check a.game {position} --format json").communicate()
        self.assertIn('"plan"', out, err)
        return "is not used" not in out

    def assert_line_changes_nothing(self, rules, line, *commands):
        for command in commands:
            replies = []
            for text in (rules, f"{rules}{line}\n"):
                self.write("a.game", text)
                process = self.start(command)
                replies.append((process.communicate("", timeout=300)[0], process.returncode))
            self.assertEqual(replies[1], replies[0], f"{command}\n{rules}")
            self.assertTrue(replies[0][0], command)

    def test_true_lines_are_proved(self):
        for game in (
            "wythoff a=1 b=2",
            "euclid a=1 b=2",
            "turning-corners x=1 y=2",
            "docs/examples/two_piles.game a=1 b=2",
        ):
            self.assertNotIn("is not used", self.json("check " + game)["plan"])
        for rules in (
            "move x in 0..a - 1 -> (x, a - 1 - x)\nmove y in 0..b - 1 -> (y, -y + b - 1)\n",
            "where abs(a - b) <= 9 and a + b != 7\nmove if a > b -> (a - 1, b)\nmove if a < b -> (a, b - 1)\n",
            "move (x, y) in [(1, 2), (2, 1)] -> (a - x, b - y) score a * b\n",
            "move x in 0..a, y in 0..b if x + y in [a, b] and x + y > 0 -> (a - x, b - y)\n",
        ):
            self.assertTrue(self.is_used(f"{PAIR}symmetric a, b\n{rules}", "a=1 b=2"), rules)
        equal = "move i in 0..1, j in 0..1, k in 0..1, x in 1..max(a, b, c) if i + j + k > 0 -> (a-i*x, b-j*x, c-k*x)"
        self.assertTrue(self.is_used(f"{TRIPLE}symmetric a, b, c\n{equal}", "a=1 b=2 c=0"))

    def test_nearly_true_lines_are_not(self):
        for rules in (
            f"state a >= 0, 0 <= b <= 1e15\n{NIM}",
            f"{PAIR}where a != 1e15\n{NIM}",
            f"{PAIR}{NIM}move if a == 1e15 and b == 3 -> (0, 0)\n",
            f"{PAIR}move -> (a - 1, b) score 1\nmove -> (a, b - 1) score b > 1e15 ? 2 : 1\n",
            f"{PAIR}move if [a, b][0] > 1e15 -> (0, 0)\n",
            f"{PAIR}move x in 1..a, y in 1..b if x > y + 1e15 -> (0, 0)\n",
            f"{PAIR}move if any(x > y + 1e15 for x in [a] for y in [b]) -> (0, 0)\n",
            f"{PAIR}move (x, y) in [[a, b]][0:1] if x > 1e15 -> (0, 0)\n",
        ):
            self.assertFalse(self.is_used(rules + "symmetric a, b", "a=1 b=2"), rules)
        turning = "move -> (a - 1, b - 2, c)\nmove -> (a, b - 1, c - 2)\nmove -> (a - 2, b, c - 1)"
        self.assertFalse(self.is_used(f"{TRIPLE}symmetric a, b, c\n{turning}", "a=0 b=0 c=0"))

    def test_a_group_cannot_lean_on_a_false_one(self):
        rules = "state a >= 0, b >= 0, c >= 0, d >= 0\nmove if a + b > 0 -> (0, 0, a, b)\nmove -> (a, b, c - 1, d)\n"
        self.assert_line_changes_nothing(
            rules, "symmetric a, b\nsymmetric c, d", "table a.game a=0..2 b=0..2 c=0..1 d=0..1 --format csv"
        )

    def test_random_games_with_a_slip_keep_their_values(self):
        dice = random.Random(1)
        dropped = 0
        for _ in range(40):
            lines = [re.sub("#", lambda _: str(dice.randint(1, 4)), line) for line in dice.sample(LINES[:6], 2)]
            lines += [LINES[6].replace("#", "0")] * (dice.random() < 0.3)
            rules = PAIR + "".join(on(line, "a", "b") for line in lines)
            self.assertTrue(self.is_used(rules + "".join(on(x, "b", "a") for x in lines) + "symmetric a, b", "a=0 b=0"))
            head, tail = lines[0].split(" -> ")
            slips = [(old, new) for old, new in SLIPS if old in head]
            lines[0] = f"{head.replace(*dice.choice(slips), 1)} -> {tail}" if slips else lines[1]
            rules += "".join(on(line, "b", "a") for line in lines)
            dropped += not self.is_used(rules + "symmetric a, b", "a=0 b=0")
            self.assert_line_changes_nothing(rules, "symmetric a, b", "table a.game a=0..9 b=0..9 --format csv")
        self.assertGreater(dropped, 30)

    def test_a_large_job_uses_a_true_canonical_line_and_no_false_one(self):
        nim = "state h: list\nmove i in 0..len(h) - 1, x in 1..h[i] -> replace(h, i, h[i] - x)\n"
        self.write("a.game", nim + "canonical sorted(h)")
        self.assertEqual(self.json("solve a.game h=7,7,7,7,7,7,7,7,7,6 --memory 64M")["grundy"], 1)
        self.write("a.game", nim + "canonical [min(x, 3) for x in h]")
        self.assertEqual(self.json("solve a.game h=11,10,9,8,7,6")["grundy"], 11 ^ 10 ^ 9 ^ 8 ^ 7 ^ 6)
        self.write("a.game", nim + "canonical h[:1] == [10] ? [] : sorted(h)")
        self.fails("table a.game n=9..10 h=[n,7,7,7,7,7,7,7,7]", "cannot be trusted", "'canonical'", "h=[10")

    def test_a_canonical_line_that_is_false_only_near_the_start_changes_nothing(self):
        moves = (
            "move i in 0..len(h) - 1, x in 1..h[i] -> replace(h, i, h[i] - x)\nmove if h == [40, 26, 50] -> [0, 0, 0]\n"
        )
        self.write("a.game", "state h: list\ncanonical sorted(h)\n" + moves)
        found = [self.json(f"solve a.game h={heaps}")["outcome"] for heaps in ("41,27,51", "40,27,51", "41,26,50")]
        self.assertEqual(found, ["loss", "win", "loss"])

    def test_no_command_trusts_a_false_line(self):
        lopsided = PAIR + "move x in 1..a -> (a - x, b)\nmove x in 1..2 -> (a, b - x)\n"
        for line in ("symmetric a, b", "canonical (min(a, b), max(a, b))"):
            self.assert_line_changes_nothing(
                lopsided,
                line,
                "solve a.game a=3 b=0",
                "solve a.game a=3 b=0 + a.game a=4 b=1 --misere",
                "table a.game a=0..900 b=0..900 --sum g",
                "verify a.game 'g == a xor b % 3' a=0..9 b=0..9",
                "count a.game a=0..4 b=0..4 --heaps 3",
                "quotient a.game a=3 b=0",
            )
            self.assert_line_changes_nothing("loopy\n" + lopsided, line, "table a.game a=0..4 b=0..4")
            self.assertEqual(self.json("check a.game a=3 b=0", 1)["verdict"], "refuted")
        scoring = PAIR + "move -> (a - 1, b) score 1\nmove -> (a, b - 1) score 2\n"
        self.assert_line_changes_nothing(scoring, "symmetric a, b", "table a.game a=0..3 b=0..3")
        heap = "state n >= 0\nmove x in 1..2 -> n - x\n"
        self.assert_line_changes_nothing(heap, "canonical n % 2", "period a.game", "quotient a.game n=11")
        self.assert_line_changes_nothing(heap, "canonical n == 1e12 ? 0 : n", "solve a.game n=1e12")
        row = "state h: list\nmove x in h[:1] -> h[1:]\nmove if h[:1] == [2] -> []\n"
        self.assert_line_changes_nothing(row, "canonical sorted(h)", "solve a.game h=2,1")
