"""Objects that OpenTofu manages, with the real Kubernetes provider."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from rig.objects import ARCH_LABEL, DAEMON_SETS, OS_LABEL, PODS, terms_of
from rig.process import wait_for
from rig.servers import reading_from

pytestmark = pytest.mark.skipif("TOFU" not in os.environ, reason="TOFU is not set")

PROVIDER = """
terraform {
  required_providers {
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}
"""
TYPED_SPEC = """
spec {
  container {
    name  = "app"
    image = "IMAGE"
  }
  LINES
}
"""
TYPED_POD = """
resource "TYPE" "it" {
  metadata { name = "NAME" }
  target_state = ["Pending"] # There is no kubelet.
  SPEC
}
"""
TYPED_WORKLOAD = """
resource "TYPE" "it" {
  metadata { name = "NAME" }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "NAME" } }
    template {
      metadata { labels = { app = "NAME" } }
      SPEC
    }
  }
}
"""
MANIFEST_SPEC = """{
  containers = [{ name = "app", image = "IMAGE" }]
  LINES
}"""
MANIFEST_POD = """
resource "kubernetes_manifest" "NAME" {
  manifest = {
    apiVersion = "v1"
    kind       = "Pod"
    metadata   = { name = "NAME", namespace = "default" }
    spec       = SPEC
  }
  # The API server's own additions.
  computed_fields = ["metadata.annotations", "metadata.labels", "spec.tolerations", "spec.volumes",
                     "spec.containers[0].volumeMounts"]
}
"""
MANIFEST_WORKLOAD = """
resource "kubernetes_manifest" "NAME" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "TYPE"
    metadata   = { name = "NAME", namespace = "default" }
    spec = {
      selector = { matchLabels = { app = "NAME" } }
      template = {
        metadata = { labels = { app = "NAME" }, annotations = { team = "platform" } }
        spec     = SPEC
      }
    }
  }
}
"""
RESOURCES = {
    "pod": (TYPED_POD, "kubernetes_pod"),
    "pod-v1": (TYPED_POD, "kubernetes_pod_v1"),
    "pod-manifest": (MANIFEST_POD, "Pod"),
    "agent": (TYPED_WORKLOAD, "kubernetes_daemonset"),
    "agent-v1": (TYPED_WORKLOAD, "kubernetes_daemon_set_v1"),
    "agent-manifest": (MANIFEST_WORKLOAD, "DaemonSet"),
    "web": (TYPED_WORKLOAD, "kubernetes_deployment"),
    "web-v1": (TYPED_WORKLOAD, "kubernetes_deployment_v1"),
    "web-manifest": (MANIFEST_WORKLOAD, "Deployment"),
}
OWN = [name for name in RESOURCES if not name.startswith("web")]
SELECTOR = {OS_LABEL: "linux", ARCH_LABEL: "amd64"}


class Tofu:
    """It takes the provider from beside the program, and so downloads nothing."""

    def __init__(self, cluster, folder, image):
        self.folder, self.image = folder, image
        mirror = json.dumps(str(Path(os.environ["TOFU"]).parents[1] / "plugins"))
        settings = folder / "tofurc"
        settings.write_text(
            f"provider_installation {{\nfilesystem_mirror {{ path = {mirror} }}\n}}"
        )
        self.environment = {
            "HOME": str(folder),
            "TF_CLI_CONFIG_FILE": str(settings),
            "KUBE_CONFIG_PATH": cluster.environment["KUBECONFIG"],
        }
        self.write([])
        self.run("init")

    def write(self, names, lines=None):
        text = PROVIDER
        for name in names:
            form, kind = RESOURCES[name]
            spec = MANIFEST_SPEC if name.endswith("manifest") else TYPED_SPEC
            words = {"TYPE": kind, "NAME": name, "IMAGE": self.image}
            words["LINES"] = (lines or {}).get(name, "")
            resource = form.replace("SPEC", spec)
            for word, value in words.items():
                resource = resource.replace(word, value)
            text += resource
        (self.folder / "main.tf").write_text(text)

    def run(self, *arguments):
        argv = [os.environ["TOFU"], f"-chdir={self.folder}", *arguments, "-no-color"]
        done = subprocess.run(
            argv, env=self.environment, capture_output=True, text=True, timeout=120, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def apply_and_expect_no_more_changes(self):
        self.run("apply", "-auto-approve")
        self.run("plan", "-detailed-exitcode")


@pytest.fixture
def tofu(cluster, registry, tmp_path):
    return Tofu(cluster, tmp_path, registry.push("amd64", "linux/amd64"))


def stored_spec(cluster, name):
    if name.startswith("pod"):
        return cluster.call("GET", f"{PODS}/{name}")["spec"]
    return cluster.call("GET", f"{DAEMON_SETS}/{name}")["spec"]["template"]["spec"]


def advised_lines(webhook, name):
    pattern = rf"default/{name}: .* give it (.*)"
    found = wait_for("the advice", lambda: re.search(pattern, webhook.process.log()))
    return found[1]


def test_it_sees_no_change_and_the_lines_that_we_log_mend_its_objects(
    cluster, start_webhook, registry, tofu
):
    webhook = start_webhook(**reading_from(registry))
    controllers = cluster.start_controllers()
    tofu.write(RESOURCES)
    tofu.apply_and_expect_no_more_changes()
    assert [stored_spec(cluster, name).get("nodeSelector") for name in OWN] == [None] * len(OWN)

    def replicas():
        pods = [each for each in cluster.items(PODS) if each["metadata"]["name"].startswith("web")]
        return len(pods) == len(RESOURCES) - len(OWN) and pods

    for replica in wait_for("the Deployments' pods", replicas):
        assert replica["spec"]["nodeSelector"] == {OS_LABEL: "linux"}
        assert terms_of(replica["spec"])
    controllers.kill()

    # Nor does another's update add to what it owns.
    cluster.run("kubectl", "set", "env", "daemonset/agent-manifest", "A=b", "--dry-run=server")
    assert "Terraform" in cluster.warnings

    # With or without us, kubernetes_manifest fails to change these two in place.
    cluster.call("DELETE", f"{PODS}/pod-manifest")
    cluster.call("DELETE", f"{DAEMON_SETS}/agent-manifest")
    tofu.write(RESOURCES, {name: advised_lines(webhook, name) for name in OWN})
    tofu.apply_and_expect_no_more_changes()
    assert [stored_spec(cluster, name)["nodeSelector"] for name in OWN] == [SELECTOR] * len(OWN)


def test_what_an_earlier_release_added_stays_until_the_lines_replace_it(
    cluster, start_webhook, registry, tofu
):
    tofu.write(["agent-v1"])
    tofu.run("apply", "-auto-approve")
    record = {"osfilter/added-os": "linux", "osfilter/reason": "image"}
    earlier = {"metadata": {"annotations": record}, "spec": {"nodeSelector": {OS_LABEL: "linux"}}}
    before = cluster.call("PATCH", f"{DAEMON_SETS}/agent-v1", {"spec": {"template": earlier}})

    start_webhook(**reading_from(registry), platforms=["linux/amd64", "windows/amd64"])
    tofu.run("apply", "-auto-approve")
    after = cluster.call("GET", f"{DAEMON_SETS}/agent-v1")
    assert after["spec"]["template"] == before["spec"]["template"]

    tofu.write(["agent-v1"], {"agent-v1": f'node_selector = {{ "{OS_LABEL}" = "linux" }}'})
    tofu.apply_and_expect_no_more_changes()
