"""The baseline: a NiceGUI app with nothing but a counter, which a click or SIGUSR1 advances."""

import asyncio
import json
import signal
import socket
from contextlib import suppress

from nicegui import app, ui


@ui.page("/")
async def counter() -> None:
    def advance() -> None:
        label.set_text(str(int(label.text) + 1))

    label = ui.label("0").classes("counter").on("click", advance)
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, advance)


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    app.on_startup(lambda: print(json.dumps({"url": f"http://127.0.0.1:{port}/"}), flush=True))
    with suppress(KeyboardInterrupt):
        ui.run(host="127.0.0.1", port=port, reload=False, show=False, show_welcome_message=False, tailwind=False)
