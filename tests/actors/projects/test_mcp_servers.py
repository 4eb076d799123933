import json

import pytest

from actors.projects.mcp_rules import Definition, filled_in, read_file
from protocol.errors import IcodeError

FILE = {
    "mcpServers": {
        "db": {"command": "db-mcp", "args": ["postgres://me:pw@db/x"], "env": {"PORT": 5432}, "autoApprove": []},
        "docs": {"type": "http", "url": "https://docs.example/mcp?key=pw", "headers": {"Authorization": "pw"}},
        "off": {"command": "x", "disabled": True},
        "icode": {"command": "x"},
    }
}


def test_servers_are_imported_listed_without_secrets_and_removed(sandbox, workbench):
    workbench.project()
    file = sandbox.home / "mcp.json"
    file.write_text(json.dumps(FILE, indent=2), encoding="utf-8-sig", newline="\r\n")

    imported = sandbox.json("project", "mcp", "import", "repo", file)
    assert [server["name"] for server in imported["added"]] == ["db", "docs"]
    assert [server["name"] for server in imported["skipped"]] == ["off", "icode"]
    assert sandbox.json("project", "mcp", "import", "repo", file)["added"] == []
    shown = sandbox.icode("project", "mcp", "list", "repo").stdout + sandbox.icode("events").stdout
    assert ("Authorization" in shown, "pw" in shown) == (True, False)

    add = ("project", "mcp", "add", "repo", "db", "--env", "A=b=c")
    assert sandbox.refusal(*add, "--", "other", "-v")["code"] == "MCP_SERVER_EXISTS"
    assert sandbox.json(*add, "--replace", "--", "other", "-v")["command"] == ["other", "-v"]
    sandbox.json("project", "mcp", "remove", "repo", "docs")
    assert [server["env"] for server in sandbox.json("project", "mcp", "list", "repo")] == [["A"]]
    assert sandbox.refusal("project", "mcp", "remove", "repo", "docs")["code"] == "MCP_SERVER_NOT_FOUND"

    file.write_text(json.dumps(FILE), encoding="utf-16")
    assert "not UTF-8" in sandbox.refusal("project", "mcp", "import", "repo", file)["message"]


def test_a_server_whose_variable_is_not_set_is_left_out_and_named(sandbox, workbench):
    sandbox.json("project", "mcp", "add", workbench.project().id, "db", "--env", "KEY=${DB_KEY}", "db-mcp")
    assert "db, since DB_KEY is not set" in workbench.wait(workbench.session(), activity="idle").notice


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ([], "not a JSON object"),
        ({}, "either a command or a URL"),
        ({"command": "x", "url": "http://a"}, "either a command or a URL"),
        ({"command": "x", "args": "-v"}, "args"),
        ({"command": "x", "env": {"A;B": "c"}}, "variable's name"),
        ({"command": "x\0"}, "NUL"),
        ({"command": "x", "cwd": "/srv"}, "cwd"),
        ({"command": "x" * 16_000}, "at most"),
        ({"url": "ftp://a"}, "http://"),
        ({"url": "http://[a"}, "http://"),
        ({"url": "http://a", "type": "sse"}, "sse"),
        ({"url": "http://a", "headers": {"A": "b\r\nC: d"}}, "one line"),
    ],
)
def test_a_faulty_server_is_skipped_with_the_cause(entry, reason):
    found, [skipped] = read_file(json.dumps({"mcpServers": {"bad": entry, "good": {"command": "x"}}}))
    assert (list(found), skipped.name, reason in skipped.reason) == (["good"], "bad", True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ('{"mcpServers":\n}', "line 2"), ("[]", "mcpServers"), (" " * 10**7, "over")],
    ids=range(4),
)
def test_a_faulty_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(IcodeError, match=cause):
        read_file(text)


def test_variables_are_filled_in_once():
    server = Definition(["${A}", "${EMPTY:-x}${UNSET:-}", "$A", "${env:A}"])
    assert filled_in(server, {"A": "${EMPTY}", "EMPTY": ""}).command == ["${EMPTY}", "x", "$A", "${EMPTY}"]
