"""A SOCKS5 and HTTP CONNECT proxy that notes each target, and joins all to one loopback port."""

import contextlib
import select
import socket
import socketserver
import threading
import time


class Tunnel(socketserver.StreamRequestHandler):
    def accept_socks(self):
        read = self.rfile.read
        read(read(1)[0])
        self.wfile.write(b"\5\0")
        kind = read(4)[3]
        host = read(read(1)[0]).decode() if kind == 3 else read(4 if kind == 1 else 16).hex()
        return f"{host}:{int.from_bytes(read(2), 'big')}", b"\5\0\0\1" + bytes(6)

    def accept_connect(self):
        target = self.rfile.readline().split()[1].decode()
        while self.rfile.readline().strip():
            pass
        return target, b"HTTP/1.1 200 OK\r\n\r\n"

    def handle(self):
        target, reply = (
            self.accept_socks() if self.rfile.read(1) == b"\5" else self.accept_connect()
        )
        self.server.targets.append(target)
        time.sleep(self.server.delay)
        self.wfile.write(reply)
        near = self.connection
        with contextlib.suppress(OSError), socket.create_connection(self.server.upstream) as far:
            while True:
                ready = select.select([near, far], [], [])[0][0]
                if not (data := ready.recv(65536)):
                    return
                (far if ready is near else near).sendall(data)


class MockProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, upstream_port, delay=0):
        super().__init__(("127.0.0.1", 0), Tunnel)
        self.upstream, self.delay, self.targets = ("127.0.0.1", upstream_port), delay, []
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
