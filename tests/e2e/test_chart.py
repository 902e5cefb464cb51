"""The Helm chart. The webhook's tests all run on its objects too."""

import base64
import os
import subprocess

import pytest
import yaml
from rig.cluster import ApiError
from rig.objects import OS_LABEL, WEBHOOKS, pod
from rig.process import wait_for
from rig.servers import CHART, Webhook, by_kind, helm_values, render_chart

PEM = "-----BEGIN CERTIFICATE-----"
EVERY_VALUE = {
    "image": {"repository": "localhost:5000/osfilter", "tag": "2", "pullPolicy": "Always"},
    "imagePullSecrets": [{"name": "pull"}],
    "webhook": {"enabled": True},
    "networkPolicy": {"enabled": True, "webhookFrom": [], "metricsFrom": [{"podSelector": {}}]},
    "dryRun": True,
    "denyConflicts": True,
    "defaultOS": "linux",
    "neutralLabels": ["spot"],
    "platforms": ["linux/amd64", "windows/amd64:10.0.20348"],
    "watchNodes": True,
    "tolerateArch": ["arm64"],
    "readImages": {
        "enabled": True,
        "trustSingleManifests": True,
        "skipImages": ["b.localhost/*"],
        "allowedRegistries": ["[::1]:5000"],
        "mirrors": {"a.localhost": "http://127.0.0.1:1"},
        "pullSecrets": True,
        "configSecret": "logins",
        "caConfigMap": "authorities",
        "tagTTLSeconds": 60,
    },
    "serviceAccount": {"annotations": {"role": "reader"}},
    "podLabels": {"team": "a", "app.kubernetes.io/name": "other"},
    "env": [{"name": "NO_PROXY", "value": "*"}],
    "namespaceSelector": {"matchLabels": {"os": "mixed"}, "matchExpressions": []},
    "objectSelector": {"matchLabels": {"pin": "true"}},
    "matchConditions": [{"name": "not-ci", "expression": "request.userInfo.username != 'ci'"}],
    "failurePolicy": "Fail",
    "timeoutSeconds": 5,
    "certManager": {"enabled": False},
    "tls": {"existingSecret": "", "caBundle": ""},
    "serviceMonitor": {"enabled": False},
    "metricsPort": 10251,
    "hostNetwork": False,
    "affinity": {"podAntiAffinity": {}},
    "replicaCount": 3,
    "containerPort": 10250,
    "resources": {"limits": {"memory": "1Gi"}},
    "podAnnotations": {"team": "a"},
    "priorityClassName": "system-cluster-critical",
    "nodeSelector": {"pool": "system", OS_LABEL: "windows"},
    "tolerations": [{"operator": "Exists"}],
    "scheduler": {"enabled": False},
}


def helm(cluster, command, *arguments):
    return cluster.run("helm", command, "--namespace=restricted", *arguments)


def test_it_lints(cluster):
    assert set(EVERY_VALUE) == set(yaml.safe_load((CHART / "values.yaml").read_text()))
    for values in ({}, EVERY_VALUE, {"certManager": {"enabled": True}}):
        assert "0 chart(s) failed" in helm(
            cluster, "lint", "--strict", CHART, helm_values(cluster, **values)
        )


def test_its_version_is_the_programs():
    version = subprocess.check_output([os.environ["OSFILTER"], "--version"], text=True)
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] in version.split()


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"image": {}}, "repository"),
        ({"defaultOS": "Linux"}, "defaultOS"),
        ({"dryrun": True}, "dryrun"),
        ({"dryRun": "false"}, "dryRun"),
        ({"containerPort": 8080}, "containerPort"),
        ({"image": {"repository": "osfilter", "digest": "abc"}}, "digest"),
        ({"image": {"repository": "osfilter", "architectures": ["x86_64"]}}, "architectures"),
        ({"certManager": {"issuerRef": {"kind": "Issuer"}}}, "issuerRef"),
        ({"tls": {"existingSecret": "mine"}}, "needs tls.caBundle"),
        ({"tls": {"caBundle": PEM}}, "needs tls.existingSecret"),
        ({"tls": {"existingSecret": "mine", "caBundle": "LS0tLS1CRUdJTg=="}}, "caBundle"),
        ({"tls": {"existingSecret": "osfilter-tls", "caBundle": PEM}}, "another name"),
        (
            {"tls": {"existingSecret": "mine", "caBundle": PEM}, "certManager": {"enabled": True}},
            "not both",
        ),
        ({"readImages": {"mirrors": {"a.localhost": "b.localhost"}}}, "mirrors"),
        ({"platforms": "linux/amd64"}, "platforms"),
        ({"platforms": ["node"]}, "platforms"),
        ({"platforms": []}, "platforms is empty"),
        ({"watchNodes": False}, "cannot have the entry nodes"),
        ({"readImages": {"architectures": ["arm64"]}}, "set platforms in its place"),
        ({"tolerateArch": ["aarch64"]}, "tolerateArch"),
        ({"tolerateArch": ["arm64"], "readImages": {"enabled": False}}, "needs readImages"),
        ({"metricsPort": None}, "metricsPort"),
        ({"platforms": ["linux/amd64"], "defaultOS": "windows"}, "has no windows entry"),
        ({"matchConditions": [{"expression": "true"}]}, "matchConditions"),
    ],
)
def test_a_bad_value_is_refused_by_name(control_plane, values, named):
    with pytest.raises(RuntimeError, match=named):
        render_chart(control_plane, **values)


def entries(chart):
    return chart["MutatingWebhookConfiguration"]["webhooks"]


@pytest.mark.parametrize(
    ("values", "seconds"),
    [
        ({}, 5),
        ({"readImages": {"enabled": False}}, 2),
        ({"timeoutSeconds": 2}, 2),
    ],
)
def test_reading_images_gets_more_time(cluster, values, seconds):
    path = cluster.write("values.json", {"image": {"repository": "osfilter"}, **values})
    chart = by_kind(cluster.run("helm", "template", CHART, f"--values={path}"))
    assert [entry["timeoutSeconds"] for entry in entries(chart)] == [seconds, seconds]


def test_the_platforms_become_flags(cluster):
    chart = render_chart(cluster, **EVERY_VALUE)
    (container,) = chart["Deployment"]["spec"]["template"]["spec"]["containers"]
    flags = {"--platforms=linux/amd64,windows/amd64:10.0.20348", "--trust-single-manifests"}
    assert flags <= set(container["args"])


def test_pod_updates_never_depend_on_the_webhook_being_up(cluster):
    creations, updates = entries(render_chart(cluster, **EVERY_VALUE))
    assert (creations["failurePolicy"], updates["failurePolicy"]) == ("Fail", "Ignore")
    assert creations["matchConditions"] == updates["matchConditions"][1:]
    assert creations["matchConditions"] == EVERY_VALUE["matchConditions"]


def test_it_suits_eks_and_aks_under_any_release_name(cluster):
    configuration = render_chart(cluster, "windows.guard")["MutatingWebhookConfiguration"]
    assert configuration["metadata"]["name"] < "vpc-resource-mutating-webhook"
    assert configuration["metadata"]["annotations"]["admissions.enforcer/disabled"] == "true"
    assert cluster.call("POST", f"{WEBHOOKS}?dryRun=All", configuration)


def test_with_cert_manager_it_holds_no_key_and_the_names_agree(cluster):
    chart = render_chart(cluster, certManager={"enabled": True})
    configuration, certificate = chart["MutatingWebhookConfiguration"], chart["Certificate"]
    (volume,) = chart["Deployment"]["spec"]["template"]["spec"]["volumes"]
    assert "Secret" not in chart
    assert "caBundle" not in configuration["webhooks"][0]["clientConfig"]
    assert certificate["spec"]["secretName"] == volume["secret"]["secretName"]
    assert certificate["spec"]["dnsNames"] == ["osfilter.osfilter.svc"]
    assert configuration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"] == (
        "{namespace}/{name}".format(**certificate["metadata"])
    )


def test_an_issuer_of_the_users_replaces_the_charts(cluster):
    issuer = {"kind": "ClusterIssuer", "name": "corp"}
    chart = render_chart(cluster, certManager={"enabled": True, "issuerRef": issuer})
    assert "Issuer" not in chart
    assert chart["Certificate"]["spec"]["issuerRef"] == issuer


def test_with_an_existing_secret_renders_are_the_same_and_it_serves(cluster):
    secret = render_chart(cluster)["Secret"]
    tls = {
        "existingSecret": "mine",
        "caBundle": base64.b64decode(secret["data"]["ca.crt"]).decode(),
    }
    chart = render_chart(cluster, tls=tls)
    assert chart == render_chart(cluster, tls=tls)
    assert "Secret" not in chart
    (volume,) = chart["Deployment"]["spec"]["template"]["spec"]["volumes"]
    assert volume["secret"]["secretName"] == "mine"
    Webhook(cluster, {**chart, "Secret": secret}).register()
    assert cluster.try_pod(pod("iis", "windows"))["spec"]["nodeSelector"] == {OS_LABEL: "windows"}


def test_the_api_server_takes_a_digest_affinity_and_the_hosts_network(cluster):
    image = {"repository": "osfilter", "tag": "2", "digest": "sha256:" + "a" * 64}
    term = {"topologyKey": "zone", "labelSelector": {"matchLabels": {"team": "a"}}}
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    chart = render_chart(
        cluster, image=image, affinity=affinity, hostNetwork=True, metricsPort=9090
    )
    cluster.add_namespace("osfilter")
    path = "/apis/apps/v1/namespaces/osfilter/deployments?dryRun=All"
    deployment = cluster.call("POST", path, chart["Deployment"])["spec"]
    assert deployment["strategy"]["rollingUpdate"]["maxUnavailable"] == 1
    spec = deployment["template"]["spec"]
    (container,) = spec["containers"]
    assert affinity.items() < spec["affinity"].items() and spec["hostNetwork"]
    assert container["image"] == "osfilter:2@" + image["digest"]
    assert "--health-listen=:9090" in container["args"]
    assert [port["containerPort"] for port in container["ports"]] == [8443, 9090]


def test_the_service_monitor_finds_the_service_and_brings_the_alerts(cluster):
    chart = render_chart(cluster, serviceMonitor={"enabled": True, "labels": {"release": "prom"}})
    monitor, rule, service = chart["ServiceMonitor"], chart["PrometheusRule"], chart["Service"]
    assert (
        monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    )
    assert monitor["spec"]["endpoints"] == [{"port": service["spec"]["ports"][1]["name"]}]
    assert rule["spec"] == yaml.safe_load((CHART / "alerts.yaml").read_text())
    assert {each["metadata"]["labels"]["release"] for each in (monitor, rule)} == {"prom"}


EXACT, NO_IMAGES = {"platforms": ["linux/amd64", "linux/arm64"]}, {"readImages": {"enabled": False}}
NODE_RIGHTS, SECRET_RIGHTS = {"nodes": ["list", "watch"]}, {"secrets": ["get"]}


@pytest.mark.parametrize(
    ("values", "rights", "off"),
    [
        ({}, NODE_RIGHTS, set()),
        (NO_IMAGES | {"defaultOS": "windows"}, NODE_RIGHTS, {"--images"}),
        (EXACT, NODE_RIGHTS, set()),
        (EXACT | {"watchNodes": False}, {}, {"--watch-nodes"}),
        (
            EXACT | {"readImages": {"enabled": False, "pullSecrets": True}},
            {},
            {"--images", "--watch-nodes"},
        ),
        ({"readImages": {"pullSecrets": True}}, NODE_RIGHTS | SECRET_RIGHTS, set()),
        (
            EXACT | {"watchNodes": False, "readImages": {"pullSecrets": True}},
            SECRET_RIGHTS,
            {"--watch-nodes"},
        ),
    ],
)
def test_it_has_only_the_rights_that_it_uses(control_plane, values, rights, off):
    chart = render_chart(control_plane, **values)
    rules = chart.get("ClusterRole", {}).get("rules", [])
    assert {rule["resources"][0]: rule["verbs"] for rule in rules} == rights
    spec = chart["Deployment"]["spec"]["template"]["spec"]
    assert spec["automountServiceAccountToken"] is bool(rights)
    flags = [word.partition("=") for word in spec["containers"][0]["args"]]
    assert {name for name, _, value in flags if value == "false"} == off


def test_the_service_account_takes_annotations(cluster):
    chart = render_chart(cluster, serviceAccount={"annotations": {"role": "reader"}})
    assert chart["ServiceAccount"]["metadata"]["annotations"] == {"role": "reader"}


@pytest.fixture
def release(cluster):
    """The chart, installed in a namespace that enforces the restricted Pod Security level."""
    cluster.add_namespace("restricted", {"pod-security.kubernetes.io/enforce": "restricted"})
    helm(cluster, "install", "osfilter", CHART, helm_values(cluster))
    yield
    helm(cluster, "uninstall", "osfilter", "--ignore-not-found")


def installed(cluster):
    return by_kind(helm(cluster, "get", "manifest", "osfilter"))


def stored(cluster, kinds):
    flags = ["--namespace=restricted", "--selector=app.kubernetes.io/name=osfilter", "-oyaml"]
    return yaml.safe_load(cluster.run("kubectl", "get", kinds, *flags))["items"]


def test_install_upgrade_and_uninstall(cluster, release):
    kinds = ",".join(installed(cluster))
    assert len(stored(cluster, kinds)) == 8
    (secret,) = stored(cluster, "secret")

    helm(cluster, "upgrade", "osfilter", CHART, helm_values(cluster, **EVERY_VALUE))
    assert stored(cluster, "secret")[0]["data"] == secret["data"]
    webhook, updates = cluster.call("GET", f"{WEBHOOKS}/osfilter")["webhooks"]
    assert webhook["clientConfig"]["caBundle"] == secret["data"]["ca.crt"]
    assert updates["namespaceSelector"] == webhook["namespaceSelector"]
    assert updates["objectSelector"] == {"matchLabels": {"pin": "true"}}
    assert webhook["namespaceSelector"]["matchLabels"] == {"os": "mixed"}
    assert [e["values"] for e in webhook["namespaceSelector"]["matchExpressions"]] == [
        ["restricted"]
    ]
    (deployment,) = stored(cluster, "deployment")
    spec = deployment["spec"]["template"]["spec"]
    assert spec["nodeSelector"] == {"pool": "system", OS_LABEL: "linux"}
    assert spec["containers"][0]["image"] == "localhost:5000/osfilter:2"

    # The way to a new certificate, as the docs give it.
    cluster.call("DELETE", "/api/v1/namespaces/restricted/secrets/osfilter-tls")
    helm(cluster, "upgrade", "osfilter", CHART, "--reuse-values")
    (renewed,) = stored(cluster, "secret")
    webhook, updates = cluster.call("GET", f"{WEBHOOKS}/osfilter")["webhooks"]
    assert updates["clientConfig"] == webhook["clientConfig"]
    assert webhook["clientConfig"]["caBundle"] == renewed["data"]["ca.crt"]
    assert renewed["data"]["ca.crt"] != secret["data"]["ca.crt"]

    helm(cluster, "uninstall", "osfilter")
    assert stored(cluster, kinds) == []


def test_the_program_serves_with_the_installed_arguments_and_certificate(cluster, release):
    chart = installed(cluster)
    webhook = Webhook(cluster, chart)
    webhook.register()
    assert cluster.try_pod(pod("iis", "windows"))["spec"]["nodeSelector"] == {OS_LABEL: "windows"}

    (container,) = chart["Deployment"]["spec"]["template"]["spec"]["containers"]
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    targets = {port["port"]: port["targetPort"] for port in chart["Service"]["spec"]["ports"]}
    assert f"--listen=:{ports[targets[443]]}" in container["args"]
    for probe in (container["livenessProbe"]["httpGet"], container["readinessProbe"]["httpGet"]):
        assert f"--health-listen=:{ports[probe['port']]}" in container["args"]
        assert webhook.get(probe["path"])[0] == 200


def test_its_pods_pass_the_restricted_level_and_have_a_token(cluster, release):
    with pytest.raises(ApiError, match="violates PodSecurity"):
        cluster.try_pod(pod("control"), "restricted")

    controllers = cluster.start_controllers()
    wait_for("two pods", lambda: len(stored(cluster, "pods")) == 2)
    for made in stored(cluster, "pods"):
        assert [volume["name"][:15] for volume in made["spec"]["volumes"]] == [
            "tls",
            "kube-api-access",
        ]
        assert made["spec"]["containers"][0]["securityContext"]["readOnlyRootFilesystem"]
        assert made["spec"]["nodeSelector"] == {OS_LABEL: "linux"}

    controllers.kill()
    cluster.call("DELETE", "/api/v1/namespaces/restricted/pods")
