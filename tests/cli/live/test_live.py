"""`kubectl osfilter` against a mock, for the faults that a real API server or kubelet will not
produce. tests/e2e has the real ones."""

import contextlib
import json
import os
import pty
import signal
import socketserver
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from rig.process import wait_for

PODS = "/api/v1/namespaces/shop/pods"
APPS = "/apis/apps/v1/namespaces/shop"
BATCH = "/apis/batch/v1/namespaces/shop"
NODES = "/api/v1/nodes"
WORKLOADS = (
    "Pod Deployment StatefulSet DaemonSet ReplicaSet ReplicationController Job CronJob Rollout"
)
KINDS = {f"{kind.lower()}s": kind for kind in WORKLOADS.split()}
KINDS |= {"namespaces": "Namespace", "runtimeclasses": "RuntimeClass"}
LABELS = {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}
NODE = {"metadata": {"name": "linux-0", "labels": LABELS}}
CONFIG = {"current-context": "c", "contexts": [{"name": "c", "context": {"namespace": "shop"}}]}

# Its child stands for a login that is still running.
KUBECTL = f"""#!/bin/sh
[ "$1" = proxy ] || exec echo '{json.dumps(CONFIG)}'
printf '%s\\n' "$@" >"$HOME/arguments"
for word; do case $word in --unix-socket=*) ln -s "$HOME/api" "${{word#*=}}";; esac; done
sleep 60 & echo $$ $! >"$HOME/pids"
echo Starting to serve
wait
"""


def status(code, reason, **metadata):
    return code, {"kind": "Status", "reason": reason, "message": "no", "metadata": metadata}


def page(kind, items, token=""):
    return 200, {"kind": f"{kind}List", "metadata": {"continue": token}, "items": items}


def owned_by(kind, name, version="apps/v1"):
    return {"ownerReferences": [{"apiVersion": version, "kind": kind, "name": name}]}


def pod(name, **metadata):
    return {
        "metadata": {"name": name, "namespace": "shop", **metadata},
        "spec": {"nodeName": "linux-0", "containers": [{"name": "app", "image": "app"}]},
    }


def crashed(name):
    container = {"name": "app", "state": {"terminated": {"reason": "Error", "exitCode": 1}}}
    return pod(name) | {"status": {"phase": "Running", "containerStatuses": [container]}}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        url, api = urlsplit(self.path), self.server
        api.requests.append((url.path, dict(parse_qsl(url.query))))
        answers = api.answers.get(url.path)
        kind = KINDS.get(url.path.rpartition("/")[2])
        if answers:
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
        else:
            answer = page(kind, []) if kind else status(404, "NotFound")
        if answer == "hang":
            api.is_over.wait()
            return
        code, body, *headers = answer
        self.send_response(code)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        with contextlib.suppress(BrokenPipeError):
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())


class Api(socketserver.ThreadingUnixStreamServer):
    request_queue_size = 64

    def __init__(self, home):
        super().__init__(str(home / "api"), Handler)
        self.home, self.requests, self.is_over = home, [], threading.Event()
        # Each path's answers, in turn. The last is given from then on.
        self.answers = {
            NODES: [page("Node", [NODE])],
            PODS: [page("Pod", [pod("web")])],
            "/apis": [(200, {"kind": "APIGroupList", "groups": []})],
        }
        (home / "kubectl").write_text(KUBECTL)
        (home / "kubectl").chmod(0o700)

    def start(self, *arguments, **options):
        program = Path(os.environ["OSFILTER"]).absolute().with_name("kubectl-osfilter")
        own = {"PATH": f"{self.home}:/usr/bin:/bin", "HOME": self.home, "TMPDIR": self.home}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        no_images = ["--images=false"] if {"why", "pods", "check"} & set(arguments) else []
        environment = os.environ | own | {"TERM": "xterm"}
        return subprocess.Popen([program, *no_images, *arguments], env=environment, **options)

    def run(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as running:
            out, errors = running.communicate(timeout=60)
        assert running.returncode == status, errors
        assert not list(self.home.glob("osfilter-*"))
        return out, errors

    def asked(self, path):
        return [query for asked, query in self.requests if asked == path]


@pytest.fixture
def api():
    with tempfile.TemporaryDirectory() as home, Api(Path(home)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.is_over.set()
        server.shutdown()


def names(report):
    return [one["name"] for one in json.loads(report)["pods"]]


def test_a_list_goes_on_after_429_and_410(api):
    api.answers[PODS] = [
        page("Pod", [pod("a")], "one"),
        (*status(429, "TooManyRequests"), ("Retry-After", "1")),
        status(410, "Expired", **{"continue": "t/wo"}),
        page("Pod", [], "three"),
        page("Pod", [pod("b")]),
    ]
    start = time.monotonic()
    report, errors = api.run("pods", "-ojson", "-l", "a in (b)")
    assert time.monotonic() - start >= 1
    assert names(report) == ["a", "b"] and "from a later moment" in errors
    tokens = [query.get("continue") for query in api.asked(PODS)]
    assert tokens == [None, "one", "one", "t/wo", "three"]
    assert {query["labelSelector"] for query in api.asked(PODS)} == {"a in (b)"}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (status(403, "Forbidden"), "Forbidden"),
        (status(410, "Expired"), "Expired"),
        (status(410, "Expired", **{"continue": "again"}), "Expired"),
        ((*status(429, "TooManyRequests"), ("Retry-After", "3600")), "TooManyRequests"),
        ((502, b"bad \x1b[2Jgateway\n"), "HTTP 502: bad "),
        ((200, b"<html>Log in</html>"), "no whole list"),
        ((200, b'{"kind":"NodeList","items":[{}'), "no whole list"),
        ((200, b"{", ("Content-Length", "9")), "closed"),
        (status(200, "Fine"), "no whole list"),
        (page("Node", [], "more"), "the same page again"),
        ("hang", "no answer in 0.3 s"),
    ],
)
@pytest.mark.parametrize("command", ["pods", "check", "nodes"])
def test_a_part_gets_no_report(api, command, answer, words):
    api.answers[NODES] = [page("Node", [NODE], "more"), answer]
    timeout = "300ms" if answer == "hang" else "1m30s"
    report, errors = api.run(command, "--request-timeout", timeout, status=2)
    assert not report and "cannot get " in errors and "\x1b" not in errors
    assert words in errors


def test_what_may_not_be_listed_is_named(api):
    api.answers[PODS] = [page("Pod", [pod("a", **owned_by("Job", "j", "batch/v1"))])]
    api.answers[NODES] = api.answers[f"{BATCH}/jobs"] = [status(403, "Forbidden")]
    _, errors = api.run("pods")
    for words in ("may not list nodes", "may not list jobs", "the platforms are assumed"):
        assert words in errors
    assert not api.asked(f"{APPS}/daemonsets")


def test_logs_are_fetched_together_and_a_node_is_given_up_once(api):
    pods = [crashed(f"p{i}") for i in range(20)]
    api.answers[PODS] = [page("Pod", pods)]
    api.answers |= {f"{PODS}/p{i}/log": ["hang"] for i in range(20)}
    api.answers[f"{PODS}/p0/log"] = [(500, b"\x1b[2J")]
    api.answers[f"{PODS}/p1/log"] = api.answers[f"{PODS}/p2/log"] = [status(403, "Forbidden")]
    api.answers[f"{PODS}/p19/log"] = [(200, b"exec /app: exec format error\n" * 99)]
    report, errors = api.run("pods", "--request-timeout=2", status=1)
    assert "1 misplaced" in report and "\x1b" not in errors
    for words in ("on the node linux-0: no answer in 2 s", "log of shop/p0", "may not read logs"):
        assert errors.count(words) == 1


def is_running(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_nothing_outlives_a_signal(api, send, number):
    if (send, number) == (os.killpg, signal.SIGINT):
        # A shell's background job would ignore it.
        (api.home / "kubectl").write_text(
            KUBECTL.replace("sleep 60 & ", "").replace("wait", "exec sleep 60")
        )
    api.answers[PODS] = [page("Pod", [crashed("a")])]
    api.answers[f"{PODS}/a/log"] = ["hang"]
    with api.start(
        "pods",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        wait_for("the request for the log", lambda: api.asked(f"{PODS}/a/log"))
        send(running.pid, number)
        assert running.communicate(timeout=30) == ("", "")
    assert running.returncode == -number
    assert not list(api.home.glob("osfilter-*"))
    pids = (api.home / "pids").read_text().split()
    wait_for("kubectl to end", lambda: not any(map(is_running, pids)))


def test_a_pipe_among_the_logs_is_not_read(api):
    api.answers[PODS] = [page("Pod", [crashed("a")])]
    os.mkfifo(api.home / "shop_a_app.log")
    report, errors = api.run("pods", "--logs", api.home)
    assert "1 failing pod not explained" in report and "no regular file" in errors


def test_progress_is_shown_on_a_terminal_alone(api):
    pages = [page("Pod", [pod("a"), pod("b")], "more"), page("Pod", [pod("c")])]
    api.answers[PODS] = list(pages)
    assert "pods read" not in api.run("pods")[1]
    api.answers[PODS] = pages
    screen, terminal = pty.openpty()
    api.run("pods", stderr=terminal)
    assert b"osfilter: 2 pods read\r\x1b[K" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


SELECTOR = {
    "matchLabels": {"app": "web", "pod-template-hash": "1"},
    "matchExpressions": [
        {"key": "a", "operator": "In", "values": ["b", "c"]},
        {"key": "d", "operator": "NotIn", "values": ["e"]},
        {"key": "f", "operator": "Exists"},
        {"key": "g", "operator": "DoesNotExist"},
    ],
}


@pytest.mark.parametrize(
    ("kind", "path", "owner", "selector"),
    [
        ("ReplicaSet", f"{APPS}/replicasets", {"spec": {"selector": SELECTOR}},
         "app=web,a in (b,c),d notin (e),f,!g"),
        ("ReplicationController", "/api/v1/namespaces/shop/replicationcontrollers",
         {"spec": {"selector": {"app": "web"}}}, "app=web"),
        ("Job", f"{BATCH}/jobs", {"metadata": owned_by("CronJob", "c", "batch/v1")}, "job-name"),
        ("StatefulSet", "/gone", {}, None),
        ("Workflow", "/unknown", {}, None),
    ],
)  # fmt: skip
def test_why_asks_for_siblings_by_the_owners_selector(api, kind, path, owner, selector):
    api.answers[f"{PODS}/a"] = [(200, {"kind": "Pod", **pod("a", **owned_by(kind, "o"))})]
    api.answers[f"{path}/o"] = [(200, {"kind": kind, **owner})]
    assert names(api.run("why", "pod/a", "-ojson")[0]) == ["a"]
    assert [query.get("labelSelector") for query in api.asked(PODS)] == [selector]


def serve_rollouts(api):
    versions = [{"groupVersion": f"argoproj.io/{version}"} for version in ("v2", "v1")]
    api.answers["/apis"] = [(200, {"kind": "APIGroupList", "groups": [{"versions": versions}]})]
    resource = {"name": "rollouts", "kind": "Rollout", "namespaced": True, "shortNames": ["ro"]}
    resources = [resource | {"name": "rollouts/status"}, resource]
    api.answers["/apis/argoproj.io/v1"] = [(200, {"kind": "List", "resources": resources})]


def test_custom_kinds_are_found_while_an_api_is_down(api):
    serve_rollouts(api)
    _, errors = api.run("check")
    assert "pods, rollouts.argoproj.io;" in errors
    api.answers["/apis/argoproj.io/v2"] = [(503, {"kind": "Status"})]
    assert "one of their APIs does not answer" in api.run("check", status=2)[1]

    rollout = {"apiVersion": "argoproj.io/v1", "kind": "Rollout", **pod("r")}
    api.answers["/apis/argoproj.io/v1/rollouts"] = [page("Rollout", [rollout])]
    api.answers[PODS] = [page("Pod", [pod("a", **owned_by("Rollout", "r"))])]
    for words in (["ro/r"], ["rollouts.v1.argoproj.io", "r"]):
        assert names(api.run("why", "-A", *words, "-ojson")[0]) == ["a"]


def test_why_in_every_namespace_wants_one(api):
    api.answers["/api/v1/pods"] = [
        page("Pod", []),
        page("Pod", [pod("a"), pod("a", namespace="b")]),
    ]
    assert "no namespace has it" in api.run("why", "a", "-A", status=2)[1]
    assert "shop/Pod/a b/Pod/a" in api.run("why", "a", "-A", status=2)[1]


def test_flags_in_kubectls_forms_reach_it(api):
    flags = ["--as-group", "pods", "--as-group=b", "-s=https://s", "--insecure-skip-tls-verify"]
    api.run("--platforms", "nodes", *flags, "-A", "-A=false", "-n=shop", "check", "-o=json")
    given = (api.home / "arguments").read_text().splitlines()
    assert given[-4:] == [
        "--insecure-skip-tls-verify=true",
        "--as-group=pods",
        "--as-group=b",
        "--server=https://s",
    ]
    assert api.asked(PODS)


def test_in_a_pod_the_namespace_is_the_pods(api, monkeypatch):
    api.run("pods", "--context=other", "--allow-empty")
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("POD_NAMESPACE", "own")
    api.run("pods", "--context=other", "--allow-empty")
    assert api.asked("/api/v1/namespaces/default/pods") and api.asked("/api/v1/namespaces/own/pods")


def test_a_file_of_settings_cannot_name_a_server(api):
    (api.home / "settings").write_text("server: https://127.0.0.1")
    assert "unknown key" in api.run("check", "--config", api.home / "settings", status=2)[1]


@pytest.mark.parametrize("scope", ["-A", "--context=c"])
def test_what_a_failing_kubectl_says_is_escaped(api, scope):
    (api.home / "kubectl").write_text("#!/bin/sh\nprintf 'one\\n\\033[2Jtwo' >&2; exit 1")
    _, errors = api.run("pods", scope, status=2)
    assert "kubectl: one\n" in errors and "two\n" in errors and "\x1b" not in errors


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no command given"),
        (["pod"], 'unknown command "pod"'),
        (["why"], "why takes one pod"),
        (["why", "../a"], '".." is no valid name'),
        (["why", "shop/ghost"], "NotFound"),
        (["why", "shop/things/a"], 'the cluster has no kind "things"'),
        (["check", "deploy/"], 'takes no "deploy/"'),
        (["check", "--fix"], "--fix edits files"),
        (["pods", "-n"], "needs a value"),
        (["pods", "-n", "a/b"], "is no valid name"),
        (["pods", "-=true"], "unknown flag -="),
        (["pods", "-A=maybe"], "takes true or false"),
        (["pods", "--chunk-size=many"], "takes a number"),
        (["pods", "--request-timeout=soon"], "takes a time"),
    ],
)
def test_mistakes_are_named(api, arguments, words):
    assert words in api.run(*arguments, status=2)[1]


def test_help_has_both_kinds_of_flags(api):
    assert api.run("help")[0] == api.run("--help")[0]
    assert all(flag in api.run("why", "-h")[0] for flag in ("--context", "--default-os"))
