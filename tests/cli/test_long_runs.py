"""Checkpoints, child processes, families and MPI."""
import json
import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, Case

SUM = "table officers n=0..{} --sum g"
FAMILY = "period octal:0.?? --max {}"


def games_in(path):
    return [json.loads(line)["game"] for line in path.read_text().splitlines()]


def is_running(cmdline):
    """A process that has ended but is not yet reaped has no arguments."""
    try:
        return bool(cmdline.read_bytes())
    except OSError:
        return False


class Checkpoints(Case):
    def resumed(self, last):
        return self.run_grundy(SUM.format(last) + " --checkpoint c")

    def test_resume_and_extend_from_any_cut(self):
        self.resumed(300)
        self.resumed(600)
        whole = (self.folder / "c").read_bytes()
        expected = self.text(SUM.format(900))
        for size in range(0, len(whole), 23):
            self.write("c", whole[:size])
            self.assertEqual(self.resumed(900)[0], expected)
            self.assertEqual(self.resumed(900), (expected, ""))

    def test_damage_and_other_games_are_refused_untouched(self):
        self.resumed(300)
        whole = (self.folder / "c").read_bytes()
        self.fails("table kayles n=5 --checkpoint c", "another game (octal:0.6")
        self.fails("table divisor n=5 --checkpoint c", "take-and-break")
        self.assertEqual((self.folder / "c").read_bytes(), whole)
        for place in range(0, len(whole), 7):
            damaged = self.write("c", whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1:]).read_bytes()
            self.fails(SUM.format(300) + " --checkpoint c", "damaged")
            self.assertEqual((self.folder / "c").read_bytes(), damaged)

    def test_signals(self):
        for how, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
            path = self.write("c", "")
            process = self.start(SUM.format("1e12") + " --checkpoint c")
            self.wait_for(lambda: path.stat().st_size > 20_000)
            self.fails(SUM.format(9) + " --checkpoint c", "another run")
            process.send_signal(how)
            self.assertEqual(process.wait(), status)
            self.assertEqual(self.resumed(60_000)[0], self.text(SUM.format(60_000)))

    def test_a_full_disk_keeps_what_was_saved(self):
        self.resumed(300)
        before = (self.folder / "c").read_bytes()
        self.fails(SUM.format(9000) + " --checkpoint c", "cannot write c", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
        self.assertEqual((self.folder / "c").read_bytes(), before)


class SearchCheckpoints(Case):
    BOARD = "table cram rows=4 cols=7 --sum g --checkpoint c"
    RULES = ("param G: graph\nstate left: set\nstart left = 0..len(G) - 1\n"
             "move v in left -> parts(c for c in components(G, left - [v]{}))\n")

    def test_resume_from_any_cut(self):
        self.text(self.BOARD.replace("--sum g", "--where win --outcome --count"))
        self.text(self.BOARD)
        whole = (self.folder / "c").read_bytes()
        for size in [*range(0, 260, 13), *range(260, len(whole), len(whole) // 20)]:
            self.write("c", whole[:size])
            self.assertEqual(self.text(self.BOARD), "3\n")
            self.assertEqual(self.run_grundy(self.BOARD), ("3\n", ""))

    def test_damage_and_other_games_are_refused_untouched(self):
        self.text(self.BOARD)
        whole = (self.folder / "c").read_bytes()
        for other in ("cram rows=5 cols=7", "node-kayles:grid rows=4 cols=7", "kayles n=5"):
            self.fails(f"solve {other} --checkpoint c", "another game (cram")
        self.assertEqual((self.folder / "c").read_bytes(), whole)
        for place in [*range(0, 260, 7), *range(260, len(whole), len(whole) // 20)]:
            damaged = self.write("c", whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1:]).read_bytes()
            self.fails(self.BOARD, "damaged")
            self.assertEqual((self.folder / "c").read_bytes(), damaged)

    def test_a_rules_file_and_its_edit(self):
        line = "table a.game G=grid(4,5) --sum g --checkpoint c"
        self.write("a.game", self.RULES.format(" - G[v]"))
        self.assertEqual(self.text(line), self.text("table node-kayles:grid rows=4 cols=5 --sum g"))
        self.fails(line.replace("(4,5)", "(5,4)"), "another game")
        self.write("a.game", self.RULES.format(""))
        self.fails(line, "another game")

    @staticmethod
    def whole_chunks(path):
        """The file without the unfinished chunk that a kill may leave."""
        data, end = path.read_bytes(), 96
        while (after := end + 48 + int.from_bytes(data[end + 8:end + 16], "little")) <= len(data):
            end = after
        return data[:end]

    def test_a_stopped_search_goes_on(self):
        line = "solve cram rows=5 cols=12 --checkpoint c"
        for how, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
            path = self.write("c", "")
            process = self.start(line)
            self.wait_for(lambda path=path: len(self.whole_chunks(path)) > 20_000)
            process.send_signal(how)
            self.assertEqual(process.wait(), status)
            before = self.whole_chunks(path)
            self.fails(line + " --timeout 1", "positions", status=3)
            after = path.read_bytes()
            self.assertGreater(len(after), len(before))
            self.assertTrue(after.startswith(before) and after == self.whole_chunks(path))

    def test_a_full_disk_keeps_what_was_saved(self):
        self.text(self.BOARD.replace("--sum g", "--where win --outcome --count"))
        before = (self.folder / "c").read_bytes()
        limit = (len(before) + 50,) * 2
        self.fails(self.BOARD, "cannot write c", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
        self.assertEqual((self.folder / "c").read_bytes(), before)


class FullDisks(Case):
    def keeps_everything(self, line, room, cause="cannot write kept/"):
        def stored():
            return {path: path.read_bytes() for path in (self.folder / "kept").iterdir()}

        before = stored()
        self.fails(line, cause, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.assertEqual(stored(), before)

    def test_a_certificate_is_replaced_whole_or_not_at_all(self):
        self.text("prove divisor 'g == ctz(n)' --certificate new")
        self.text("prove nim 'g == n' --certificate kept")
        sizes = [path.stat().st_size for path in sorted((self.folder / "new").iterdir())]
        self.assertLess(sizes[0], max(sizes))
        self.keeps_everything("prove divisor 'g == ctz(n)' --certificate kept", max(sizes) - 1)

    def test_a_result_file(self):
        results = self.write("kept/r", "")
        self.text("period kayles --out kept/r")
        self.keeps_everything("period octal:0.07 --out kept/r", results.stat().st_size + 9)

    def test_a_plot_behind_a_link(self):
        self.write("kept/old.svg", "old")
        (self.folder / "kept/link.svg").symlink_to("old.svg")
        self.keeps_everything("table nim n=0..9 --plot kept/link.svg", 4000, "gnuplot failed")
        self.text("table nim n=0..9 --plot kept/link.svg")
        self.assertIn("<svg", (self.folder / "kept/old.svg").read_text())


class Children(Case):
    def test_the_solver_dies_with_the_program(self):
        solver = self.write("solver", "#!/bin/sh\necho $$ > pid\nexec sleep 600\n")
        solver.chmod(0o755)
        for how in (signal.SIGKILL, signal.SIGHUP):
            pid = self.write("pid", "")
            process = self.start("prove divisor 'g == ctz(n)'", env={"GRUNDY_SMT": str(solver)})
            self.wait_for(pid.read_text)
            arguments = Path(f"/proc/{pid.read_text().strip()}/cmdline")
            process.send_signal(how)
            self.wait_for(lambda arguments=arguments: not is_running(arguments))


class Families(Case):
    def test_more_threads_than_the_system_allows(self):
        self.fails(FAMILY.format(2000) + " --threads 1024", "threads; ask for fewer", status=3,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 27, 1 << 27)))

    def test_order_does_not_depend_on_threads(self):
        rows = self.json(FAMILY.format(2000) + " --threads 5", 3)["rows"]
        self.assertEqual(rows, self.json(FAMILY.format(2000) + " --threads 1", 3)["rows"])
        # Winning Ways gives Kayles this period.
        self.assertEqual(rows[-1], {"game": "octal:0.77", "verdict": "proved", "preperiod": 71, "period": 12, "saltus": 0, "largest": 8})

    def test_a_conjecture_about_periods(self):
        self.assertEqual(self.json("period subtract:a,b a=1..6 b=a+1..12 --where '(a + b) % period != 0 or preperiod > 0' --count")["count"], 0)
        self.assertEqual(self.column("period docs/examples/take_up_to.game k=1..3 --max 99", "period"), [2, 3, 4])

    def test_reruns(self):
        first = self.json(FAMILY.format(100) + " --out r", 3)
        whole = (self.folder / "r").read_bytes()
        self.write("r", whole[:-30])
        self.assertEqual(self.json(FAMILY.format(100) + " --out r", 3), first)
        self.assertEqual((self.folder / "r").read_bytes(), whole)
        further = self.json(FAMILY.format(2000) + " --out r", 3)
        self.assertGreater(further["proved"], first["proved"])
        self.assertEqual(len(games_in(self.folder / "r")), 64 + 64 - first["proved"])

    def test_stored_results_answer_only_their_own_question(self):
        self.assertEqual(self.json("period subtract:2,4,7 --out r")["preperiod"], 8)
        self.assertEqual(self.json("period subtract:2,4,7 --out r --outcome")["preperiod"], 4)
        for most in (1, 2):
            self.write("a.game", f"state n >= 0\nmove x in 1..{most} -> n - x")
            self.assertEqual(self.json("period a.game --out r")["period"], most + 1)

    def test_other_files_are_left_alone(self):
        for content in ("my notes", "my notes\n", '{"version": 2}\n'):
            self.write("r", content)
            self.fails("period kayles --out r", "r:1", "untouched")
            self.assertEqual((self.folder / "r").read_text(), content)


@unittest.skipUnless((BUILD / "bin/grundy-mpi").exists(), "built without MPI")
class Ranks(Case):
    MPIRUN = ("mpirun", "-n", "3", BUILD / "bin/grundy-mpi")

    def test_the_output_is_that_of_one_process(self):
        for line, status in ((FAMILY.format(2000), 3), ("table can-i-win max=1..6 target=0..9 used=1 --format json", 0),
                             ("table subtract:1,k k=2..30 n=0..999 --sum g", 0), ("verify subtract:1,k 'g < 2' k=3,5,7,8,10 n=0..99", 1),
                             ("table subtract:k k=2,1,0,3 n=0..3", 2), ("solve nim 3 4", 0)):
            with self.subTest(line):
                self.assertEqual(self.text(line, status, program=self.MPIRUN), self.text(line, status))

    def test_a_rank_without_memory_ends_the_job(self):
        line = "table subtract:1,k k=2..4 n=0..3e6 --format csv".split()
        starved = ("mpirun", "-n", "1", BUILD / "bin/grundy-mpi", *line, ":", "-n", "1", "prlimit", "--data=70000000", BUILD / "bin/grundy-mpi")
        self.fails(line, "memory", status=3, program=starved, stdout=subprocess.DEVNULL)

    def test_a_killed_rank_loses_only_its_games(self):
        line = "period octal:0.??7 --max 20000 --out r"
        path = self.write("r", "")
        launcher = self.start(line, program=self.MPIRUN)
        self.wait_for(lambda: path.read_text().count("\n") > 4)
        ranks = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGKILL)
        launcher.communicate()
        self.assertEqual(self.text(line, 3, program=self.MPIRUN), self.text(line.removesuffix(" --out r"), 3))
        self.assertEqual(sorted(games_in(self.folder / "r")), [f"octal:0.{code:02o}7" for code in range(64)])
