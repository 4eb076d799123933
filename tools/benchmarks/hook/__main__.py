"""What iCode's hook costs an agent, with the host up, hung and down."""

import json
import os
import signal
import subprocess

from benchmarks.report import percentile, print_machine, print_table, seconds
from benchmarks.scratch import scratch_profile
from protocol.client import Client
from protocol.endpoint import Endpoint
from protocol.host import InstallHelpers, Spawn

RUNS = 200
TOKEN = "benchmark"
PAYLOADS = {"1 KB": 1_000, "10 MB": 10_000_000}


def measure(case: str, command: str) -> list[str]:
    cells = [case]
    for size in PAYLOADS.values():
        payload = json.dumps({"hook_event_name": "PostToolUse", "tool_response": "x" * size}).encode()

        def fire(payload: bytes = payload) -> None:
            subprocess.run(command, shell=True, input=payload, env={**os.environ, "ICODE_TOKEN": TOKEN}, check=True)

        samples = [1000 * seconds(fire) for _ in range(RUNS)]
        cells.append(f"{percentile(samples, 50):.0f} / {max(samples):.0f}")
    return cells


def main() -> None:
    with scratch_profile() as profile, Client.connect(Endpoint.host(profile)) as host:
        hook = host.call(InstallHelpers()).hook_command
        host.call(Spawn("benchmark", ("cat",), "/", dict(os.environ), TOKEN))
        rows = [measure("Baseline: `cat >/dev/null`", "cat >/dev/null"), measure("Host up", hook)]
        os.kill(host.welcome.pid, signal.SIGSTOP)
        rows.append(measure("Host hung", hook))
        os.kill(host.welcome.pid, signal.SIGKILL)
        host.wait_closed()
        rows.append(measure("Host down", hook))
    print_table([f"Median / slowest of {RUNS} runs, ms", *(f"{name} of input" for name in PAYLOADS)], rows)
    print_machine()


if __name__ == "__main__":
    main()
