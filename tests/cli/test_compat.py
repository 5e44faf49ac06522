"""What releases promised. The files in tests/compat are never edited; a later release adds its own."""
import json
import shutil

from harness import BUILD, ROOT, Case


class Compat(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/compat", self.folder, dirs_exist_ok=True)

    def assert_includes(self, found, pinned):
        """Later releases may add fields."""
        if isinstance(pinned, dict):
            for name, value in pinned.items():
                self.assert_includes(found[name], value)
        elif isinstance(pinned, list):
            for pair in zip(found, pinned, strict=True):
                self.assert_includes(*pair)
        else:
            self.assertEqual(found, pinned)

    def test_programs(self):
        self.tool("c++", "-std=c++20", "-I", ROOT / "framework/include", "program_v1.cpp", "-o", "program")
        self.assertEqual(self.tool("./program"), "")
        self.assertEqual(self.tool(BUILD / "bin/grundy-compat", "bfile_v1_1.txt", self.folder), "")

    def test_a_bfile_with_an_offset(self):
        self.assertEqual(self.text("table nim n=5..6 --show 'n * n' --offset 0 --format bfile"), "0 25\n1 36\n")

    def test_command_lines(self):
        self.tool("cc", "-shared", "-fPIC", "-I", ROOT / "framework/include", "table_v1.c", "-o", "table_v1.so")
        for line in (line for file in self.folder.glob("commands_*.jsonl") for line in file.read_text().splitlines()):
            pinned = json.loads(line)
            with self.subTest(pinned["command"]):
                self.assert_includes(self.json(pinned["command"], pinned["exit"]), pinned["reply"])

    def test_stored_files_open_whole(self):
        """Had anything been computed again, it would have been appended."""
        for name, line, status in (("checkpoint_v1", "table officers n=0..12000 --sum g --checkpoint", 0), ("results_v1.jsonl", "period octal:0.?7 --max 200 --out", 3),
                                   ("search_checkpoint_v1", "table cram rows=5 cols=6 --checkpoint", 0), ("quotients_v1.jsonl", "quotient octal:0.7? --max 8 --out", 3)):
            self.assertEqual(self.text(f"{line} {name}", status), self.text(line.rsplit(" ", 1)[0], status))
            self.assertEqual((self.folder / name).read_bytes(), (ROOT / "tests/compat" / name).read_bytes())
        files = list((self.folder / "certificate_v1").glob("*.smt2"))
        self.assertEqual([self.tool("z3", file) for file in files], ["unsat\n"] * 6)
        files = list((self.folder / "certificate_automata_v1").glob("*.mona"))
        self.assertEqual(["Formula is unsatisfiable" in self.tool("mona", "-q", file) for file in files], [True] * 4)
