"""Times Python functions as games beside the same functions memoised in plain Python, and prints a Markdown table.

usage: tests/python/run && build/wheel/environment/bin/python tests/benchmarks/python_functions.py

Each time is the least of five, and the two sides take turns.
"""

import functools
import itertools
import math
import sys
import time
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import grundy

RUNS = 5
Rules = Callable[[Any], Iterable[Hashable]]


def subtract(n: int) -> list[int]:
    return [n - x for x in (1, 3, 4) if x <= n]


def squares(n: int) -> list[int]:
    return [n - k * k for k in range(1, math.isqrt(n) + 1)]


def short_rook(position: tuple[int, int]) -> list[tuple[int, int]]:
    a, b = position
    return [(x, b) for x in range(max(0, a - 3), a)] + [(a, y) for y in range(max(0, b - 3), b)]


def strike_a_letter(word: str) -> list[str]:
    return [word[:i] + word[i + 1 :] for i in range(len(word))]


CASES: dict[str, tuple[Rules, Iterable[Hashable]]] = {
    "Subtract 1, 3 or 4, for each n below 500,000": (subtract, range(500_000)),
    "Subtract a square, for each n below 20,000": (squares, range(20_000)),
    "A rook of range 3, from (400, 400)": (short_rook, [(400, 400)]),
    "Strike one of 17 letters": (strike_a_letter, ["abcdefghijklmnopq"]),
}


def by_grundy(rules: Rules, positions: Iterable[Hashable]) -> int:
    return int(grundy.game(rules).table(positions)["g"].sum())


def by_hand(rules: Rules, positions: Iterable[Hashable]) -> int:
    @functools.cache
    def value(position: Hashable) -> int:
        seen = {value(option) for option in rules(position)}
        mex = 0
        while mex in seen:
            mex += 1
        return mex

    return sum(map(value, positions))


def main() -> None:
    sys.setrecursionlimit(10**5)
    print("| Function | grundy | Plain Python | Ratio |\n|---|---|---|---|")
    for name, case in CASES.items():
        least = {by_grundy: math.inf, by_hand: math.inf}
        totals = set()
        for _, solve in itertools.product(range(RUNS), least):
            start = time.perf_counter()
            totals.add(solve(*case))
            least[solve] = min(least[solve], time.perf_counter() - start)
        if len(totals) != 1:
            sys.exit(f"{name}: the sums of the values differ: {totals}")
        ours, theirs = least.values()
        print(f"| {name} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
