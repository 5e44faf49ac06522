"""Compiled code, its cache, and what grundy assumes of the process that it runs in."""

import os
import re
import signal
import stat
import unittest
from pathlib import Path

from harness import BUILD, GRUNDY, ROOT, Case
from test_long_runs import is_running

# A compiler that counts its runs and keeps what it reads.
COMPILER = '#!/bin/sh\necho >> runs\ntee -a sources | c++ "$@"\n'
SMALL_STACK = ("prlimit", "--stack=262144:", GRUNDY)


class Compiling(Case):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache/grundy"
        self.use_compiler(COMPILER)

    def use_compiler(self, script):
        self.write("compiler", script).chmod(0o755)
        self.env["CXX"] = str(self.folder / "compiler")

    def compiles(self, line, answer, **options):
        """Whether the command, which must give the answer and no warning, runs the compiler."""
        runs = self.write("runs", "")
        self.assertEqual(self.run_grundy(line, **options), (answer, ""))
        return bool(runs.read_text())


class CacheOfRules(Compiling):
    def job(self, most=2):
        """A command and its answer, for a game in which g is n % (most + 1)."""
        self.write(f"{most}.game", f"state a >= 0, n >= 0\nmove x in 1..{most} if x <= n -> (a, n - x)")
        return f"table {most}.game a=0..999 n=0..2999 --sum g", f"{1500000 * most}\n"

    def test_a_damaged_library_is_built_again(self):
        self.assertTrue(self.compiles(*self.job()))
        for damage in (lambda code: code[: len(code) // 2], lambda code: code[:4096] + bytes(512) + code[4608:]):
            self.assertFalse(self.compiles(*self.job()))
            for library in self.cache.rglob("*.so"):
                library.write_bytes(damage(library.read_bytes()))
            self.assertTrue(self.compiles(*self.job()))

    def test_it_is_private_whatever_the_umask_and_keeps_no_scratch(self):
        line, answer = self.job()
        runs = [self.start(line, umask=0) for _ in range(3)]
        self.assertEqual([run.communicate() for run in runs], [(answer, "")] * 3)
        self.assertFalse(self.compiles(line, answer))
        for path in (self.cache, *self.cache.rglob("*")):
            self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o700 if path.is_dir() else 0o600, path)
            self.assertRegex(path.name, r"\A(grundy|inputs|[0-9a-f]{16}(-[0-9a-f]{16}\.so)?)\Z")
        self.cache.chmod(0o755)
        self.assertFalse(self.compiles(line, answer))
        self.assertEqual(stat.S_IMODE(self.cache.stat().st_mode), 0o700)

        self.cache.chmod(0o775)
        runs = self.write("runs", "")
        out, err = self.run_grundy(line)
        self.assertEqual(out, answer)
        self.assertIn("others can write", err)
        self.assertTrue(runs.read_text())

    def test_a_new_compiler_builds_afresh(self):
        self.assertTrue(self.compiles(*self.job()))
        self.use_compiler(COMPILER + "# the next version\n")
        self.assertTrue(self.compiles(*self.job()))

    def test_what_has_gone_unused_for_longest_is_dropped(self):
        self.compiles(*self.job())
        for entry in self.cache.iterdir():
            os.utime(entry, (1, 1))
        for age in (2, 3, 4):
            os.truncate(self.write(f"cache/grundy/{age:016}/a.so", ""), 100 << 20)
            os.utime(self.cache / f"{age:016}", (age, age))
        self.assertFalse(self.compiles(*self.job()))
        self.assertTrue(self.compiles(*self.job(3)))
        self.assertEqual([(self.cache / f"{age:016}").exists() for age in (2, 3, 4)], [False, True, True])
        self.assertFalse(self.compiles(*self.job()))

    def test_a_stopped_compile_leaves_nothing(self):
        self.use_compiler("#!/bin/sh\nmktemp\nsleep 600 &\necho $! > pid\nwait\n")
        self.env["TMPDIR"] = str(self.folder / "tmp")
        (self.folder / "tmp").mkdir()

        def leftovers():
            return [*self.cache.glob("*/*"), *(self.folder / "tmp").iterdir()]

        for how in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            pid = self.write("pid", "")
            process = self.start(self.job()[0])
            self.wait_for(pid.read_text)
            scratch = leftovers()[0]
            process.send_signal(how)
            process.communicate()
            self.wait_for(
                lambda pid=pid: not leftovers() and not is_running(Path(f"/proc/{int(pid.read_text())}/cmdline"))
            )
        self.fails(self.job()[0] + " --timeout 1", "time limit", status=3)
        self.assertEqual(leftovers(), [])

        self.write(scratch / "built.so", "as after a power cut")
        self.use_compiler(COMPILER)
        self.compiles(*self.job())
        self.assertFalse(scratch.parent.exists())

    def test_sigchld_may_be_ignored(self):
        self.assertTrue(self.compiles(*self.job(), program=("env", "--ignore-signal=CHLD", GRUNDY)))


class CacheOfPlugins(CacheOfRules):
    """The same tests, with a plugin that is quick to compile."""

    def job(self, most=2):
        if not (self.folder / "table.o").exists():
            compiler = ("cc", "-fPIC", "-I", ROOT / "framework/include", ROOT / "tests/compat/table_v1.c")
            self.tool(*compiler, "-c", "-Dgrundy_plugin=table", "-o", "table.o")
            self.tool(*compiler, "-shared", "-o", "table.so")
        self.write(
            f"{most}.cpp",
            'extern "C" void* table();\n'
            'extern "C" [[gnu::visibility("default")]] void* grundy_plugin() { return table(); }',
        )
        self.env["CXXFLAGS"] = "table.o"
        line = "table {} n=0..20 --sum g"
        return line.format(f"{most}.cpp"), self.text(line.format("table.so"))


class GeneratedCode(Compiling):
    def test_no_cast_can_be_read_as_a_declaration(self):
        line = "table wythoff a=0..3000 b=0..3000 --where 'g == 1 and a > 5' --count"
        self.assertTrue(self.compiles(line, "2287\n"))
        self.assertNotRegex((self.folder / "sources").read_text(), r"\b(Int|Word|List|Byte|unsigned)\(")

    def test_long_work_can_be_stopped(self):
        """Each would take hours. The second run finds the code in the cache, so its time is spent in there."""
        for condition in (
            "n * x + 1 in L[x % 2:]",
            "count(L, n * x + 1) > 0",
            "len(L[x % 9:] - [n]) > x",
            "L[x % 2:] < L[n % 2:]",
            "any(nimmul(y + n + 2**30, x + 2**30) == 0 for y in 1..1e8)",
        ):
            with self.subTest(condition):
                self.write(
                    "a.game", f"param L: set = primes(2e7)\nstate n >= 0\nmove x in 1..n if {condition} -> n - x"
                )
                for _ in range(2):
                    self.fails("solve a.game n=1e7 --engine native --timeout 2", "time limit", status=3)

    def test_the_interpreter_stops_among_many_ranges(self):
        ranges, long = "[0..1e6 for i in 1..1e6]", "[x for x in 0..999999] + [0]"
        for claim in (f"len({ranges} - [{long}]) > 0", f"len(set([[x for x in 0..1e6]] + {ranges})) > 0"):
            self.fails(["verify", "nim", claim, "n=1", "--timeout", "1"], "time limit", status=3)


class SmallStacks(Case):
    """The limit also sizes the stack of every thread that grundy starts."""

    def test_deep_formulas(self):
        formula = "(" * 190 + "n" + " + 1)" * 190 + " + 1" * 290
        self.write("a.game", f"param k = 1\nstate n >= 0\nmove x in 1..2 if x <= n and {formula} > k -> n - x")
        for line in ("table a.game k=1..4 n=0..9 --sum g --threads 3", f"verify nim '{formula} == g + 480' n=0..9"):
            self.assertEqual(self.text(line, program=SMALL_STACK), self.text(line))

    def test_deep_games(self):
        self.write("a.game", "state n >= 0, seen: list\nmove x in 1..2 if x <= n -> (n - x, seen)")
        self.assertEqual(self.json("solve a.game n=200000 seen=1,2 --engine native", program=SMALL_STACK)["grundy"], 2)


@unittest.skipUnless((BUILD / "bin/grundy-mpi").exists(), "built without MPI")
class Ranks(Case):
    def test_mpi_need_not_buffer_any_message(self):
        self.write(
            "unbuffered.c",
            """#include <mpi.h>
int MPI_Send(const void* b, int n, MPI_Datatype t, int to, int tag, MPI_Comm c) {
  return PMPI_Ssend(b, n, t, to, tag, c);
}
int MPI_Isend(const void* b, int n, MPI_Datatype t, int to, int tag, MPI_Comm c, MPI_Request* r) {
  return PMPI_Issend(b, n, t, to, tag, c, r);
}""",
        )
        self.tool("mpicc", "-shared", "-fPIC", "unbuffered.c", "-o", "unbuffered.so")
        ranks = ("mpirun", "-n", "3", "env", "LD_PRELOAD=./unbuffered.so", BUILD / "bin/grundy-mpi")
        for line, status in (
            ("table subtract:1,k k=2..30 n=0..999 --sum g", 0),
            ("solve nim 3 4", 0),
            ("verify subtract:1,k 'g < 2' k=3,5,7,8,10..20 n=0..99", 1),
        ):
            self.assertEqual(self.text(line, status, program=ranks), self.text(line, status))


class Packaging(Case):
    def test_ci_and_the_package_ask_for_one_nanobind(self):
        wanted = re.search(r'"nanobind[^"]*"', (ROOT / "pyproject.toml").read_text())[0]
        self.assertIn(wanted, (ROOT / ".ci/install-python").read_text())
        self.assertGreaterEqual(int(re.search(r">=2\.(\d+)", wanted)[1]), 5, "NB_SUPPRESS_WARNINGS came with 2.5")
