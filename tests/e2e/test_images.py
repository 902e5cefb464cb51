"""The webhook with a real registry, the stock scheduler and the DaemonSet controller."""

import json

import pytest
from rig.daemon_sets import AGENT, WAYS_TO_UPDATE, agent, kubectl, wait_for_pods_on
from rig.objects import NODES, OS_LABEL, node_on, pod
from rig.registry import Registry

ARCH, BUILD = "kubernetes.io/arch", "node.kubernetes.io/windows-build"
AMD64, ARM64 = "linux/amd64", "linux/arm64"
LTSC2019, LTSC2022 = "windows/amd64/10.0.17763.1", "windows/amd64/10.0.20348.1"
NODE_OF = {
    AMD64: "linux-amd64",
    ARM64: "linux-arm64",
    LTSC2019: "windows-2019",
    LTSC2022: "windows-2022",
}


def add_nodes(cluster):
    cluster.create(NODES, [node_on(name, platform) for platform, name in NODE_OF.items()])


def containers(*images):
    return [{"name": f"c{i}", "image": image} for i, image in enumerate(images)]


@pytest.fixture(scope="module")
def registry(request):
    with Registry(getattr(request, "param", None)) as running:
        yield running


@pytest.fixture
def start(cluster, start_webhook, registry):
    def with_values(**images):
        files = {
            "authority": {"ca.crt": registry.ca.read_text()},
            "logins": {".dockerconfigjson": json.dumps(registry.docker_config())},
        }
        usual = {"allowedRegistries": ["127.0.0.1"], "caConfigMap": "authority"}
        return start_webhook(files, readImages={**usual, **images})

    return with_values


@pytest.mark.parametrize("registry", [None, "password", "token"], indirect=True)
def test_pods_that_say_nothing_land_where_their_images_run(cluster, registry, start):
    add_nodes(cluster)
    start(configSecret="logins")
    cluster.start_scheduler()

    everywhere = registry.push("everywhere", *NODE_OF)
    cases = [([registry.push(name, platform)], [platform]) for platform, name in NODE_OF.items()]
    for platform, name in NODE_OF.items():
        registry.put_single(name, "single", platform, "docker")
        cases.append(([everywhere, f"{registry.host}/{name}:single"], [platform]))
    for i, platforms in enumerate([[AMD64, ARM64], [LTSC2019, LTSC2022], [AMD64, LTSC2022]]):
        cases.append(([registry.push(f"two-{i}", *platforms)], platforms))

    pods = [
        pod(f"p{i}", containers=containers(*cases[i % len(cases)][0]))
        for i in range(8 * len(cases))
    ]
    placed = cluster.schedule(pods)
    for i in range(len(pods)):
        images, platforms = cases[i % len(cases)]
        assert placed[f"p{i}"] in map(NODE_OF.get, platforms), images
    assert registry.manifest_reads("everywhere") == 1


def test_without_the_webhook_they_do_not(cluster, registry):
    add_nodes(cluster)
    cluster.start_scheduler()
    image = registry.push("control", LTSC2019)
    placed = cluster.schedule([pod(f"p{i}", containers=containers(image)) for i in range(24)])
    assert set(placed.values()) != {"windows-2019"}


@pytest.mark.parametrize("registry", ["password", "token"], indirect=True)
def test_pull_secrets(cluster, registry, start):
    webhook = start(pullSecrets=True)
    image, name = containers(registry.push("private", LTSC2022)), f"pull-{registry.auth}"
    secret = {
        "metadata": {"name": name},
        "type": "kubernetes.io/dockerconfigjson",
        "stringData": {".dockerconfigjson": json.dumps(registry.docker_config())},
    }
    account = {"metadata": {"name": name}, "imagePullSecrets": [{"name": name}]}
    cluster.call("POST", "/api/v1/namespaces/default/secrets", secret)
    cluster.call("POST", "/api/v1/namespaces/default/serviceaccounts", account)
    cluster.add_namespace("other")

    def selector(namespace="default", **spec):
        return cluster.try_pod(pod("p", containers=image, **spec), namespace)["spec"].get(
            "nodeSelector"
        )

    windows = {OS_LABEL: "windows"}
    assert (
        selector(imagePullSecrets=[{"name": name}]) == selector(serviceAccountName=name) == windows
    )
    assert selector() is selector("other", imagePullSecrets=[{"name": name}]) is None
    stored = kubectl(cluster, "apply", agent(containers=image, serviceAccountName=name))
    assert stored["spec"]["template"]["spec"]["nodeSelector"] == windows
    assert webhook.metric("pull_secret_reads_total", outcome="failed") == 0
    assert "s3cr3t" not in webhook.process.log()


def test_a_pod_is_allowed_with_a_warning_when_images_are_no_help(cluster, registry, start):
    start(allowedRegistries=[registry.host])
    linux, windows = registry.push("only-linux", AMD64), registry.push("only-windows", LTSC2019)
    for images, words in [
        ([linux, windows], "is built for"),
        ([f"{registry.host}/absent"], "has no such image"),
        ([linux.replace("127.0.0.1", "localhost")], "has a private address"),
    ]:
        spec = kubectl(
            cluster, "create --dry-run=server", pod("p", containers=containers(*images))
        )["spec"]
        assert words in cluster.warnings and not {"nodeSelector", "affinity"} & set(spec)


def additions(daemon_set):
    template = daemon_set["spec"]["template"]
    recorded = template["metadata"].get("annotations", {}).get("osfilter/excluded", "")
    affinity = template["spec"].get("affinity", {}).get("nodeAffinity", {})
    terms = affinity.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get(
        "nodeSelectorTerms", []
    )
    written = [
        f"{e['key']}={','.join(e['values'])}" for term in terms for e in term["matchExpressions"]
    ]
    assert ";".join(written) == recorded
    return template["spec"].get("nodeSelector", {}).get(OS_LABEL), recorded


@pytest.mark.parametrize("command", WAYS_TO_UPDATE)
def test_a_daemon_set_follows_its_image_and_a_sync_rolls_nothing(cluster, registry, start, command):
    start()
    steps = [
        ([AMD64], ("linux", f"{ARCH}=arm64")),
        ([LTSC2022], ("windows", f"{BUILD}=10.0.17763")),
        ([AMD64, ARM64], ("linux", "")),
        ([ARM64], ("linux", f"{ARCH}=amd64")),
    ]
    for generation, (platforms, expected) in enumerate(steps, start=1):
        manifest = agent(containers=containers(registry.push(f"agent-{generation}", *platforms)))
        for _ in range(2):
            stored = kubectl(cluster, command, manifest)
            assert (additions(stored), stored["metadata"]["generation"]) == (expected, generation)

    # The tag has moved and the cache is cold.
    registry.push("agent-4", LTSC2019)
    webhook = start()
    stored = kubectl(cluster, command, manifest)
    assert (additions(stored), stored["metadata"]["generation"]) == (expected, generation)
    assert webhook.metric("image_lookups_total") == 0

    stored = kubectl(cluster, command, agent(containers=containers(f"{registry.host}/absent")))
    assert additions(stored) == ("linux", "") and "has no such image" in cluster.warnings


def test_a_daemon_sets_pods_start_only_where_its_image_runs(cluster, registry, start):
    add_nodes(cluster)
    start()
    cluster.start_scheduler()
    cluster.start_controllers()
    for i, platforms in enumerate([[ARM64], [AMD64, LTSC2022], [LTSC2019]]):
        kubectl(
            cluster, "apply", agent(containers=containers(registry.push(f"moving-{i}", *platforms)))
        )
        wait_for_pods_on(cluster, *map(NODE_OF.get, platforms))


def test_taking_the_additions_out_as_the_docs_say(cluster, registry, start):
    start()
    pinned = additions(
        kubectl(cluster, "apply", agent(containers=containers(registry.push("out", AMD64))))
    )
    ours = dict.fromkeys(["osfilter/added-os", "osfilter/reason", "osfilter/excluded"])
    spec = {"nodeSelector": {OS_LABEL: None}, "affinity": {"nodeAffinity": None}}
    removal = json.dumps({"spec": {"template": {"metadata": {"annotations": ours}, "spec": spec}}})

    cluster.run("kubectl", "patch", "daemonset", "agent", "--patch", removal)
    assert additions(cluster.call("GET", AGENT)) == pinned
    cluster.run("kubectl", "label", "daemonset", "agent", "osfilter/skip=true")
    cluster.run("kubectl", "patch", "daemonset", "agent", "--patch", removal)
    assert additions(cluster.call("GET", AGENT)) == (None, "")
