from harness import Case

PLUGIN = """
#include <grundy/plugin.hpp>
#include <range/v3/view/iota.hpp>
#include "most #1.hpp"
struct Take {
  using State = int;
  static auto moves(State n) {
    if (n == 77) throw std::runtime_error("unlucky");
    return ranges::views::iota(1, std::min(n, most) + 1);
  }
  static State play(State n, int taken) { return n - taken; }
};
GRUNDY_PLUGIN(grundy::entry<Take>("take", "Take some"))
"""


class RulesFiles(Case):
    def test_however_it_was_saved(self):
        rules = "# café\nstate n ≥ 0\nmove\tx in 1..2 → n − x"
        for content in (rules, "\ufeff" + rules.replace("\n", "\r\n"), rules.encode("utf-16"), ("\ufeff" + rules).encode("utf-16-be")):
            self.write("a.game", content)
            self.assertEqual(self.column("table a.game n=0..3", "g"), [0, 1, 2, 0])

    def test_limits(self):
        self.write("a.game", "state n >= 0\nmove x in 1..1e15 -> 0")
        self.fails("solve a.game n=1", "moves, which is the limit", status=3)
        self.write("a.game", "state n >= 0\nmove x in 1..9, y in divisors(n) -> n + 1")
        self.fails("solve a.game n=1 --memory 1M", "memory limit", status=3)
        self.write("a.game", "#" * 300_000)
        self.fails("solve a.game n=1", "limit of 256 KiB")

    def test_a_slip_is_mended_in_the_message(self):
        self.write("two.game", "state a >= 0, b >= 0\nmove -> (a - 1, b)")
        self.fails("solve two a=1 b=1", "did you mean the file 'two.game'")
        self.fails("solve two.game 3 4", "as in a=3")
        self.fails("solve end-nim 3 4 4", "as in heaps=3,4,4")

    def test_a_cycle_is_printed(self):
        self.write("a.game", "state n >= 0\nmove -> (n + 1) % 3")
        self.assertRegex(self.run_grundy("solve a.game n=7", 2)[1], r"length 3.*(n=\d) -> n=\d -> n=\d -> \1.*loopy")

    def test_loopy_sums(self):
        self.write("a.game", "loopy\nstate n >= 0\nmove if n == 1 -> 1")
        self.assertEqual(self.json("solve a.game n=1 + nim n=2")["outcome"], "draw")
        self.assertEqual(self.json("solve a.game n=0 + nim n=2")["outcome"], "win")


class Compiled(Case):
    def test_the_cache(self):
        self.write("a $dir/it's.cpp", PLUGIN)
        self.write("a $dir/most #1.hpp", "constexpr int most = 2;")
        command = ["table", "a $dir/it's.cpp", "n=5", "--sum", "g"]
        runs = [self.start(command), self.start(command)]
        self.assertEqual([run.communicate() for run in runs], [("2\n", "")] * 2)
        self.assertEqual(self.text(command, env={"PATH": "/nowhere"}), "2\n")
        self.fails(["solve", command[1], "n=80"], "unlucky")
        self.fails(["solve", command[1], "n=-2"], "ends before it starts")

        self.write("a $dir/most #1.hpp", "constexpr int most = 3;")
        self.fails(command, "install g++", env={"PATH": "/nowhere"})
        self.assertEqual(self.run_grundy(command, env={"XDG_CACHE_HOME": "/dev/null"})[0], "1\n")

    def test_guess_keeps_to_numbers_from_zero(self):
        self.write("a.cpp", PLUGIN.replace('#include "most #1.hpp"', "constexpr int most = 2;").replace("n == 77", "n < 0"))
        found = self.json("guess a.cpp n=0..30")["grundy"]
        self.assertEqual((found["formula"], found["status"]), ("n % 3", "observed"))
        self.assertRegex(found["reason"], r"\A.*has no symbolic rules.*\Z")

    def test_a_relative_cache_folder_is_ignored(self):
        self.write("a.cpp", PLUGIN.replace('#include "most #1.hpp"', "constexpr int most = 2;"))
        self.assertEqual(self.text("table a.cpp n=5 --sum g", env={"XDG_CACHE_HOME": "here", "HOME": str(self.folder / "home")}), "2\n")
        self.assertFalse((self.folder / "here").exists())
        self.assertTrue(list((self.folder / "home/.cache/grundy").rglob("*.so")))

    def test_a_missing_member_is_one_sentence(self):
        self.write("a.cpp", PLUGIN.replace('#include "most #1.hpp"', "int most;").replace("play", "ply"))
        self.assertRegex(self.run_grundy("solve a.cpp n=1", 2)[1], r"\A.*member play\(State, move\).*\n\Z")

    def test_libraries_that_are_no_plugins(self):
        self.write("junk.so", "junk")
        self.fails("solve junk.so n=1", "cannot load")
        for source, cause in (("int x;", "not a grundy plugin"), ("const int* grundy_plugin(void) { static int v[2] = {9, 8}; return v; }", "version 9"),
                              ("const int* grundy_plugin(void) { static int v[2] = {1, 8}; return v; }", "lacks a required member")):
            self.tool("cc", "-shared", "-fPIC", self.write("a.c", source), "-o", "a.so")
            self.fails("solve a.so n=1", cause)
