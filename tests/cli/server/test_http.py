"""What both servers do with requests, good and bad."""

import json
import shutil
import signal
import socket
import subprocess

import pytest
from program import WIRE, WRONG_OS, pod, post_bytes, read_response, refusal, wait_for

NAMES = (WIRE / "filter-names.json").read_bytes()


def test_one_connection_serves_many_requests(extender):
    with extender.socket() as link:
        for _ in range(3):
            link.sendall(post_bytes(b"/filter", NAMES))
            status, body = read_response(link)
            assert status == 200
            assert json.loads(body)["NodeNames"] == ["windows-0"]


def test_rejections_are_unresolvable(extender):
    result = extender.post("/filter", json.loads(NAMES))
    assert result["FailedAndUnresolvableNodes"] == {"linux-0": WRONG_OS, "linux-1": WRONG_OS}
    assert not result["FailedNodes"] and not result["Error"]


def test_whole_nodes_come_back_untouched(extender):
    request = json.loads((WIRE / "filter-nodes.json").read_text())
    kept = [n for n in request["Nodes"]["items"] if n["metadata"]["name"] == "windows-0"]
    assert extender.post("/filter", request)["Nodes"]["items"] == kept


def test_preempt_keeps_the_right_os(extender):
    request = json.loads((WIRE / "preempt-names.json").read_text())
    kept = {"windows-0": request["NodeNameToMetaVictims"]["windows-0"]}
    assert extender.post("/preempt", request) == {"NodeNameToMetaVictims": kept}


def test_a_chunked_body_is_read(extender):
    status, body = extender.call("POST", "/filter", iter([NAMES[:100], NAMES[100:]]))
    assert (status, json.loads(body)["NodeNames"]) == (200, ["windows-0"])


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "/filter", "{", 200, '"Error":"osfilter cannot read the request: expected'),
        ("POST", "/filter", "", 200, '"Error":"osfilter cannot read the request'),
        ("POST", "/preempt", '{"Pod":{"spec":{"os":7}}}', 400, "Pod.spec.os: expected an object"),
        ("GET", "/filter", None, 405, "/filter takes POST"),
        ("POST", "/healthz", "x", 405, "/healthz takes GET"),
        ("POST", "/mutate", "{}", 404, "this port serves /filter /preempt /healthz"),
        ("HEAD", "/healthz", None, 200, ""),
    ],
)
def test_bad_requests_are_answered_and_the_server_goes_on(
    extender, method, path, body, status, words
):
    answer = extender.call(method, path, body)
    assert answer[0] == status and words in answer[1]
    assert extender.filter(["windows-0"])["NodeNames"] == ["windows-0"]


@pytest.mark.parametrize(
    ("header", "status"), [(b"A: " + b"a" * 9000, 431), (b"no colon", 400)], ids=["long", "bad"]
)
def test_refused_headers_are_logged(start, header, status):
    server = start("webhook")
    with server.socket() as link:
        link.sendall(b"POST /mutate HTTP/1.1\r\nHost: t\r\n%s\r\n\r\n" % header)
        assert read_response(link)[0] == status
    wait_for(lambda: "headers are malformed, or over the limit of 8 KiB" in server.log)


def test_two_framings_are_refused(extender):
    with extender.socket() as link:
        link.sendall(
            b"POST /filter HTTP/1.1\r\nHost: t\r\nContent-Length: 5\r\n"
            b"Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"
        )
        assert read_response(link)[0] == 400


def test_dry_run_counts_and_logs_but_rejects_nothing(start, nodes_file):
    server = start("extender", "--nodes", nodes_file, "--dry-run")
    result = server.filter(["linux-0", "windows-0"])
    assert result["NodeNames"] == ["linux-0", "windows-0"]
    assert not result["FailedAndUnresolvableNodes"]
    assert "filter default/app: would reject nodes: 1 Fits, 1 PodOSNotSupported" in server.log
    metrics = server.metrics()
    assert (
        metrics['osfilter_extender_rejections_total{verb="filter",reason="PodOSNotSupported"}'] == 1
    )
    assert metrics["osfilter_dry_run"] == 1


@pytest.mark.parametrize("verb", ["filter", "preempt"])
def test_dry_run_does_not_wait_for_an_unknown_node(watch, verb):
    server = watch("--dry-run").await_ready()
    victims = {"new": {"Pods": [{"UID": "u"}], "NumPDBViolations": 0}}
    request = {"Pod": pod(), "NodeNames": ["new"], "NodeNameToMetaVictims": victims}
    for _ in range(5):
        result = server.post(f"/{verb}", request)
        assert list(result["NodeNames" if verb == "filter" else "NodeNameToMetaVictims"]) == ["new"]

    # A wait lasts 0.5 s, so one quick answer shows that there is none.
    metrics = server.metrics()
    assert metrics[f'osfilter_http_request_duration_seconds_bucket{{route="/{verb}",le="0.25"}}']
    assert metrics[f'osfilter_extender_unknown_nodes_total{{verb="{verb}"}}'] == 5


def test_the_guess_follows_its_flags(start, nodes_file):
    server = start(
        "extender", "--nodes", nodes_file, "--default-os=linux", "--neutral-label", "spot"
    )
    for label, kept in (("spot", ["linux-0"]), ("pool", ["linux-0", "windows-0"])):
        selecting = {"spec": {"nodeSelector": {label: "a"}}}
        assert server.filter(["linux-0", "windows-0"], selecting)["NodeNames"] == kept


def test_users_text_stays_text(start, tmp_path):
    odd = 'a"b\\c\n\x1b[31m\u202e\x9b'
    nodes = tmp_path / "odd.json"
    nodes.write_text(
        json.dumps({"metadata": {"name": odd}, "status": {"nodeInfo": {"operatingSystem": odd}}})
    )
    server = start("extender", "--nodes", nodes)
    assert server.filter([odd])["FailedAndUnresolvableNodes"] == {odd: WRONG_OS}
    assert server.filter(["unseen"], pod(name=odd))["Error"]
    assert 'filter default/a"b\\c\\x0a\\x1b[31m\\u202e\\u009b: ' in server.log
    assert server.call("GET", "/a%22%0ab")[0] == 404
    metrics = server.metrics()
    assert metrics['osfilter_nodes{os="other"}'] == 1
    assert metrics['osfilter_http_requests_total{route="other",code="404"}'] == 1


def test_what_is_alerted_on_shows_from_zero(extender):
    before = extender.metrics()
    extender.call("POST", "/filter", "[")
    extender.filter(["unseen"])
    extender.call("POST", "/preempt", "[")
    faults = [name for name, count in extender.metrics().items() if count and "_total{" in name]
    faults = [name for name in faults if 'outcome="error"' in name or 'code="400"' in name]
    assert [before[name] for name in faults] == [0, 0, 0]


def test_metrics_count_requests(extender):
    extender.filter(["linux-0", "linux-1", "windows-0"])
    extender.call("POST", "/filter", "[")
    metrics = extender.metrics()
    answers = 'osfilter_extender_answers_total{verb="filter",outcome="%s",cause="%s"}'
    assert metrics[answers % ("judged", "")] == metrics[answers % ("error", "unreadable")] == 1
    assert (
        metrics['osfilter_extender_rejections_total{verb="filter",reason="PodOSNotSupported"}'] == 2
    )
    assert metrics['osfilter_http_request_duration_seconds_bucket{route="/filter",le="5"}'] == 2
    assert extender.node_counts() == (2, 1)


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_promtool_accepts_the_metrics(extender, start, serving_pair, authority):
    tls = ("--tls-cert", serving_pair.cert, "--tls-key", serving_pair.key)
    webhook = start("webhook", "--images", *tls)
    webhook.tls = authority.client_context()
    review = json.loads((WIRE / "admission-pod.json").read_text())
    review["request"]["object"]["spec"]["containers"] = [{"name": "c", "image": "Invalid"}]
    webhook.post("/mutate", review)
    extender.filter(["linux-0"])
    for server in (extender, webhook):
        text = server.call("GET", "/metrics")[1]
        subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_lets_a_request_finish(start, nodes_file, name):
    extender = start("extender", "--nodes", nodes_file, prefix=["env", "--default-signal"])
    request = post_bytes(b"/filter", NAMES)
    with extender.socket() as link:
        link.sendall(request[:-10])
        extender.process.send_signal(signal.Signals[name])
        wait_for(lambda: "draining" in extender.log)
        link.sendall(request[-10:])
        assert read_response(link)[0] == 200
        assert link.recv(1) == b""
    assert extender.process.wait(20) == 0
    assert extender.log.endswith("info stopped\n")


def test_nohup_keeps_a_server_running(start):
    server = start("webhook", prefix=["nohup"])
    server.process.send_signal(signal.SIGHUP)
    with pytest.raises(subprocess.TimeoutExpired):
        server.process.wait(1)
    assert server.call("GET", "/readyz")[0] == 200


def test_a_draining_server_is_unready_and_a_second_signal_ends_it(start):
    server = start("webhook", "--health-listen", "127.0.0.1:0")
    probes = server.logged_port("answering probes on")
    with server.socket() as stalled:
        stalled.sendall(post_bytes(b"/mutate", b"{}")[:-1])
        server.process.send_signal(signal.SIGTERM)
        wait_for(lambda: server.call("GET", "/readyz", port=probes) == (503, "draining\n"))
        assert server.call("GET", "/healthz", port=probes)[0] == 200
        server.stop()
    assert "stopping with 1 connection(s) still open" in server.log


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["extender"], "give one of --kubeconfig, --in-cluster and --nodes"),
        (["extender", "--in-cluster", "--nodes=x"], "give one of"),
        (["extender", "--nodes=absent.json"], "absent.json: No such file"),
        (["extender", "--nodes=x", "--max-body=1MB"], "--max-body takes a size such as 256Mi"),
        (["extender", "--nodes=x", "--max-body=0"], "--max-body takes a size"),
        (
            ["webhook", "--listen=8443"],
            '--listen takes HOST:PORT, as in 127.0.0.1:8080, not "8443"',
        ),
        (["webhook", "--listen=::1:80"], "--listen takes HOST:PORT"),
        (["webhook", "--health-listen=127.0.0.1:70000"], "--health-listen takes HOST:PORT"),
        (["webhook", "stray"], 'unexpected argument "stray"'),
    ],
)
def test_a_bad_flag_stops_start_up(arguments, words):
    assert words in refusal(*arguments)


def test_a_port_in_use_stops_start_up():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert f"{address}: Address already in use" in refusal("webhook", "--listen", address)
