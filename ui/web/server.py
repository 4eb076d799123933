"""Puts the page, the guard and the link to the core together, and serves them."""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from nicegui import app, ui

from protocol.endpoint import Endpoint
from protocol.importing import settle_imports
from protocol.profile import Profile
from ui.web.core_link import CoreLink
from ui.web.files.transfer import text_routes
from ui.web.guard import Guard
from ui.web.instance import Instance
from ui.web.shell import Shell
from ui.web.tickets import Tickets

HERE = Path(__file__).parent
DARK = {"light": False, "system": None, "dark": True}


def serve(
    profile: Profile, instance: Instance, key: str, listeners: list[socket.socket], ready: Callable[[], None]
) -> None:
    core = CoreLink(Endpoint.core(profile))

    @ui.page("/", response_timeout=10)
    async def control_room(request: Request) -> None:
        await core.refresh_theme()
        app.config.dark = DARK[core.theme]  # in the page's head, and so before the first paint
        Shell(core, address=request.state.address, origin=f"http://{request.headers['host']}", key=key)

    app.include_router(text_routes(core))
    for sheet in sorted(HERE.glob("styles/*.css")):
        ui.add_css(sheet, shared=True)
    app.config.socket_io_js_transports = ["websocket"]
    site = FastAPI(openapi_url=None)
    ui.run_with(
        site,
        title="iCode",
        favicon=(HERE / "styles/logo.svg").read_text(encoding="utf-8"),
        language="en-US",
        tailwind=False,
        reconnect_timeout=30,
        binding_refresh_interval=None,
        gzip_middleware_factory=None,
        show_welcome_message=False,
        cache_control_directives="private, max-age=31536000, immutable",
    )
    config = uvicorn.Config(
        Guard(site, port=instance.port, key=key, tickets=Tickets(instance.secret)),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        ws="wsproto",
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )

    async def run() -> None:
        async with asyncio.TaskGroup() as tasks:
            link = tasks.create_task(core.run())
            await core.first_attempt.wait()
            await _Server(config, ready).serve(listeners)
            link.cancel()

    settle_imports()
    asyncio.run(run())


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._ready = ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._ready()
