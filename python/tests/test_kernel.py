"""The installed kernel, driven as a notebook drives it."""

import html
import re
import subprocess
import time
from xml.etree import ElementTree

import nbclient
import nbformat
import psutil
import pytest
from jupyter_client.manager import start_new_kernel

PATIENCE = 120
MARKUP = "<img src=x onerror=alert(1)>"


class Notebook:
    def __init__(self, folder):
        self.folder = folder
        self.manager, self.client = start_new_kernel(
            kernel_name="heurpad", cwd=folder, startup_timeout=PATIENCE
        )

    def run(self, code, on_output=lambda content: None, **options):
        """The cell's reply, and its outputs, each with its kind."""
        outputs = []

        def keep(message):
            if message["msg_type"] not in ("status", "execute_input"):
                outputs.append({"kind": message["msg_type"], **message["content"]})
                on_output(outputs[-1])

        options = {"allow_stdin": False, "stop_on_error": False, "timeout": PATIENCE, **options}
        reply = self.client.execute_interactive(code, output_hook=keep, **options)
        return reply["content"], outputs

    def value(self, code, form="text/plain"):
        reply, outputs = self.run(code)
        assert reply["status"] == "ok", reply
        assert outputs[-1]["kind"] == "execute_result"
        return outputs[-1]["data"][form]

    def ask(self, request, *args):
        return getattr(self.client, request)(*args, reply=True, timeout=PATIENCE)["content"]

    def process(self):
        (child,) = psutil.Process(self.manager.provisioner.pid).children()
        return child

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel()


def text_of(outputs, stream="stdout"):
    return "".join(output["text"] for output in outputs if output.get("name") == stream)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    notebook = Notebook(tmp_path_factory.mktemp("notebook"))
    yield notebook
    notebook.close()


@pytest.fixture
def notebook(running):
    running.run(":reset")
    return running


def test_cells_share_variables_functions_and_the_last_value(notebook):
    assert notebook.run('let p = puzzle("x13425786");\nfn twice(n) { 2 * n }')[1] == []
    assert notebook.value("twice(bfs(p).steps)") == "8"
    assert notebook.value("ans + 1") == "9"
    assert "twice" in notebook.value(":vars")


def test_prints_and_notes_keep_their_order_and_their_letters(notebook):
    _, outputs = notebook.run('print("Brașov 🙂"); debug(1); for n in 0..3 { print(n); }')
    assert re.fullmatch("Brașov 🙂\nnote: <cell .*\n0\n1\n2\n", text_of(outputs))


def test_a_silent_cell_runs_and_shows_nothing(notebook):
    notebook.run("7")
    assert notebook.run("let n = 4; print(n); n", silent=True)[1] == []
    assert notebook.value("[n, ans]") == "[4, 7]"


def test_a_cell_that_ends_with_a_semicolon_has_no_value(notebook):
    notebook.run("7")
    for code in ["1 + 1;", 'draw(board("123x")); // not now\n']:
        assert notebook.run(code)[1] == []
    assert notebook.value("ans // and now;") == "7"


def test_user_expressions_are_answered_one_by_one(notebook):
    reply, _ = notebook.run("let n = 4; 7", user_expressions={"bad": "m", "twice": "2 * n"})
    bad, twice = reply["user_expressions"].values()
    assert twice == {"status": "ok", "data": {"text/plain": "8"}, "metadata": {}}
    assert (reply["status"], bad["status"]) == ("ok", "error") and "`m`" in bad["evalue"]
    assert notebook.value("ans") == "7"


def test_a_file_saved_to_standard_output_is_only_text(notebook):
    reply, outputs = notebook.run('save(`{"kind": "done"}`, "/dev/stdout"); print("!");')
    assert (reply["status"], text_of(outputs)) == ("ok", '{"kind": "done"}!\n')


def test_an_error_names_its_cell_and_line_and_loses_nothing(notebook):
    reply, (error,) = notebook.run("\nlet kept = 3;\nastra(kept)")
    assert reply["status"] == "error" and "astra" in error["evalue"]
    shown = re.sub("\x1b\\[[0-9;]*m", "", "\n".join(error["traceback"]))
    assert f"<cell {reply['execution_count']}>:3:1" in shown and "astar" in shown
    assert notebook.value("kept") == "3"


def test_a_picture_shows_as_a_value_and_when_printed(notebook):
    code = f'draw(board("123x"), #{{ title: "{MARKUP}" }})'
    assert MARKUP in ElementTree.fromstring(notebook.value(code, "image/svg+xml")).itertext()
    _, outputs = notebook.run(f'for n in 0..2 {{ print({code}); }} print("end");')
    assert [output["kind"] for output in outputs] == ["display_data", "display_data", "stream"]
    assert outputs[0]["data"]["image/svg+xml"].startswith("<svg")


def test_text_in_a_table_or_a_document_stays_text(notebook):
    for code in [f'table(["{MARKUP}"], [["{MARKUP}"]])', f'document(["A {MARKUP}"])']:
        page = notebook.value(code, "text/html")
        assert html.escape(MARKUP) in page and "<img" not in page


def test_a_long_table_says_where_it_is_cut(notebook):
    page = notebook.value('table(["n"], (0..150).map(|n| [n]))', "text/html")
    assert page.count("<td") == 100 and "first 100 of 150 rows" in page


def test_a_trace_is_its_saved_page_in_a_frame(notebook):
    code = f'let run = bfs(route(graph([["a", "{MARKUP}"]]), "a", "{MARKUP}"), #{{ trace: true }});'
    frame = notebook.value(code + 'save(run, "run.html"); run', "text/html")
    page = re.fullmatch(
        '<iframe [^<>]*sandbox="allow-scripts" srcdoc="([^"<]*)".*', frame, re.DOTALL
    )
    assert html.unescape(page[1]) == (notebook.folder / "run.html").read_text(encoding="utf-8")


def test_completion_counts_in_characters(notebook):
    notebook.run('let p = puzzle("123x"); save("", "maze one.txt");')
    for typed, word, start in [('"é🙂"; p.solv', "solvable", 8), ('load("ma', "maze one.txt", 6)]:
        reply = notebook.ask("complete", typed + ")", len(typed))
        assert word in reply["matches"]
        assert (reply["cursor_start"], reply["cursor_end"]) == (start, len(typed))


def test_help_is_on_the_word_or_the_call_at_the_cursor(notebook):
    about_astar = text_of(notebook.run("astar?")[1])
    assert about_astar.startswith("astar(")
    for code, cursor in [("astar(p)", 2), ("astar(", 6), ("astar(p, no_such_name)", 12)]:
        assert notebook.ask("inspect", code, cursor)["data"] == {"text/plain": about_astar}
    assert not notebook.ask("inspect", "1 + 2", 5)["found"]


def test_the_tour_names_the_keys_of_a_notebook(notebook):
    tour = text_of(notebook.run("help")[1])
    assert "Shift-Tab" in tour and "Ctrl-" not in tour and ":quit" not in tour


def test_a_cell_that_exit_cuts_short_has_failed(notebook):
    assert "`exit` was called" in notebook.run("fn f() { exit() } assert(f() == 1);")[0]["evalue"]


def test_a_console_is_told_when_an_entry_goes_on(notebook):
    for code, status in [("fn f() {", "incomplete"), ("fn f() {}", "complete")]:
        notebook.client.is_complete(code)
        assert notebook.client.get_shell_msg(timeout=PATIENCE)["content"]["status"] == status


@pytest.mark.parametrize(
    "endless", ["loop {}", "loop { print(1); }", "bfs(random_puzzles(5, 5, 1)[0])"]
)
def test_output_comes_at_once_and_an_interrupt_keeps_the_variables(notebook, endless):
    def interrupt(output):
        if output.get("text", "").startswith("begun"):
            notebook.manager.interrupt_kernel()

    reply, _ = notebook.run(f'let kept = 7; print("begun"); {endless}', interrupt)
    assert reply["evalue"].startswith("Interrupted")
    assert notebook.value("kept") == "7"


def test_an_interrupt_between_cells_stops_nothing(notebook):
    notebook.manager.interrupt_kernel()
    assert notebook.value("1 + 1") == "2"


SLOW = "ida_star(random_puzzles(6, 6, 1)[0], #{ max_seconds: 2 })"


def test_a_long_search_shows_its_progress(notebook):
    assert "nodes" in notebook.run(SLOW)[1][0]["data"]["text/plain"]


def test_progress_leaves_no_empty_output_and_takes_no_other_with_it(tmp_path):
    cells = [nbformat.v4.new_code_cell(code) for code in [f"{SLOW}.status", f"print(1); {SLOW};"]]
    nbclient.execute(nbformat.v4.new_notebook(cells=cells), cwd=tmp_path, kernel_name="heurpad")
    (value,), (printed, progress) = (cell.outputs for cell in cells)
    assert "limit" in value.data["text/plain"] and printed.text == "1\n"
    assert re.fullmatch(r"\(ran for [\d.]+ s\)", progress.data["text/plain"])


def test_a_person_plays_a_game_or_breaks_it_off(notebook):
    def play(respond):
        code = 'play_against(tictactoe("xx.oo...."))'
        return notebook.run(code, allow_stdin=True, stdin_hook=lambda request: respond())

    answers = iter(["nonsense", "2"])
    assert text_of(play(lambda: notebook.client.input(next(answers)))[1]).endswith("You win.\n")
    assert play(notebook.manager.interrupt_kernel)[0]["evalue"].startswith("Interrupted")
    assert "left unfinished" in text_of(notebook.run("play_against(tictactoe())")[1])


def test_a_process_that_dies_in_a_cell_is_reported_and_replaced(notebook):
    def kill(output):
        if output["kind"] == "stream":
            notebook.process().kill()

    reply, _ = notebook.run('print("begun"); loop {}', kill)
    assert "process has ended" in reply["evalue"] and "variables are lost" in reply["evalue"]
    assert notebook.value("1 + 1") == "2"


def test_a_process_that_dies_between_cells_is_reported_by_the_next(notebook):
    notebook.process().kill()
    assert notebook.ask("complete", "ast", 3)["matches"] == []
    assert "process has ended" in notebook.run("1")[0]["evalue"]
    assert notebook.value("1 + 1") == "2"


def test_a_busy_process_has_no_socket_and_ends_with_its_kernel(tmp_path):
    notebook = Notebook(tmp_path)
    process = notebook.process()
    notebook.client.execute('print("begun"); loop {}')
    while notebook.client.get_iopub_msg(timeout=PATIENCE)["msg_type"] != "stream":
        pass
    assert process.net_connections("all") == []
    process.parent().kill()
    deadline = time.monotonic() + PATIENCE
    while is_alive(process):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    notebook.close()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_example_notebook_runs(tmp_path):
    subprocess.run(["heurpad", "--init", tmp_path], check=True)
    tour = nbformat.read(tmp_path / "scripts" / "tour.ipynb", as_version=4)
    nbformat.validate(tour)
    nbclient.execute(tour, cwd=tmp_path, timeout=PATIENCE)
    outputs = [output for cell in tour.cells for output in cell.get("outputs", [])]
    assert "note:" not in text_of(outputs)
    shown = [form for output in outputs for form in output.get("data", {}).values()]
    for part in ["solved in 20 steps", "<svg", "<table", "<iframe"]:
        assert any(part in form for form in shown), part
