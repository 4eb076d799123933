"""`python -m hostd.machine.serve NAME` runs the MCP server that this variable describes, for an agent on Windows.

So the server's secrets are on no command line of the agent's, and `npx` starts without cmd.exe.
"""

import json
import os
import subprocess
import sys

from hostd.machine import shims

if __name__ == "__main__":
    server = json.loads(os.environ[sys.argv[1]])
    try:
        argv, variables = shims.resolve(server["command"], {**os.environ, **server["env"]}, os.getcwd())
        sys.exit(subprocess.call(argv, env=variables, stdin=0, stdout=1, stderr=2))
    except OSError as error:
        sys.exit(f"{server['command'][0]} could not be started: {error.strerror}.")
