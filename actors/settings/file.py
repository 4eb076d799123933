"""Reads config.toml whenever a setting is needed, so that an edit by hand applies at once."""

from collections.abc import Callable
from pathlib import Path

import trio

from actors.settings.rules import Config, parse, with_setting, without_setting
from actors.toolkit.pulse import Pulse
from hostd.machine.config_files import MAX_BYTES, read_config
from protocol.endpoint import write_private
from protocol.errors import IcodeError
from protocol.settings import GetSetting, ListSettings, SetSetting, Setting, Settings, UnsetSetting


class SettingsFile:
    def __init__(self, path: Path, changed: Pulse) -> None:
        self._path = path
        self._changed = changed
        self._text: str | None = None
        self._config = self._announced = Config()
        self._turn = trio.CapacityLimiter(1)

    async def current(self) -> Config:
        config = await trio.to_thread.run_sync(self._load, limiter=self._turn)
        if config != self._announced:
            self._announced = config
            self._changed.notify()
        return config

    async def list(self, _: ListSettings) -> Settings:
        config = await self.current()
        return Settings(str(self._path), config.settings(), [*config.warnings])

    async def get(self, request: GetSetting) -> Setting:
        return (await self.current()).setting(request.key)

    async def set(self, request: SetSetting) -> Setting:
        return await self._change(request.key, lambda text: with_setting(text, request.key, request.value))

    async def unset(self, request: UnsetSetting) -> Setting:
        return await self._change(request.key, lambda text: without_setting(text, request.key))

    async def _change(self, key: str, edit: Callable[[str], str]) -> Setting:
        await trio.to_thread.run_sync(self._store, edit, limiter=self._turn)
        return await self.get(GetSetting(key))

    def _load(self) -> Config:
        try:
            text = read_config(self._path)
        except IcodeError as fault:
            return Config(self._config.values, (str(fault),))
        if text != self._text:
            self._text, self._config = text, parse(text, self._config)
        return self._config

    def _store(self, edit: Callable[[str], str]) -> None:
        text = edit(read_config(self._path))
        if len(text.encode(errors="replace")) > MAX_BYTES:  # it could not be read again
            raise IcodeError("BAD_CONFIG", f"config.toml would be larger than {MAX_BYTES // 1024} KiB.", "Shorten it.")
        try:
            write_private(self._path.resolve(), text)  # through a symlink, as dotfile managers make
        except (OSError, UnicodeEncodeError) as error:
            raise IcodeError("BAD_CONFIG", f"config.toml cannot be written: {error}.") from None
