"""Loaded by every Python process that has this folder on PYTHONPATH: it notes and stops all but loopback.

It cannot see Ray's C++ code, whose sockets the tests list with psutil.
"""

import ipaddress
import os
import sys

LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
SENDS = ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.bind")


def note(line):
    with open(os.environ["WSD_TEST_GUARD_LOG"], "a") as file:  # noqa: PTH123
        file.write(f"{os.getpid()} {line}\n")


def is_loopback(host):
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def check(event, arguments):
    if event in LOOK_UPS:
        host = arguments[0] or "localhost"
    elif event in SENDS and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not is_loopback(host.decode() if isinstance(host, bytes) else host):
        note(f"blocked {event} {host!r} in {sys.orig_argv[:4]}")
        raise PermissionError(f"{host} is not on loopback")


if "WSD_TEST_GUARD_LOG" in os.environ:
    note("guarded")
    sys.addaudithook(check)
