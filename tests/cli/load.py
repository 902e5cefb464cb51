"""Many clients at once, with every answer checked."""

import contextlib
import itertools
import json
import re
import selectors
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from program import post_bytes

LENGTH = re.compile(rb"Content-Length: (\d+)")


class Question:
    """`gist` reduces a response to what must be among the right answers."""

    def __init__(self, path, message, gist, right_answers):
        self.body = json.dumps(message).encode()
        self.request = post_bytes(path, self.body)
        self.gist, self.right_answers = gist, right_answers
        self.answers = {}  # by the response's bytes

    def check(self, body):
        if body not in self.answers:
            self.answers[body] = self.gist(json.loads(body))
            assert self.answers[body] in self.right_answers, body

    def had_every_answer(self):
        return all(answer in self.answers.values() for answer in self.right_answers)


def ask_many(server, questions, total, on_answer=lambda _: None, connections=64):
    """Keeps a request in flight on each connection, until `total` are sent or the server says to
    close. Returns how many were answered; one that goes unanswered fails the test."""
    sent = answered = 0
    with selectors.DefaultSelector() as selector, contextlib.ExitStack() as stack:

        def send(link, state):
            nonlocal sent
            state[:] = questions[sent % len(questions)], b""
            link.sendall(state[0].request)
            sent += 1

        for _ in range(connections):
            link = stack.enter_context(server.socket())
            send(link, selector.register(link, selectors.EVENT_READ, []).data)
        while selector.get_map():
            ready = selector.select(30)
            assert ready, "the server has stopped answering"
            for key, _ in ready:
                piece = key.fileobj.recv(4096)
                assert piece, "a request was dropped"
                key.data[1] += piece
                head, _, body = key.data[1].partition(b"\r\n\r\n")
                if not body or len(body) < int(LENGTH.search(head)[1]):
                    continue
                assert head.startswith(b"HTTP/1.1 200")
                key.data[0].check(body)
                answered += 1
                on_answer(answered)
                if sent < total and b"Connection: close" not in head:
                    send(key.fileobj, key.data)
                else:
                    selector.unregister(key.fileobj)
    assert answered == sent
    return answered


@contextlib.contextmanager
def repeatedly(step, pause):
    stop = threading.Event()

    def run():
        for turn in itertools.count():
            step(turn)
            if stop.wait(pause):
                return

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run)
        try:
            yield
        finally:
            stop.set()
        running.result()


def assert_memory_stays_level(server, questions, total, most_mb, growth_mb):
    memory = []

    def sample(answered):
        if answered % (total // 50) == 0:
            memory.append(server.memory_mb())

    assert ask_many(server, questions, total, sample) == total
    print(f"resident: {memory[4]:.1f} MB after a tenth, {memory[-1]:.1f} MB at the end")
    assert min(memory[-10:]) < min(memory[5:15]) + growth_mb
    assert min(memory[-10:]) < most_mb


def stop_under_load(server, questions):
    def stop_midway(answered):
        if answered == 2000:
            server.process.send_signal(signal.SIGTERM)

    assert 2000 < ask_many(server, questions, 1_000_000, stop_midway) < 1_000_000
    assert server.process.wait(30) == 0, server.log
