"""A TCP proxy between the browser and a server of the tests' own, whose connections can be cut."""

import socket
import threading
from contextlib import suppress


class Proxy:
    def __init__(self, port):
        self.port = port
        """Where connections lead. While it is `None`, they are refused."""
        self._listener, self._open = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        _close(self._listener)

    def cut(self):
        self.port = None
        while self._open:
            _close(self._open.pop())

    def _accept(self):
        with suppress(OSError):
            while True:
                self._join(self._listener.accept()[0])

    def _join(self, client):
        try:
            server = socket.create_connection(("127.0.0.1", self.port))
        except (OSError, TypeError):
            _close(client)
            return
        self._open += [client, server]
        for ends in ((client, server), (server, client)):
            threading.Thread(target=_carry, args=ends, daemon=True).start()


def _carry(source, target):
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
    _close(source)
    _close(target)


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
