"""Jupyter's requests, answered by a heurpad process."""

import re
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import metadata
from itertools import groupby
from typing import Any

from ipykernel.kernelbase import Kernel

from .output import CellOutput
from .process import Ended, Process, Reply

Content = dict[str, Any]


@contextmanager
def on_interrupt(handler: Callable[..., object]) -> Iterator[None]:
    """Jupyter's interrupt comes as SIGINT, which ipykernel imitates on Windows."""
    previous = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


class HeurpadKernel(Kernel):
    implementation = "heurpad"
    implementation_version = metadata.version("heurpad")
    banner = f"heurpad {implementation_version}. Type help for a tour."
    # The extension in `labextensions` teaches JupyterLab the language. Pygments, which colours an
    # exported notebook, does not know Rhai, and Rust comes closest.
    language_info = {  # noqa: RUF012 (ipykernel declares it so)
        "name": "rhai",
        "file_extension": ".rhai",
        "mimetype": "text/x-rhai",
        "codemirror_mode": "rhai",
        "pygments_lexer": "rust",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._process = Process()

    @property
    def kernel_info(self) -> Content:
        # Subshells would run cells side by side, which one process cannot do.
        return {**super().kernel_info, "supported_features": []}

    async def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: Content | None = None,
        allow_stdin: bool = False,
        **_: Any,
    ) -> Content:
        self._allow_stdin = allow_stdin
        output = CellOutput((lambda *_: None) if silent else self._publish, self.execution_count)
        try:
            error = self._request(output.show, "run", code, self.execution_count, silent)["error"]
        except Ended as how:
            self._process = Process()
            text = (
                f"error: the heurpad process has ended {how}, and its variables are lost\n"
                "A new one has started. Run the earlier cells again, and then this one."
            )
            error = {"plain": text, "styled": text}
        reply: Content = {"execution_count": self.execution_count}
        if error:
            output.publish("error", failure(error))
            return {**reply, "status": "error", **failure(error)}
        self._allow_stdin = False
        values = {name: self._evaluate(text) for name, text in (user_expressions or {}).items()}
        return {**reply, "status": "ok", "payload": [], "user_expressions": values}

    async def do_complete(self, code: str, cursor_pos: int) -> Content:
        found, _ = self._query("complete", code[:cursor_pos])
        return {
            "status": "ok",
            "matches": found.get("matches", []),
            "cursor_start": found.get("start", cursor_pos),
            "cursor_end": cursor_pos,
            "metadata": {},
        }

    async def do_inspect(
        self, code: str, cursor_pos: int, detail_level: int = 0, omit_sections: Any = ()
    ) -> Content:
        rest_of_word = re.split(r"\W", code[cursor_pos:], maxsplit=1)[0]
        _, text = self._query("inspect", code[:cursor_pos] + rest_of_word)
        data = {"text/plain": text} if text else {}
        return {"status": "ok", "found": bool(text), "data": data, "metadata": {}}

    async def do_is_complete(self, code: str) -> Content:
        if self._query("check", code)[0].get("goes_on"):
            return {"status": "incomplete", "indent": ""}
        return {"status": "complete"}

    async def do_shutdown(self, restart: bool) -> Content:
        self._process.stop()
        return {"status": "ok", "restart": restart}

    def _evaluate(self, expression: str) -> Content:
        done, _ = self._query("evaluate", expression)
        ended = "error: the heurpad process has ended"
        if error := done.get("error") if done else {"plain": ended, "styled": ended}:
            return {"status": "error", **failure(error)}
        return {"status": "ok", "data": {"text/plain": done["text"]}, "metadata": {}}

    def _query(self, kind: str, code: str) -> tuple[Reply, str]:
        """The last reply to a request that runs no cell, and what was printed before it."""
        replies: list[Reply] = []
        try:
            done = self._request(replies.append, kind, code)
        except Ended:
            # The next cell has a place to say so.
            done = {}
        return done, "".join(reply["text"] for reply in replies if reply["kind"] == "stdout")

    def _request(self, show: Callable[[Reply], None], *request: str | int) -> Reply:
        """Gives the last reply to a request, and passes the others to `show` as they come."""
        interrupts: list[int] = []
        with on_interrupt(lambda number, _: interrupts.append(number)):
            self._process.send(*request)
            while True:
                if interrupts:
                    interrupts.clear()
                    self._process.send("interrupt")
                for reply in joined(self._process.receive()):
                    if reply["kind"] == "done":
                        return reply
                    show(reply)
                    if reply["kind"] == "ask":
                        self._process.send("answer", self._ask(reply["text"], bool(interrupts)))

    def _ask(self, prompt: str, is_interrupted: bool) -> str | None:
        try:
            with on_interrupt(signal.default_int_handler):
                if not is_interrupted:
                    return str(self.raw_input(prompt)) if self._allow_stdin else None
        except EOFError:
            return None
        except KeyboardInterrupt:
            pass
        self._process.send("interrupt")
        return None

    def _publish(self, kind: str, content: Content) -> None:
        self.send_response(self.iopub_socket, kind, content)


def failure(error: Reply) -> Content:
    """An error as Jupyter describes one."""
    return {
        "ename": "error",
        "evalue": error["plain"].removeprefix("error: ").partition("\n")[0],
        "traceback": error["styled"].split("\n"),
    }


def joined(replies: list[Reply]) -> Iterator[Reply]:
    """The replies, with each run of text for one stream made into one."""
    for kind, run in groupby(replies, lambda reply: reply["kind"]):
        if kind in ("stdout", "stderr"):
            yield {"kind": kind, "text": "".join(reply["text"] for reply in run)}
        else:
            yield from run
