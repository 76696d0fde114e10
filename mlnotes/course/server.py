"""A Jupyter Server extension: save explorers as pictures, send frames at once, let uploads through, free kernels.

A saved reference to a widget outlives its kernel, and would reopen as "model not found".
"""

import os
from typing import Any

from .kernels import ClosedChapters

WIDGET = "application/vnd.jupyter.widget-view+json"


def keep_pictures_only(notebook: dict[str, Any]) -> None:
    """Drop the widget reference from mlnotes' own outputs. Other outputs stay as they are."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "mlnotes" in output.get("metadata", {}):
                output["data"].pop(WIDGET, None)


def _before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures_only(model["content"])


def without_delay(connection: Any) -> type:
    """A kernel's connection to the page that sends each message as it comes.

    TCP holds a small message back until the one before is acknowledged, which adds 40 ms to each frame of a drag.
    """

    class Prompt(connection):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    return Prompt


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    settings["kernel_websocket_connection_class"] = without_delay(settings["kernel_websocket_connection_class"])
    # A larger upload would vanish without a word. This way it arrives, and is read or refused with a reason.
    settings.setdefault("websocket_max_message_size", 200_000_000)
    server.contents_manager.register_pre_save_hook(_before_save)
    # `mlnotes` and binder/start set this. On a hub, kernels are the administrator's business.
    if (seconds := float(os.environ.get("MLNOTES_FREE_KERNELS_AFTER") or 0)) > 0:
        ClosedChapters(server).watch(seconds)
