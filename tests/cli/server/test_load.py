"""The extender under load, while everything that can change does."""

import contextlib
import shutil

import pytest
from load import Question, assert_memory_stays_level, repeatedly, stop_under_load
from program import WRONG_OS, node, pod, wait_for

NAMES = ["linux-0", "flipping", "windows-0"]


def question_for(system):
    """`flipping` changes its OS all the time, so there are two right answers."""
    either = ([f"{system}-0"], [n for n in NAMES if n in ("flipping", f"{system}-0")])
    return Question(
        b"/filter",
        {"Pod": pod(system), "NodeNames": NAMES},
        lambda result: (result["NodeNames"], result["FailedAndUnresolvableNodes"], result["Error"]),
        [(kept, {name: WRONG_OS for name in NAMES if name not in kept}, "") for kept in either],
    )


@pytest.fixture
def questions():
    return [question_for(system) for system in ("linux", "windows", "linux")]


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
def test_a_million_requests_while_nodes_churn(api, watch, questions):
    api.put(*(node(f"n{i}", "linux") for i in range(5000)))
    with churn(api, relist_every=3000):
        assert_memory_stays_level(
            watch().await_ready(), questions, 1_000_000, most_mb=32, growth_mb=1
        )
    assert all(question.had_every_answer() for question in questions)


def test_sigterm_under_load_loses_no_request(api, watch, questions):
    with churn(api, relist_every=100):
        stop_under_load(watch().await_ready(), questions)


def test_readers_beside_churn_relists_and_reloads(api, watch, kubeconfig, authority, tmp_path):
    pairs = [authority.issue("one"), authority.issue("two")]
    both = tmp_path / "tls.pem"

    def swap_certificate(turn):
        pair = pairs[turn % 2]
        both.with_suffix(".new").write_text(pair.cert.read_text() + pair.key.read_text())
        shutil.move(both.with_suffix(".new"), both)

    def read(_):
        question = question_for("windows")
        server.metrics()
        link = server.connect()
        for _ in range(20):
            link.request("POST", "/filter", question.body)
            question.check(link.getresponse().read())
        link.close()

    swap_certificate(0)
    with contextlib.ExitStack() as stack:
        stack.enter_context(churn(api, relist_every=300))
        server = watch("--tls-cert", both, "--tls-key", both)
        server.tls = authority.client_context()
        server.await_ready()
        stack.enter_context(repeatedly(swap_certificate, 1))
        stack.enter_context(repeatedly(lambda _: kubeconfig({"server": api.url}), 1))
        for _ in range(8):
            stack.enter_context(repeatedly(read, 0))

        wait_for(lambda: server.log.count("reloaded the TLS files") >= 3, 60)
        wait_for(lambda: server.log.count("listed") >= 3, 60)
        wait_for(lambda: "/kubeconfig\n" in server.log, 60)
        # Updates are not starved: this one gets through while the readers go on.
        api.put(node("last", "windows"))
        wait_for(lambda: server.filter(["last"])["NodeNames"] == ["last"])
