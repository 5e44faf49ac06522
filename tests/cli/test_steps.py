"""Steps of work decide what is tried, so neither a slow machine nor the state of the cache changes a reply."""

import signal
import time

from harness import Case


class Steps(Case):
    def slowly(self, line):
        """Lets the program run for an eighth of the time."""
        process = self.start(line + " --format json")
        while process.poll() is None:
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.07)
            process.send_signal(signal.SIGCONT)
            time.sleep(0.01)
        return process.communicate()[0]

    def test_a_slow_machine_gives_the_same_reply(self):
        self.write("a.game", "state n >= 0\nmove x in 1..n / 2 -> n - x\n")
        for line in (
            "solve wythoff a=6000 b=8000",
            "quotient octal:0.07 --patience 0.05",
            "solve a.game n=1e15 --outcome",
        ):
            with self.subTest(line):
                first = self.start(line + " --format json").communicate()[0]  # with nothing in the cache
                self.assertIn("{", first)
                self.assertEqual(self.slowly(line), first)

    def test_check_names_the_method_that_solves(self):
        self.assertIn("misère heap engine", self.json("check subtract:1,2,3 n=5 --misere")["plan"])
        self.assertIn("The heap engine", self.json("check subtract:1,2,3 n=5")["plan"])
        self.assertIn("nothing assumed", self.json("check subtract:1,2,3 n=5 --engine plain")["plan"])
