"""Misère theory as a user meets it. The orders are those that Plambeck and Siegel published."""

import json

from harness import BUILD, Case

KAYLES = "state n >= 0\nmove k in 1..2, a in 0..n - k -> parts(a, n - k - a)\n"


class Quotients(Case):
    def summary(self, line, status=0):
        found = self.json("quotient " + line, status)
        return tuple(found[name] for name in ("verdict", "order", "losing", "period", "preperiod"))

    def test_proved_and_partial(self):
        self.assertEqual(self.summary("kayles"), ("proved", 40, 9, 12, 71))
        self.assertEqual(self.summary("kayles --engine plain"), ("proved", 40, 9, 12, 71))
        self.assertEqual(self.summary("octal:0.152"), ("proved", 34, 6, 48, 25))
        self.assertEqual(self.summary("octal:0.07 --max 30"), ("partial", 360, 65, None, None))
        self.assertEqual(self.summary("kayles --max 0"), ("partial", 1, 0, None, None))
        self.assertEqual(self.summary("nim --max 8"), ("partial", 18, 2, None, None))

    def test_a_period_needs_its_whole_window(self):
        self.assertEqual(self.summary("kayles --max 166")[0], "partial")
        self.assertEqual(self.summary("kayles --max 167")[0], "proved")

    def test_rules_and_positions(self):
        self.write("k.game", KAYLES)
        self.assertEqual(
            self.json("quotient k.game --max 30 --engine plain")["phi"], self.json("quotient kayles --max 30")["phi"]
        )
        self.assertEqual(self.summary("k.game"), self.summary("kayles"))
        self.assertEqual(self.summary("k.game n=12"), ("proved", 24, 8, None, None))
        self.write("from2.game", "state 2 <= n <= 5\nmove x in 1..n - 2 -> n - x\n")
        found = self.json("quotient from2.game --max 9")
        self.assertEqual(found["phi"], [None, None, "1", "a", "b", "ab"])

    def test_a_limit_leaves_the_last_verified_quotient(self):
        for limit in ("--memory 2M", "--timeout 0.3", "--patience 0.3", "--timeout 0.3 --out q.jsonl"):
            found = self.json("quotient octal:0.26 " + limit, 3)
            self.assertTrue(found["stopped"])
            again = self.json(f"quotient octal:0.26 --max {found['last_heap']}")
            self.assertEqual(found | {"stopped": None}, again)

    def test_a_family_is_kept_and_resumed(self):
        line = "quotient octal:0.3? --max 24 --out q.jsonl"
        first = self.json(line, 3)
        self.assertEqual([row["order"] for row in first["rows"] if row["game"] == "octal:0.34"], [12])
        path = self.folder / "q.jsonl"
        lines = path.read_text().splitlines()
        path.write_text("\n".join(lines[:5]) + "\n")
        self.assertEqual(self.json(line, 3), first)
        self.assertEqual(len(path.read_text().splitlines()), 8)
        self.assertEqual(
            self.json("quotient octal:0.34 --max 24 --out q.jsonl", 0), self.json("quotient octal:0.34 --max 24")
        )
        path.write_text(json.dumps(json.loads(lines[0]) | {"losing": 99}) + "\n")
        self.fails(line, "q.jsonl:1", "P-portion")

    def test_a_family_on_ranks(self):
        if not (BUILD / "bin/grundy-mpi").exists():
            self.skipTest("built without MPI")
        line = "quotient octal:0.3? --max 16"
        self.assertEqual(
            self.json(line, 3, program=("mpirun", "-n", "3", BUILD / "bin/grundy-mpi")), self.json(line, 3)
        )

    def test_refusals(self):
        self.write("loop.game", "state 0 <= n <= 2\nmove -> (n + 1) % 3\n")
        self.fails("quotient loop.game", "cycle")
        self.fails("quotient stone-game piles=[1,2]", "decided by points")
        self.fails("quotient kayles n=5 --max 3", "one position")
        self.fails("quotient kayles --patience 0", "--patience")
        self.fails("solve kayles 5 --form", "--misere")

    def test_a_bounded_game_is_covered_whole(self):
        moves = "\nmove x in 1..2 -> n - x"
        for state in (
            "state 0 <= n <= 30",
            "param k = 31\nstate n >= 0\nwhere n < k",
            "state n >= 0\nwhere n * n < 961",
        ):
            self.write("b.game", state + moves)
            found = self.json("quotient b.game")
            self.assertEqual((found["verdict"], found["order"], found["last_heap"]), ("proved", 6, 30))
            self.assertEqual(self.summary("b.game --max 29")[0], "partial")
        for state in ("state n >= 0\nwhere n <= 30 or n == 1e12", "state -5 <= n <= 30\nwhere n != -1 and n != -2"):
            self.write("b.game", state + moves)
            self.assertEqual(self.summary("b.game", 3)[0], "partial")


class Sums(Case):
    def test_a_heap_that_never_splits_has_a_value_at_any_size(self):
        self.assertEqual(self.json("solve octal:0.1220232 n=1e15 --misere")["grundy"], 1)
        for game in ("octal:0.123", "octal:0.312", "octal:0.1220232"):
            far = self.column(f"table {game} n=1e15 --misere", "g")
            self.assertEqual([self.json(f"solve {game} n=1e15 --misere")["grundy"]], far)

    def test_small_sums_get_the_reply_of_plain_play(self):
        for line in (
            "nim 3 4 5",
            "nim 1 1",
            "nim 0",
            "kayles 5 9 3",
            "kayles 4 4",
            "kayles 7 + nim 4",
            "lasker 3 4",
            "octal:0.07 10 12",
            "subtract:2,3 7 9 11",
            "cram 'board=.../...' + kayles 5",
            "grundys-game 13",
        ):
            for flags in ("", "--outcome", "--explain"):
                command = f"solve {line} --misere {flags}"
                self.assertEqual(self.json(command), self.json(command + " --engine plain"), command)

    def test_a_winning_move_in_a_large_sum_leads_to_a_loss(self):
        for game, heaps in (
            ("kayles", [100, 200, 10**15]),
            ("octal:0.123", [10**18, 79]),
            ("nim", [10**9, 10**9, 5]),
            ("nim", [10**12, 1, 1]),
            ("kayles", [10**15]),
        ):
            found = self.json(f"solve {game} {' '.join(map(str, heaps))} --misere")
            self.assertEqual(found["outcome"], "win")
            self.assertEqual(found["grundy"] is None, game != "nim")
            move = found["winning_moves"][0]
            left = [heap for part, heap in enumerate(heaps) if part != move.get("part", 0)]
            left += [part["n"] for part in (move["to"] if isinstance(move["to"], list) else [move["to"]])]
            self.assertEqual(self.json(f"solve {game} {' '.join(map(str, left))} --misere")["outcome"], "loss")

    def test_genus_and_form(self):
        def theory(line):
            found = self.json(f"solve {line} --misere --form")
            return found["genus"], found["tame"], found["form"]

        self.assertEqual(theory("kayles 5"), ([4, 1, 4, 6], False, [1, 2, 3, [2, 3]]))
        self.assertEqual(theory("nim 2 2"), ([0, 0, 2], True, [2, 3]))
        self.assertEqual(theory("nim 1e9 1"), ([10**9 + 1, 10**9 + 1, 10**9 + 3], True, 10**9 + 1))
        self.assertEqual(theory("nim 1e9 1e9"), ([0, 0, 2], True, None))
        self.assertEqual(theory("kayles 8")[:2], ([1, 1, 3], True))
        self.write("k.game", KAYLES)
        self.assertEqual(theory("k.game 9 6"), theory("kayles 6 9"))

    def test_genus_in_sweeps(self):
        self.assertEqual(
            self.column("table kayles n=0..2 --show genus", "genus"), [[0, 1, 2, 0], [1, 0, 3, 1], [2, 2, 0]]
        )
        self.assertIn("4^146", self.text("table kayles n=5 --show genus"))
        self.text("verify kayles 'genus[0] == g' n=0..14")
        self.text("verify kayles 'genus[1] == g' n=0..14 --misere")
