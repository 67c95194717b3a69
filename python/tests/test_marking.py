"""An assignment, set and marked with nbgrader as the manual describes."""

import csv
import re
import subprocess
from pathlib import Path

import nbformat

MANUAL = Path(__file__).parents[2] / "docs" / "notebooks.md"

TASK = """fn estimate(b, goal) {
    // BEGIN SOLUTION
    manhattan(b, goal)
    // END SOLUTION
}"""
STUB = 'throw "no answer yet";'
TEST = 'debug("a note"); assert_eq(astar(puzzle("724506831"), estimate).steps, 20);'


def cell(code, name, **role):
    role = {"grade": False, "solution": False, "locked": False, **role}
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **role}}
    return nbformat.v4.new_code_cell(code, metadata=metadata)


def test_only_a_right_answer_gets_the_marks_though_its_test_gives_a_note(tmp_path):
    def nbgrader(*args):
        subprocess.run(["nbgrader", *args], cwd=tmp_path, check=True)

    def write(notebook, *folders):
        tmp_path.joinpath(*folders).mkdir(parents=True)
        nbformat.write(notebook, tmp_path.joinpath(*folders, "task.ipynb"))

    settings = re.search("```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    (tmp_path / "nbgrader_config.py").write_text(settings)
    kernel = {"name": "heurpad", "display_name": "heurpad", "language": "rhai"}
    cells = [cell(TASK, "task", solution=True), cell(TEST, "test", grade=True, points=3)]
    write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), "source", "hw")
    nbgrader("generate_assignment", "hw")
    for student, answer in {"right": "misplaced(b, goal)", "blank": STUB}.items():
        notebook = nbformat.read(tmp_path / "release" / "hw" / "task.ipynb", as_version=4)
        assert "manhattan" not in notebook.cells[0].source
        notebook.cells[0].source = notebook.cells[0].source.replace(STUB, answer)
        write(notebook, "submitted", student, "hw")
    nbgrader("autograde", "hw")
    nbgrader("export")
    rows = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: float(row["score"]) for row in rows} == {"right": 3, "blank": 0}
