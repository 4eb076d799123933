from protocol.changes import UNSTAGED, ChangedFile
from ui.web.review import outline

PATHS = ["a.txt", "src/deep/er/x", "src/deep/er/y", "src/z", "src-b/only/one", "tests/a/x", "tests/b/x"]
GROUP = outline.Group("unstaged", "Unstaged", UNSTAGED, [ChangedFile(path, "modified", 1, 0, True) for path in PATHS])


def test_a_tree_has_folders_first_and_joins_those_that_hold_only_another():
    rows = list(outline.rows([GROUP], (), (), as_tree=True))
    assert [(row.node.level, row.node.name, len(row.files)) for row in rows[1:]] == [
        *[(2, "src/", 3), (3, "src/deep/er/", 2), (4, "src/deep/er/x", 1), (4, "src/deep/er/y", 1), (3, "src/z", 1)],
        *[(2, "src-b/only/", 1), (3, "src-b/only/one", 1)],
        *[(2, "tests/", 2), (3, "tests/a/", 1), (4, "tests/a/x", 1), (3, "tests/b/", 1), (4, "tests/b/x", 1)],
        (2, "a.txt", 1),
    ]
    in_order = [place.key for place in outline.in_order([GROUP], as_tree=True)]
    assert in_order == [row.node.key for row in rows if row.node.expanded is None]


def test_a_closed_folder_hides_its_files_and_still_stands_for_them():
    folder = list(outline.rows([GROUP], (), (), as_tree=True))[1]
    closed, following = list(outline.rows([GROUP], {folder.node.key}, (), as_tree=True))[1:3]
    assert (closed.node.expanded, closed.files, following.node.name) == (False, folder.files, "src-b/only/")
