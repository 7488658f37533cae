"""Listening: the port, the addresses, the token and the browser."""

import errno
import ipaddress
import os
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import ifaddr
import segno
import uvicorn

from campaigns.errors import Refusal
from solo import saves
from solo.cli.output import echo
from solo.web.app import create_app
from solo.web.guard import LOOPBACK, Guard
from solo.web.open_games import OpenGames

PORT = 8044


def listen(port: int | None, lan: bool) -> socket.socket:
    """With no port named, the first free one from the usual."""
    for number in range(PORT, PORT + 20) if port is None else [port]:
        try:
            listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", number))
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else "it is not allowed"
        else:
            # Otherwise each reply's body waits some 40 ms for its headers to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(f"Solo cannot listen on port {port or PORT}: {cause}. Name another with --port.")


def lan_addresses() -> list[str]:
    """This machine's addresses, with the likeliest to be the home network's first."""
    found = [
        ipaddress.IPv4Address(ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))


def lan_token() -> str:
    """Kept in the games folder, so that a phone's open page outlives a restart."""
    path = saves.home() / "token"
    with suppress(OSError, ValueError):
        if len(token := path.read_text("ascii").strip()) >= 20 and token.isalnum():
            return token
    token = secrets.token_hex(12)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(token)
    return token


def server_for(app: Guard) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=3,
        )
    )


def serve(game: Path | None, port: int | None, lan: bool, browser: bool) -> None:
    """Serve until interrupted. With no game, the page opens on the list of them."""
    shelf, screen = OpenGames(game), ""
    if game:
        with shelf.opened(shelf.key(game)):
            saves.remember(game)
            screen = f"#/game/{quote(shelf.key(game), safe='')}"
    addresses, token = (lan_addresses(), lan_token()) if lan else ([], None)
    with listen(port, lan) as listener:
        rest = f":{listener.getsockname()[1]}/{f'?token={token}' if token else ''}{screen}"
        echo(f"Solo is at http://127.0.0.1{rest}")
        if addresses:
            echo("On a phone or tablet on the same network, scan this:")
            segno.make_qr(f"http://{addresses[0]}{rest}").terminal(compact=True, border=2)
            echo("\n".join(f"  http://{address}{rest}" for address in addresses))
        elif lan:
            echo("This machine is on no network. Join the phone's Wi-Fi, and start again.")
        echo("Every answer is saved. Ctrl-C stops; 'solo play' plays in the terminal.")
        if browser:
            local = f"http://127.0.0.1{rest}"
            threading.Thread(target=webbrowser.open, args=(local,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server_for(create_app(shelf, (*LOOPBACK, *addresses), token)).run([listener])
