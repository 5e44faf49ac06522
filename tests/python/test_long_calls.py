"""Progress, limits and interruption."""

import _thread
import io
import signal
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr

import grundy

ENDLESS = {"n": "1", "where": "any(all(x + y > 0 for y in 1..1e4) == 0 for x in 1..1e15)"}


class LongCalls(unittest.TestCase):
    def test_ctrl_c_stops_a_call_and_the_session_goes_on(self):
        def ctrl_c():
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        def with_a_function_that_sleeps(session):
            session.game(lambda n: time.sleep(600)).solve(1)

        calls = [
            lambda session: session.load("cram").solve(rows=9, cols=9),
            lambda session: session.game(lambda n: []).table(**ENDLESS),
            lambda session: session.game(lambda n: range(n)).solve(10**6),
        ]
        for call, interrupt in [(with_a_function_that_sleeps, ctrl_c)] + [
            (c, i) for c in calls for i in (ctrl_c, _thread.interrupt_main)
        ]:
            session = grundy.Session(timeout=60)
            # The timer can only run if the call has let go of the GIL.
            threading.Timer(0.3, interrupt).start()
            with self.assertRaises(KeyboardInterrupt) as caught:
                call(session)
            self.assertNotIsInstance(caught.exception.__context__, grundy.LimitError)
            self.assertEqual(session.load("nim").solve(3, 4).grundy, 7)

    def test_another_thread_can_cancel(self):
        session = grundy.Session(timeout=60)
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(session.load("cram").solve, rows=9, cols=9)
            while not future.done():
                session.cancel()
                time.sleep(0.01)
        self.assertIsInstance(future.exception(), grundy.Cancelled)

    def test_a_thread_with_a_small_stack_will_do(self):
        formula = "(" * 190 + "n" + " + 1)" * 190 + " + 1" * 290
        callers = set()

        def options(n):
            callers.add(threading.get_ident())
            return [n - 1] if n else []

        def work():
            session = grundy.Session()
            deep = session.rules("state n >= 0, seen: list\nmove x in 1..2 if x <= n -> (n - x, seen)")
            counted = session.game(options).table(n=range(10), where=f"{formula} > 484")
            return deep.solve(n=2000000, seen=[1, 2]).grundy, len(counted), callers == {threading.get_ident()}

        self.addCleanup(threading.stack_size, threading.stack_size(256 << 10))
        with ThreadPoolExecutor(1) as pool:
            self.assertEqual(pool.submit(work).result(), (2, 5, True))

    def test_limits(self):
        cram = grundy.Session().load("cram")
        self.assertRaisesRegex(grundy.LimitError, "time limit", cram.solve, rows=9, cols=9, timeout=0.1)
        self.assertEqual(cram.solve(rows=2, cols=3).grundy, 1)
        kayles = grundy.Session(memory=2**24).load("kayles")
        self.assertRaisesRegex(grundy.LimitError, "memory limit of 16 MiB", kayles.table, n=range(10**12))

    def test_a_progress_function_gets_text_and_may_stop_the_call(self):
        def enough(text):
            if text:
                raise EOFError(text)

        session = grundy.Session(timeout=60, progress=enough)
        for game in (session.load("nim"), session.game(lambda n: [])):
            self.assertRaisesRegex(EOFError, "now at n=1", game.table, **ENDLESS)

    def test_progress_is_shown_in_a_terminal_or_a_notebook_and_then_erased(self):
        terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})
        notebook = type("OutStream", (io.StringIO,), {"__module__": "ipykernel.iostream"})
        for stream, shown in (
            (terminal, r"\r1 s: .*now at n=1(.|\r)*\r +\r$"),
            (notebook, "now at n=1"),
            (io.StringIO, "^$"),
        ):
            with redirect_stderr(stream()) as stderr, self.assertRaises(grundy.LimitError):
                grundy.load("nim").table(**ENDLESS, timeout=1.8)
            self.assertRegex(stderr.getvalue(), shown)
