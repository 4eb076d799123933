"""tools/bench."""

import ast
import os

from bootstrap import PROJECT, PYTHON, become, ensure_environment, main
from loopback import isolating_prefix
from provision import provision, provision_terminal_benchmark

TOOLS = PROJECT / "tools"


def run_benchmark(arguments: list[str]) -> int:
    found = {path.parent.name: path for path in sorted(TOOLS.glob("benchmarks/*/__main__.py"))}
    if arguments and arguments[0] in found:
        ensure_environment(dev=True)
        provision(quick=False)
        if arguments[0] == "terminal":
            provision_terminal_benchmark()
        os.chdir(TOOLS)
        become(*isolating_prefix(), PYTHON, "-m", f"benchmarks.{arguments[0]}", *arguments[1:])
    print("Usage: tools/bench NAME [ARGS...]\n")
    for name, path in found.items():
        print(f"  {name:12}{(ast.get_docstring(ast.parse(path.read_text())) or '').splitlines()[0]}")
    return 2


if __name__ == "__main__":
    main(run_benchmark)
