"""Games that are Python functions."""

import functools
import itertools
import operator
import random
import threading
import traceback
import unittest
from collections import Counter

import grundy
from grundy import parts


def mex(values):
    values = set(values)
    return next(n for n in itertools.count() if n not in values)


def kayles(n):
    return [parts(a, n - take - a) for take in (1, 2) for a in range(n - take + 1)]


def wythoff(position):
    a, b = position
    for k in range(1, max(a, b) + 1):
        yield from (option for option in ((a - k, b), (a, b - k), (a - k, b - k)) if min(option) >= 0)


class Functions(unittest.TestCase):
    def check_random_game(self, seed):
        generator = random.Random(seed)
        positions = [None, -1, 5, 2**70, -(2**63), "", "a", (), (1, 2), frozenset({3}), 2.5, b"x"]
        generator.shuffle(positions)
        sizes = [0, 1, 1, 1, 2] if seed % 2 else [1]
        moves = {
            position: [generator.choices(positions[:i], k=generator.choice(sizes)) for _ in range(min(i, 3))]
            for i, position in enumerate(positions)
        }

        @functools.cache
        def value(position):
            return mex(value_of_sum(option) for option in moves[position])

        def value_of_sum(option):
            return functools.reduce(operator.xor, map(value, option), 0)

        @functools.cache
        def wins_misere(places):
            sums = [
                (*places[:i], *places[i + 1 :], *map(positions.index, option))
                for i, place in enumerate(places)
                for option in moves[positions[place]]
            ]
            return not sums or not all(wins_misere(tuple(sorted(each))) for each in sums)

        game = grundy.game(lambda p: [option[0] if len(option) == 1 else parts(option) for option in moves[p]])
        table = game.table(positions)
        self.assertEqual(list(zip(table["position"], table["g"], strict=True)), [(p, value(p)) for p in positions])
        self.assertEqual(game.solve(*positions[-3:]).grundy, value_of_sum(positions[-3:]))
        winning = [place for place, option in enumerate(moves[positions[-1]]) if value_of_sum(option) == 0]
        self.assertEqual([move.move for move in game.solve(positions[-1]).winning_moves], winning)
        outcomes = game.table(positions[:9], misere=True, outcome=True)["outcome"]
        self.assertEqual(list(outcomes == "win"), [wins_misere((place,)) for place in range(9)])

    def test_random_games_on_any_hashable_values_against_the_definition(self):
        for seed in range(40):
            with self.subTest(seed):
                self.check_random_game(seed)

    def test_integer_positions_have_every_command(self):
        game, built_in = grundy.game(kayles), grundy.load("kayles")
        self.assertEqual(game.table(n=range(60)).rows, built_in.table(n=range(60)).rows)
        self.assertEqual(game.table(range(60)).rows, built_in.table(n=range(60)).rows)
        self.assertEqual(game.count(n=range(9), heaps=3), built_in.count(n=range(9), heaps=3))
        self.assertTrue(game.check(n=range(9)))
        period = game.period(max=400)
        self.assertEqual((period.verdict, period.period), ("observed", 12))
        take = grundy.game(lambda n: range(max(n - 3, 0), n))
        self.assertEqual(take.guess(n=range(60)).grundy.status, "observed")
        self.assertRaisesRegex(grundy.InputError, "use verify", take.prove, "g == n % 4")

    def test_guess_stays_above_the_least_position_that_it_was_given(self):
        def divisor(n):
            assert n >= 1
            return [n - d for d in range(1, n) if n % d == 0]

        for sweep in (range(1, 100), "1..99", list(range(1, 100))):
            self.assertEqual(grundy.game(divisor).guess(n=sweep).grundy.formula, "ctz(n)")
        self.assertEqual(grundy.game(range).guess().grundy.formula, "n")

    def test_fields_name_the_members_of_a_tuple(self):
        game, sweep = grundy.game(wythoff, fields="a b"), {"b": range(9), "a": "0..b"}
        self.assertEqual(game.table(**sweep).rows, grundy.load("wythoff").table(**sweep).rows)
        for solution in (game.solve(a=2, b=3), game.solve((2, 3))):
            self.assertEqual({move.to for move in solution.winning_moves}, {(2, 1), (1, 2)})

    def test_moves_and_counterexamples_hold_the_positions_themselves(self):
        game = grundy.game(lambda row: [parts(row[:i], row[i + 2 :]) for i in range(len(row) - 1)])
        self.assertEqual([move.to for move in game.solve("abcd").winning_moves], [parts("a", "d")])
        self.assertEqual(game.solve(parts()).grundy, 0)
        self.assertEqual(game.solve(parts("ab", parts("abcd"))).grundy, 3)
        self.assertEqual(game.verify("win", ["ab", "abcde"]).counterexample.position, "abcde")
        self.assertRaisesRegex(grundy.InputError, "integers", game.verify, "g == position", ["ab"])
        bout = game.play("abcd")
        bout.make(bout.best())
        self.assertEqual((bout.position, bout.result), ("'a' + 'd'", "loss"))

    def test_an_exception_reaches_the_caller_unchanged(self):
        for failure in (
            KeyError("mine"),
            grundy.InputError("mine"),
            StopIteration(),
            SystemExit(),
            KeyboardInterrupt(),
        ):

            def options(n, failure=failure):
                if n == 3:
                    raise failure
                return range(n)

            game = grundy.game(options)
            for command, keywords in (
                (game.solve, {"n": 9}),
                (game.guess, {"n": range(9)}),
                (game.period, {}),
                (game.check, {"n": 9}),
            ):
                try:
                    command(**keywords)
                    self.fail("nothing was raised")
                except BaseException as raised:
                    self.assertIs(raised, failure)
                    self.assertIsNone(raised.__context__)
                    self.assertEqual(traceback.extract_tb(raised.__traceback__)[-1].name, "options")
            self.assertEqual(game.solve(2).grundy, 2)

    def test_positions_whose_hashes_collide_stay_apart(self):
        class Heap(int):
            def __hash__(self):
                return int(self) % 3

        game = grundy.game(lambda n: [Heap(n - x) for x in (1, 2, 3, 4) if x <= n])
        self.assertEqual(game.table([Heap(n) for n in range(300)])["g"].tolist(), [n % 5 for n in range(300)])

    def test_slips(self):
        self.assertRaisesRegex(TypeError, "returned None for 'x'", grundy.game(lambda p: None).solve, "x")
        self.assertRaisesRegex(TypeError, "unhashable type: 'list'", grundy.game(lambda p: [[1]]).solve, 1)
        self.assertRaisesRegex(TypeError, "not iterable", grundy.game(lambda n: n - 1).solve, 1)
        self.assertRaisesRegex(grundy.InputError, "'ab' -> 'ba'", grundy.game(lambda s: [s[::-1]]).solve, "ab")
        endless = grundy.Session(memory=2**24).game(lambda s: [s + "x"])
        self.assertRaisesRegex(grundy.LimitError, "memory limit", endless.solve, "")

    def test_cycles(self):
        moves = {"a": "b", "b": "a", "c": "ad", "d": ""}
        table = grundy.game(moves.get, loopy=True).table(list(moves))
        self.assertEqual(list(table["outcome"]), ["draw", "draw", "win", "loss"])

    def test_the_function_runs_in_the_callers_thread_and_may_call_the_library(self):
        calls, nim = Counter(), grundy.load("nim")

        def options(n):
            calls[n, threading.get_ident()] += 1
            return range(nim.solve(n).grundy)

        self.assertEqual(grundy.game(options).solve(20).grundy, 20)
        self.assertEqual(calls, Counter((n, threading.get_ident()) for n in range(21)))

    def test_play_may_be_deeper_than_pythons_stack(self):
        self.assertEqual(grundy.game(lambda p: [(p[0] - 1,)] if p[0] else []).solve((100_001,)).grundy, 1)
