"""Many clients at once, with every answer checked, while everything that can change does."""

import contextlib
import itertools
import json
import re
import selectors
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from program import WRONG_OS, node, pod, post_bytes, wait_for

LENGTH = re.compile(rb"Content-Length: (\d+)")
NAMES = ["linux-0", "flipping", "windows-0"]


def right_answers(system):
    """`flipping` changes its OS all the time, so there are two."""
    for kept in ([f"{system}-0"], [n for n in NAMES if n in ("flipping", f"{system}-0")]):
        yield kept, {name: WRONG_OS for name in NAMES if name not in kept}, ""


class Question:
    def __init__(self, system):
        self.system = system
        body = json.dumps({"Pod": pod(system), "NodeNames": NAMES}).encode()
        self.request = post_bytes(b"/filter", body)
        self.checked = set()

    def check(self, body):
        if body not in self.checked:
            result = json.loads(body)
            answer = result["NodeNames"], result["FailedAndUnresolvableNodes"], result["Error"]
            assert answer in right_answers(self.system)
            self.checked.add(body)


def ask_many(server, total, on_answer, connections=64):
    """Keeps a request in flight on each connection, until `total` are sent or the server says to
    close. Returns how many were answered; one that goes unanswered fails the test."""
    questions = [Question("linux"), Question("windows")]
    sent = answered = 0
    with selectors.DefaultSelector() as selector, contextlib.ExitStack() as stack:

        def send(link, state):
            nonlocal sent
            state[:] = questions[sent % 3 % 2], b""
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
    return answered, questions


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


def churn(api, relist_every):
    """Nodes come and go under new names and on new platforms, and now and then all are listed."""
    api.put(node("flipping", "linux"))

    def step(turn):
        api.put(node("flipping", ("linux", "windows")[turn % 2]), node(f"new-{turn}", f"os-{turn}"))
        if turn >= 50:
            api.delete(f"new-{turn - 50}")
        if turn % relist_every == relist_every - 1 and not api.faults["watch"]:
            api.faults["watch"].append(lambda request: request.refuse(410))
            api.cut_watches()

    return repeatedly(step, 0.002)


@pytest.mark.slow
def test_a_million_requests_while_nodes_churn(api, watch):
    api.put(*(node(f"n{i}", "linux") for i in range(5000)))
    memory = []

    def sample_memory(answered):
        if answered % 20_000 == 0:
            memory.append(server.memory_mb())

    with churn(api, relist_every=3000):
        server = watch().await_ready()
        answered, questions = ask_many(server, 1_000_000, sample_memory)

    assert answered == 1_000_000
    assert all(len(question.checked) == 2 for question in questions)
    print(f"resident: {memory[4]:.1f} MB after 100,000 requests, {memory[-1]:.1f} MB at the end")
    assert min(memory[-10:]) < min(memory[5:15]) + 1
    assert min(memory[-10:]) < 32


@pytest.mark.threads
def test_sigterm_under_load_loses_no_request(api, watch):
    def stop_midway(answered):
        if answered == 2000:
            server.process.send_signal(signal.SIGTERM)

    with churn(api, relist_every=100):
        server = watch().await_ready()
        answered, _ = ask_many(server, 1_000_000, stop_midway)
    assert 2000 < answered < 1_000_000
    assert server.process.wait(30) == 0


@pytest.mark.threads
def test_readers_beside_churn_relists_and_certificate_reloads(api, watch, authority, tmp_path):
    pairs = [authority.issue("one"), authority.issue("two")]
    both = tmp_path / "tls.pem"

    def swap_certificate(turn):
        pair = pairs[turn % 2]
        both.with_suffix(".new").write_text(pair.cert.read_text() + pair.key.read_text())
        shutil.move(both.with_suffix(".new"), both)

    def read(_):
        question = Question("windows")
        server.metrics()
        link = server.connect()
        for _ in range(20):
            link.request("POST", "/filter", question.request.partition(b"\r\n\r\n")[2])
            question.check(link.getresponse().read())
        link.close()

    swap_certificate(0)
    with contextlib.ExitStack() as stack:
        stack.enter_context(churn(api, relist_every=300))
        server = watch("--tls-cert", both, "--tls-key", both)
        server.tls = authority.client_context()
        server.await_ready()
        stack.enter_context(repeatedly(swap_certificate, 1))
        for _ in range(8):
            stack.enter_context(repeatedly(read, 0))

        wait_for(lambda: server.log.count("reloaded the TLS files") >= 3, 60)
        wait_for(lambda: server.log.count("listed") >= 3, 60)
        # Updates are not starved: this one gets through while the readers go on.
        api.put(node("last", "windows"))
        wait_for(lambda: server.filter(["last"])["NodeNames"] == ["last"])
