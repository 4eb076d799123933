"""A stand-in for wsl.exe, by its documentation. `fake_wsl.py SETTINGS ARGUMENT...`

What it says itself is UTF-16 with CRLF and no BOM, on stdout, unless WSL_UTF8 is 1. A distro's name has no case. With
--exec a command is run as it is, and else through the default shell. A Linux command's bytes pass unchanged, and none
of the caller's variables reach it.
"""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path


def say(text, code):
    encoding = "utf-8" if os.environ.get("WSL_UTF8") == "1" else "utf-16-le"
    sys.stdout.buffer.write(text.replace("\n", "\r\n").encode(encoding))
    sys.exit(code)


def pour(source, sink):
    while data := os.read(source, 65536):
        sink.write(data)
        sink.flush()
    sink.close()


def main(settings, arguments):
    if arguments in (["--list", "--quiet"], ["-l", "-q"]):
        if not settings["distros"]:
            say("Windows Subsystem for Linux has no installed distributions.\n", 255)
        say("".join(f"{name}\n" for name in settings["distros"]), 0)
    if arguments[0] not in ("-d", "--distribution"):
        say(f"Invalid command line argument: {arguments[0]}\n", 255)
    name, command = arguments[1], arguments[2:]
    if name.lower() not in map(str.lower, settings["distros"]):
        say("There is no distribution with the supplied name.\nError code: Wsl/Service/WSL_E_DISTRO_NOT_FOUND\n", 255)
    if Path(settings["down"]).exists():
        say("Catastrophic failure\nError code: Wsl/Service/E_UNEXPECTED\n", 255)
    variables = settings["variables"] | {"WSL_DISTRO_NAME": name}
    if not command:
        os.execve(settings["enter"][0], [*settings["enter"], variables["SHELL"], "-l"], variables)
    command = command[1:] if command[0] in ("-e", "--exec") else [variables["SHELL"], "-c", " ".join(command)]
    # A process of its own, which does not end with this one but only loses its pipes.
    guest = subprocess.Popen(
        [*settings["enter"], *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables
    )
    threading.Thread(target=pour, args=(0, guest.stdin), daemon=True).start()
    pour(guest.stdout.fileno(), sys.stdout.buffer)
    os._exit(guest.wait())


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()), sys.argv[2:])
