"""The server extension's changes to Jupyter's own settings."""

from unittest.mock import Mock

from mlnotes.course.server import _load_jupyter_server_extension


def test_a_hubs_own_kind_of_connection_is_kept_and_sends_without_delay():
    class Hubs:
        websocket_handler = Mock()

        def connect(self):
            return "connected"

    server = Mock(web_app=Mock(settings={"kernel_websocket_connection_class": Hubs}))
    _load_jupyter_server_extension(server)
    assert server.web_app.settings["kernel_websocket_connection_class"]().connect() == "connected"
    Hubs.websocket_handler.set_nodelay.assert_called_once_with(True)
