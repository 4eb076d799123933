"""Sets the wall clock of one Python process ahead by the seconds in the file `offset` beside this one.

A scene copies it to `sitecustomize.py`. Hooks run without `site`, so they run as `python sitecustomize.py SCRIPT…`.
"""

import sys
import time

real_ns = time.time_ns


def offset():
    with open(f"{__file__.rpartition('/')[0]}/offset", "rb") as file:
        return int(file.read())


def shift_time():
    time.time_ns = lambda: real_ns() + offset() * 10**9
    time.time = lambda: time.time_ns() / 10**9


def shift_what_follows_the_clock():
    import gc
    from datetime import datetime

    import psutil

    [members] = gc.get_referents(datetime.__dict__)  # a built-in type takes no assignment
    members["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
    boot_time = psutil._pslinux.boot_time  # Linux gives it as the time now, less the uptime
    psutil._pslinux.boot_time = lambda: boot_time() + offset()


if __name__ == "sitecustomize":
    shift_time()
    shift_what_follows_the_clock()
elif __name__ == "__main__":
    shift_time()
    del sys.argv[0]
    with open(sys.argv[0]) as script:
        exec(script.read(), {"__name__": "__main__"})
