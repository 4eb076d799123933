"""Answers the requests of protocol.checkout_files."""

import trio

from hostd.checkout.access import Access
from hostd.checkout.files import arranging
from hostd.checkout.files.committed import Repositories
from hostd.checkout.files.finding import Finder
from hostd.checkout.files.folders import list_folder
from hostd.checkout.files.following import Following
from hostd.checkout.files.past import read_blame, read_file_history
from hostd.checkout.files.places import place
from hostd.checkout.files.reading import read_picture, read_text
from hostd.checkout.files.searching import Search
from hostd.checkout.files.writing import write_text
from hostd.checkout.trash import trash_of
from hostd.checkout.worktree import Worktree
from protocol import checkout_files as requests
from protocol.editor import Origin, Text
from protocol.files import Changed
from protocol.server import Emit, Handlers


class Files:
    def __init__(self, access: Access) -> None:
        self._access = access
        within = access.within
        self.handlers: Handlers = {
            requests.CheckoutFolder: within(lambda worktree, it: list_folder(worktree, it.path)),
            requests.WatchCheckoutFiles: within(
                lambda worktree, it, emit: Following(worktree, it.folders, it.files, emit).run()
            ),
            requests.CheckPath: within(_check),
            requests.CheckoutText: within(_read),
            requests.WriteText: self._write,
            requests.CheckoutPicture: within(lambda worktree, it, emit: read_picture(worktree, it.path, emit)),
            requests.FindInCheckout: within(Finder().find),
            requests.SearchCheckout: within(lambda worktree, it, emit: Search(worktree, it.query, emit).run()),
            requests.CheckoutBlame: within(lambda worktree, it: read_blame(worktree, it.path)),
            requests.CheckoutFileHistory: within(lambda worktree, it: read_file_history(worktree, it.path)),
            requests.ChangeCheckout: self._change,
            requests.CheckoutDeleted: lambda it: trio.to_thread.run_sync(
                arranging.deleted, trash_of(it.trash, it.checkout)
            ),
            **Repositories(access).handlers,
        }

    async def _write(self, request: requests.WriteText) -> Origin:
        async with self._access.keeping(request.checkout) as worktree:
            return await write_text(worktree, request.path, request.origin, request.data)

    async def _change(self, request: requests.ChangeCheckout) -> Changed:
        trash = trash_of(request.trash, request.checkout)
        async with self._access.keeping(request.checkout) as worktree:
            return await trio.to_thread.run_sync(arranging.apply, worktree.path, request.change, trash)


async def _check(worktree: Worktree, request: requests.CheckPath) -> None:
    await trio.to_thread.run_sync(lambda: place(worktree.path, request.path, follow=False))


async def _read(worktree: Worktree, request: requests.CheckoutText, emit: Emit[Text]) -> None:
    await emit(await read_text(worktree, request.path, request.encoding, at_head=request.at_head))
