"""`--engine native`, and the audit of compiled code."""

from harness import ROOT, Case

ROOK = "state a >= 0, b >= 0\nmove x in 1..a -> (a - x, b)\nmove x in 1..b -> (a, b - x)\n"
STEPS = "state a >= 0, b >= 0\nmove -> (a - 1, b)\nmove -> (a - 2, b - 1)\n"
CARDS = "state s: set\nmove c in s -> s - [c, c + 1]\n"
ROWS = "state s: list\nmove i in 0..len(s) - 1 -> parts(s[:i], s[i + 1:])\n"


class Native(Case):
    def compiler(self, name, edit):
        """One that edits the generated source first."""
        path = self.write(name, f"#!/bin/sh\nsed '{edit}' | c++ \"$@\"\n")
        path.chmod(0o755)
        return {"CXX": str(path)}

    def test_a_small_job_is_compiled_or_refused(self):
        self.write("rook.game", ROOK)
        self.write("heap.game", "state n >= 0\nmove x in 1..3 -> n - x\n")
        self.write("rows.game", ROWS)
        for job, value in (("rook.game a=1 b=2", 3), ("heap.game n=6", 2), ("rows.game s=1,1,1", 1)):
            for compiler in ("no-such-compiler", "false"):
                self.assertEqual(self.json(f"solve {job}", env={"CXX": compiler})["grundy"], value)
                self.fails(f"solve {job} --engine native", "native engine cannot be used", env={"CXX": compiler})
            self.assertEqual(self.json(f"solve {job} --engine native")["grundy"], value)
        self.fails("solve rows.game s=1,1 --misere --engine native", "misère play of a game that splits")
        self.write("loop.game", "state s: list\nloopy\nmove -> reversed(s)\n")
        self.fails("solve loop.game s=1,2 --engine native", "loopy")
        self.assertEqual(self.json("solve nim 1 2 --engine native")["grundy"], 3)

    def test_wrongly_compiled_code_gives_way_to_the_interpreter(self):
        box = "a.game a=0..30 b=0..30"
        for number, (rules, command, edit) in enumerate(
            (
                (ROOK, f"table {box}", r"s/t\[cell\] = mex;/t[cell] = mex + 1;/"),
                (ROOK, f"table {box} --where lose --count", "s/^set(ray0,.*//"),
                (ROOK, f"table {box} --sum g+1", "s/add(job, row_sum,/add(job, 1 + row_sum,/"),
                (ROOK, f"table {box} --where g==0 --count", "s/ == Int{0})/ != Int{0})/"),
                (ROOK, f"verify {box} g>0", r"s/^require(job, (as<Int>(as<Int>(t.*//"),
                (STEPS, f"table {box} --sum g", r"s/ahead\[u - low\] |= /ahead[u - low] = /"),
                (CARDS, "solve a.game s=0..7", r"s/options.add(job, value)/options.add(job, value + 1)/"),
                (ROWS, "solve a.game s=1,2,3,4,5", r"s/^memo.part(&memo, fields);//"),
            )
        ):
            with self.subTest(command=command, edit=edit):
                self.write("a.game", rules)
                status = 1 if command.startswith("verify") else 0
                out, err = self.run_grundy(
                    f"{command} --engine native", status, env=self.compiler(f"cxx{number}", edit)
                )
                self.assertEqual(out, self.text(f"{command} --engine plain", status))
                self.assertRegex(err, r"a fault in grundy.* disagree at \w=")

    def test_the_audit_uses_nothing_of_the_planner(self):
        for path in (ROOT / "framework/rules").glob("plan_audit.*"):
            self.assertNotRegex(path.read_text(), r'#include "rules/(plan/|native/|planne)')
