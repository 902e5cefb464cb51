"""The webhook's watch of the Nodes, through the API server's faults. tests/e2e has the real one."""

import base64
import itertools
import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from load import repeatedly
from mock_registry import index
from program import refusal, wait_for
from reviews import review_of
from rig.objects import node_on

AMD64, ARM64 = "linux/amd64", "linux/arm64"
EXACT = f"--platforms={AMD64},{ARM64}"
ASSUMED, FAILURES = "osfilter_webhook_platforms_assumed", "osfilter_node_cache_failures_total"


@pytest.fixture
def watching(webhook, api, kubeconfig):
    """The Nodes that `api` starts with have no architecture, and so no platform."""
    return lambda *flags, **options: webhook(
        "--kubeconfig", kubeconfig({"server": api.url}), *flags, **options
    )


@pytest.fixture
def mock(mock):
    mock.put(index(AMD64), "latest")
    return mock


def listed(server):
    return re.findall(r'_platform\{platform="(.*)"\} 1', server.call("GET", "/metrics")[1])


def keeps_off_arm64(server, image):
    response = server.post("/mutate?timeout=30s", review_of(image))["response"]
    assert response["allowed"]
    patch = json.loads(base64.b64decode(response.get("patch", "W10=")))
    return "kubernetes.io/arch=arm64" in json.dumps(patch)


def held(api):
    """The first list waits for the event that this returns."""
    go_on = threading.Event()
    api.faults["list"].append(lambda r: go_on.wait(20) and r.reply(200, r.page()))
    return go_on


def test_it_is_ready_after_its_first_list_and_answers_before(api, watching, mock):
    api.put(node_on("amd", AMD64))
    go_on = held(api)
    server = watching("--platforms=nodes,linux/s390x")
    assert server.call("GET", "/readyz")[0] == 503
    assert keeps_off_arm64(server, mock.image) and server.metrics()[ASSUMED] == 1
    go_on.set()
    assert listed(server.await_ready()) == [AMD64, "linux/s390x"]
    assert server.metrics()[ASSUMED] == 0


def test_the_log_has_a_line_for_each_change_of_the_list_and_no_more(api, watching):
    server = watching("--platforms=nodes").await_ready()
    assert server.metrics()[ASSUMED] == 1
    api.put(node_on("a", AMD64), node_on("a", AMD64, {"pool": "a"}), node_on("b", AMD64))
    api.put(node_on("b", ARM64))
    api.delete("b")
    api.put(node_on("c", "linux/s390x"))
    wait_for(lambda: "s390x" in server.log)
    assumed = f"assuming the platforms {AMD64}, {ARM64} and windows/amd64, as"
    assert re.findall(r"\w+ the platform.*", server.log) == [
        f"{assumed} the Nodes have not been listed yet",
        f"{assumed} no Node shows a known OS and architecture",
        f"guarding the platform {AMD64}; with only one, no image is read but for --tolerate-arch",
        f"guarding the platforms {AMD64} and {ARM64}",
        f"guarding the platforms {AMD64}, {ARM64} and linux/s390x",
    ]


def test_it_keeps_what_it_knew_through_an_outage(api, watching, mock):
    api.put(node_on("amd", AMD64), node_on("arm", ARM64))
    server = watching("--platforms=nodes").await_ready()
    api.stop()
    wait_for(lambda: server.metrics()[FAILURES] >= 2)
    assert server.call("GET", "/readyz")[0] == 200 and keeps_off_arm64(server, mock.image)

    del api.nodes["arm"]
    api.put(node_on("new", "linux/s390x"))
    api.start()
    wait_for(lambda: listed(server) == [AMD64, ARM64, "linux/s390x"])


def test_too_many_platforms_leave_the_usual_ones_guarded(api, watching, mock):
    api.put(*(node_on(f"w{i}", f"windows/amd64/10.0.{19000 + i}.1") for i in range(1, 20)))
    server = watching("--platforms=nodes").await_ready()
    wait_for(lambda: "more platforms than a list can hold" in server.log)
    assert keeps_off_arm64(server, mock.image) and server.metrics()[ASSUMED] == 1


def test_the_watch_goes_on_while_a_review_waits_for_a_registry(api, watching):
    api.put(node_on("amd", AMD64), node_on("arm", ARM64))
    with ThreadPoolExecutor() as pool, socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        server = watching("--platforms=nodes", allowed=host).await_ready()
        waiting = pool.submit(keeps_off_arm64, server, f"{host}/app")
        with silent.accept()[0]:
            api.put(node_on("new", "linux/s390x"))
            wait_for(lambda: "linux/s390x" in listed(server))
            assert not waiting.done()


def test_reviews_are_right_while_the_list_and_the_nodes_change(api, watching, mock):
    api.put(node_on("amd", AMD64), node_on("arm", ARM64))
    server = watching("--platforms=nodes").await_ready()
    others = itertools.cycle([AMD64, ARM64, "linux/s390x", "linux/ppc64le"])

    def change(turn):
        api.put(node_on("changing", next(others), {"turn": str(turn)}))
        if turn % 5 == 0:
            api.delete("changing")

    with repeatedly(change, 0.001), ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: keeps_off_arm64(server, mock.image), range(300)))


def test_under_an_exact_list_it_waits_for_no_node_and_lists_no_other_platform(api, watching):
    api.put(node_on("other", "linux/s390x"))
    go_on = held(api)
    server = watching(EXACT)
    assert server.call("GET", "/readyz")[0] == 200
    go_on.set()
    wait_for(lambda: server.metrics()["osfilter_node_cache_lists_total"] == 1)
    assert listed(server) == [AMD64, ARM64] and server.metrics()[ASSUMED] == 0


@pytest.mark.parametrize("verb", ["list", "watch"])
def test_under_an_exact_list_a_403_is_said_once(api, watching, mock, verb):
    api.faults[verb] += [lambda request: request.refuse(403)] * 100
    server = watching(EXACT)
    wait_for(lambda: "--watch-nodes=false" in server.log)
    time.sleep(0.5)  # Any other failure is tried three times by now.
    assert (len(api.requests(verb)), server.log.count("refusal 403")) == (1, 1)
    assert server.call("GET", "/readyz")[0] == 200 and keeps_off_arm64(server, mock.image)


def test_with_the_entry_a_403_is_soon_tried_again(api, watching):
    api.faults["list"] += [lambda request: request.refuse(403)] * 2
    watching("--platforms=nodes").await_ready()


def test_the_watch_can_be_turned_off(api, watching):
    server = watching(EXACT, "--watch-nodes=false", "--pull-secrets")
    assert FAILURES not in server.metrics() and not api.seen


def test_with_no_list_it_says_what_it_assumes_and_lacks(start):
    server = start("webhook", "--images")
    assert f"assuming the platforms {AMD64}, {ARM64} and windows/amd64, as" in server.log
    assert "give --platforms nodes" in server.log
    assert "private images need credentials, and their pods are not guarded" in server.log
    assert server.metrics()[ASSUMED] == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--platforms=nodes"], "outside a pod, use --kubeconfig"),
        (["--platforms=nodes", "--watch-nodes=false"], "cannot have the entry nodes"),
        (["--platforms=nodes,linux/aarch64"], "write linux/arm64"),
        ([EXACT, "--watch-nodes=false", "--kubeconfig=config"], "--kubeconfig has no use"),
        ([EXACT, "--kubeconfig=absent"], "absent"),
    ],
)
def test_bad_flags(flags, words):
    assert words in refusal("webhook", "--images", *flags, env={})
