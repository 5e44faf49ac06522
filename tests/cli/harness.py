"""Runs the built program as a user would, in a scratch folder."""
import json
import os
import shlex
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GRUNDY_BUILD", ROOT / "build"))
GRUNDY = BUILD / "bin/grundy"
MPI = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_rmaps_base_oversubscribe": "1",
       "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo"}


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "docs").symlink_to(ROOT / "docs")
        self.env = os.environ | MPI | {"XDG_CACHE_HOME": str(self.folder / "cache")}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def start(self, line, program=(GRUNDY,), env=(), **options):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        words = shlex.split(line) if isinstance(line, str) else line
        process = subprocess.Popen([*program, *words], cwd=self.folder, env=self.env | dict(env), text=True, **options)
        self.addCleanup(lambda: (process.kill(), process.__exit__(None, None, None)))
        return process

    def run_grundy(self, line, status=0, stdin="", **options):
        """Returns stdout and stderr, after checking the exit status."""
        process = self.start(line, **options)
        out, err = process.communicate(stdin, timeout=int(os.environ.get("GRUNDY_PATIENCE", 300)))
        self.assertEqual(process.returncode, status, f"{line}\n{out}\n{err}")
        return out, err

    def text(self, line, status=0, **options):
        return self.run_grundy(line, status, **options)[0]

    def json(self, line, status=0, **options):
        return json.loads(self.text(line + " --format json", status, **options))

    def column(self, line, name, status=0):
        return [row[name] for row in self.json(line, status)["rows"]]

    def fails(self, line, *causes, status=2, **options):
        out, err = self.run_grundy(line, status, **options)
        for cause in causes:
            self.assertIn(cause, err)
        return out

    def tool(self, *command, **options):
        return self.text([str(word) for word in command[1:]], program=command[:1], **options)

    def wait_for(self, condition):
        for _ in range(6000):
            if condition():
                return
            time.sleep(0.01)
        self.fail("it did not happen within a minute")
