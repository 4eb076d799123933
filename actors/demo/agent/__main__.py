import argparse
import json
import sys

from actors.demo.agent import headless
from actors.demo.agent.console import Console
from actors.demo.agent.player import Player
from actors.demo.agent.reports import Reports
from protocol import VERSION

parser = argparse.ArgumentParser(prog="scripted-agent", allow_abbrev=False)
parser.add_argument("--version", action="version", version=VERSION)
parser.add_argument("-p", dest="headless", action="store_true")
parser.add_argument("--settings", type=json.loads, default={})
parser.add_argument("--mcp-config", type=json.loads, default={})
parser.add_argument("--resume")
parser.add_argument("--disallowedTools", dest="read_only")
parser.add_argument("--dangerously-skip-permissions", dest="bypass", action="store_true")
words = sys.argv[1:]
end = words.index("--") if "--" in words else len(words)
given, _ = parser.parse_known_args(words[:end])

if given.headless:
    headless.answer(sys.stdin.buffer.read().decode(), is_errand=bool(given.mcp_config))
else:
    reports = Reports(given.settings, given.mcp_config, given.resume)
    Player(Console(), reports, read_only=bool(given.read_only), bypass=given.bypass).run("".join(words[end + 1 :]))
