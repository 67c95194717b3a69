"""The replies to one cell, as Jupyter's messages."""

import time
import uuid
from collections.abc import Callable
from typing import Any

from .process import Reply


class CellOutput:
    def __init__(self, publish: Callable[[str, dict[str, Any]], None], count: int) -> None:
        self.publish = publish
        self._count = count
        self._began = time.monotonic()
        self._progress_id = ""
        self._has_other_output = False

    def show(self, reply: Reply) -> None:
        self._has_other_output |= reply["kind"] != "progress"
        rich = {"data": reply.get("data"), "metadata": reply.get("metadata", {})}
        match reply["kind"]:
            case "stdout" | "stderr":
                self.publish("stream", {"name": reply["kind"], "text": reply["text"]})
            case "display":
                self.publish("display_data", rich)
            case "value":
                self.publish("execute_result", {**rich, "execution_count": self._count})
            case "progress" if reply["text"]:
                self._show_progress(reply["text"])
            case "progress":
                self._end_progress()

    def _show_progress(self, line: str) -> None:
        kind = "update_display_data" if self._progress_id else "display_data"
        self._progress_id = self._progress_id or uuid.uuid4().hex
        transient = {"display_id": self._progress_id}
        self.publish(kind, {"data": {"text/plain": line}, "metadata": {}, "transient": transient})

    def _end_progress(self) -> None:
        """Jupyter can remove all of a cell's outputs, but not one. Among others, the line stays."""
        if self._has_other_output:
            self._show_progress(f"(ran for {time.monotonic() - self._began:.1f} s)")
        else:
            self.publish("clear_output", {"wait": False})
            self._progress_id = ""
