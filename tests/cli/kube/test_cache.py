"""The node cache through the API server's faults, and nodes that it has not seen."""

import json
import threading
import time

import pytest
from mock_api import event, status_object
from program import node, pod, wait_for


def streamed(*pieces):
    def fault(request):
        request.start_stream()
        for piece in (*pieces, b""):
            request.chunk(piece)

    return fault


def silence(request):
    request.start_stream()
    request.server.api.closing.wait()


def meet_fault(api, fault):
    """Makes the next watch meet `fault`, while windows-0 turns into a Linux node."""
    wait_for(lambda: api.requests("watch"))
    api.faults["watch"].append(fault)
    with api.changed:
        api.cut_watches()
        api.put(node("windows-0", "linux"))


def test_pages_are_followed_and_then_events(api, watch):
    api.put(*(node(f"n{i}", "linux") for i in range(1200)))
    server = watch().await_ready()
    assert server.node_counts() == (1201, 1)
    assert [seen.query["continue"] for seen in api.requests("continue")] == ["+/=500", "+/=1000"]

    api.put(node("n0", "windows"), node("new", "windows"))
    api.delete("n1")
    wait_for(lambda: server.node_counts() == (1199, 3))
    assert server.filter(["n0", "n2", "new"])["NodeNames"] == ["n0", "new"]
    assert [seen.query["resourceVersion"] for seen in api.requests("watch")] == ["1202"]


@pytest.mark.parametrize(
    ("fault", "lists"),
    [
        pytest.param(lambda r: r.refuse(410), 2, id="410 as a status"),
        pytest.param(streamed(event("ERROR", status_object(410))), 2, id="410 as an event"),
        pytest.param(
            streamed(event("ERROR", status_object(504))), 2, id="a version from the future"
        ),
        pytest.param(lambda r: r.refuse(429), 1, id="429"),
        pytest.param(lambda r: r.reply(502, b"<html>"), 2, id="a proxy's page"),
        pytest.param(streamed(), 1, id="an empty stream"),
        pytest.param(streamed(event("ADDED", node("half", "linux"))[:40]), 1, id="half an event"),
        pytest.param(streamed(b"<html>" + b" " * 100), 2, id="no JSON"),
        pytest.param(
            streamed(event("ADDED", {"metadata": {"name": "x"}, "status": 1})), 2, id="no node"
        ),
        pytest.param(streamed(event("MOVED", node("x", "linux"))), 2, id="an unknown type"),
        pytest.param(streamed(b'{"a":"' + b"x" * (17 << 20)), 2, id="an endless event"),
    ],
)
def test_it_recovers_from_a_faulty_watch(api, watch, fault, lists):
    server = watch().await_ready()
    meet_fault(api, fault)
    wait_for(lambda: server.node_counts() == (2, 0), 60)
    assert not api.faults["watch"]
    assert len(api.requests("list")) == lists
    assert server.metrics()["osfilter_node_cache_failures_total"] == 2  # The cut, and the fault.


def test_an_event_split_at_every_byte(api, watch):
    name = 'caf\u00e9-\U0001f600-"\\'
    added = node(name, "windows")
    added["metadata"].update(resourceVersion="2", generation=1234)
    bookmark = event("BOOKMARK", {"metadata": {"resourceVersion": "77"}})
    stream = event("ADDED", added) + event("DELETED", node("linux-0", "linux")) + bookmark
    api.faults["watch"].append(streamed(*(bytes([byte]) for byte in stream)))

    server = watch()
    wait_for(lambda: len(api.requests("watch")) == 2)
    assert server.node_counts() == (0, 2)
    assert server.filter([name])["NodeNames"] == [name]
    assert api.requests("watch")[1].query["resourceVersion"] == "77"
    assert server.metrics()["osfilter_node_cache_failures_total"] == 0


def test_watches_that_end_at_once_do_not_spin(api, watch):
    bookmark = event("BOOKMARK", {"metadata": {"resourceVersion": "2"}})
    api.faults["watch"] += [streamed(bookmark)] * 10
    watch()
    wait_for(lambda: len(api.requests("watch")) == 11)
    assert api.requests("watch")[10].time - api.requests("watch")[0].time > 0.5


def test_retry_after_is_obeyed(api, watch):
    api.faults["list"].append(lambda request: request.refuse(429, [("Retry-After", "3")]))
    watch().await_ready()
    first, second = api.requests("list")
    assert second.time - first.time >= 3


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda r: r.refuse(410), id="an expired token"),
        pytest.param(lambda r: r.reply(200, r.page(), cut_at=50), id="a cut body"),
        pytest.param(lambda r: r.reply(200, r.page()[:50]), id="half a page"),
        pytest.param(lambda r: r.reply(200, b'{"items":[]}'), id="no version"),
    ],
)
def test_a_list_that_breaks_between_pages_changes_nothing(api, watch, fault):
    api.page_size = 1
    server = watch().await_ready()
    retried, go_on = threading.Event(), threading.Event()

    def hold(request):
        retried.set()
        go_on.wait(20)
        request.reply(200, request.page())

    api.faults["continue"] += [fault, hold]
    meet_fault(api, lambda request: request.refuse(410))
    assert retried.wait(20)
    assert server.node_counts() == (1, 1)
    go_on.set()
    wait_for(lambda: server.node_counts() == (2, 0))


def test_it_answers_while_the_api_server_is_away_and_lists_on_its_return(api, watch):
    server = watch().await_ready()
    wait_for(lambda: api.requests("watch"))
    api.stop()
    wait_for(lambda: server.metrics()["osfilter_node_cache_failures_total"] >= 6)
    assert server.filter(["linux-0", "windows-0"])["NodeNames"] == ["windows-0"]
    assert server.metrics()["osfilter_node_cache_age_seconds"] > 1
    assert server.call("GET", "/readyz")[0] == 200

    del api.nodes["linux-0"]  # With no event, as after a restore from a backup.
    api.start()
    wait_for(lambda: server.node_counts() == (0, 1), 5)


def test_an_unknown_node_ends_a_silent_watch(api, watch):
    api.faults["watch"].append(silence)
    server = watch().await_ready()
    api.put(node("new", "windows"))
    assert "has not seen 1 of the node(s)" in server.filter(["new"])["Error"]
    wait_for(lambda: server.node_counts() == (1, 2), 15)


@pytest.mark.slow
def test_a_silent_watch_is_given_up_unasked(api, watch):
    api.faults["watch"].append(silence)
    server = watch().await_ready()
    api.put(node("new", "windows"))
    wait_for(lambda: server.node_counts() == (1, 2), 45)
    assert "nothing came for 35 s" in server.log


@pytest.mark.parametrize("verb", ["filter", "preempt"])
def test_a_request_waits_for_a_node_that_is_on_its_way(api, watch, verb):
    server = watch().await_ready()
    wait_for(lambda: api.requests("watch"))
    victims = {"new": {"Pods": [{"UID": "u"}], "NumPDBViolations": 0}}
    request = {"Pod": pod(), "NodeNames": ["new"], "NodeNameToMetaVictims": victims}

    link = server.connect()
    link.request("POST", f"/{verb}", json.dumps(request))
    time.sleep(0.05)
    api.put(node("unrelated", "linux"))
    api.put(node("new", "windows"))
    result = json.load(link.getresponse())
    link.close()
    assert list(result["NodeNames" if verb == "filter" else "NodeNameToMetaVictims"]) == ["new"]


def test_a_node_that_stays_unknown(watch):
    server = watch().await_ready()
    result = server.filter(["ghost", "windows-0"])
    assert result["NodeNames"] == ["windows-0"] and not result["Error"]
    assert "no known OS" in result["FailedAndUnresolvableNodes"]["ghost"]
    assert server.filter(["ghost", "linux-0"])["Error"]
    selecting = {"spec": {"nodeSelector": {"kubernetes.io/os": "windows"}}}
    assert server.filter(["ghost"], selecting)["NodeNames"] == ["ghost"]
    assert server.metrics()['osfilter_extender_unknown_nodes_total{verb="filter"}'] == 2


def test_before_the_first_list(api, watch):
    api.faults["list"].append(silence)
    server = watch()
    assert server.call("GET", "/healthz")[0] == 200
    assert server.call("GET", "/readyz") == (503, "the nodes are not loaded yet\n")
    assert server.filter(["any"], pod(None))["NodeNames"] == ["any"]
    assert server.filter(["any"])["Error"] == "osfilter has not loaded the nodes yet"
    assert server.call("POST", "/preempt", json.dumps({"Pod": pod()}))[0] == 400
