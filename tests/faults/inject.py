#!/usr/bin/env python3
"""Builds a copy of grundy with every fault in faults.py, each behind a switch, and tries them one at a time.

usage: inject.py [PART-OF-A-NAME]

A fault must give a false verdict while the auditor is off, or it tests nothing, and none while the auditor is on.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from faults import AUDITOR, FAULTS, GAMES, Fault

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build/faults"


def switch(fault: Fault) -> str:
    return f"GRUNDY_FAULT_{[*FAULTS, AUDITOR].index(fault)}"


def broken_sources() -> dict[Path, str]:
    """The project's files, with the faults in them."""
    names = subprocess.check_output(["git", "ls-files", "CMake*", "framework", "games"], cwd=ROOT, text=True)
    sources = {Path(name): (ROOT / name).read_text() for name in names.splitlines()}
    for fault in [*FAULTS, AUDITOR]:
        places = [path for path, text in sources.items() for _ in range(text.count(fault.sound))]
        if len(places) != 1:
            raise LookupError(f"the code that '{fault.name}' changes is there {len(places)} times: {fault.sound}")
        is_on = f'([] {{ static const bool on = std::getenv("{switch(fault)}") != nullptr; return on; }}())'
        sources[places[0]] = sources[places[0]].replace(fault.sound, fault.broken.replace("FAULT", is_on))
    return sources


def build() -> None:
    for name, text in (broken_sources() | {Path(f"{name}.game"): rules for name, rules in GAMES.items()}).items():
        path = COPY / name
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    subprocess.run(["cmake", "--preset", "release"], cwd=COPY, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", "build", "--target", "grundy"], cwd=COPY, check=True)


def gives_false_verdict(fault: Fault, *switched_on: Fault) -> bool:
    done = subprocess.run(
        [COPY / "build/bin/grundy", *shlex.split(fault.command), "--format", "json", "--timeout", "30"],
        cwd=COPY,
        env=os.environ | {switch(each): "1" for each in switched_on},
        capture_output=True,
        text=True,
    )
    return fault.is_false(json.loads(done.stdout or "{}"))


def main() -> int:
    build()
    failed = 0
    chosen = [fault for fault in FAULTS if "".join(sys.argv[1:]) in fault.name]
    for fault in chosen:
        if gives_false_verdict(fault, fault):
            result = "FALSE VERDICT"
        else:
            result = "stopped" if gives_false_verdict(fault, fault, AUDITOR) else "NO EFFECT"
        print(f"{result:14}{fault.name}", flush=True)
        failed += result != "stopped"
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
