"""What is installed with a cluster at hand: the chart and the kubectl plugin."""

import os

import pytest
import yaml
from installing import ARCHITECTURES, DIST, VERSION, attempt, inspect, run, tarball
from rig.cluster import running_cluster


@pytest.fixture(scope="module")
def cluster(repository):
    with running_cluster() as cluster:
        yield cluster


def install_with_krew(folder, architecture, archive):
    # krew wants an index, though it reads none.
    run("git", "init", folder / "index/default")
    flags = [f"--manifest={DIST}/krew-osfilter.yaml", f"--archive={archive}"]
    settings = {"KREW_OS": "linux", "KREW_ARCH": architecture, "KREW_NO_UPGRADE_CHECK": 1}
    krew = ["unshare", "--net", os.environ["KREW"]]
    return attempt(*krew, "install", *flags, KREW_ROOT=folder, **settings)


def test_krew_installs_a_plugin_that_reads_the_cluster(cluster, tmp_path):
    done = install_with_krew(tmp_path, "amd64", tarball("amd64"))
    assert done.returncode == 0, done.stderr
    info = {"operatingSystem": "linux", "architecture": "arm64"}
    labels = {"kubernetes.io/os": "linux", "kubernetes.io/arch": "arm64"}
    node = {"metadata": {"name": "graviton", "labels": labels}, "status": {"nodeInfo": info}}
    cluster.call("POST", "/api/v1/nodes", node)
    path = f"{tmp_path}/bin:{cluster.bin}:/usr/bin"
    assert "graviton" in cluster.run("kubectl", "osfilter", "nodes", "-o", "json", PATH=path)


def test_krew_takes_each_architectures_own_tarball(repository, tmp_path):
    assert "checksum" in install_with_krew(tmp_path, "arm64", tarball("amd64")).stderr
    assert install_with_krew(tmp_path, "arm64", tarball("arm64")).returncode == 0
    entries = yaml.safe_load((DIST / "krew-osfilter.yaml").read_text())["spec"]["platforms"]
    folder = f"http://{repository.split('/')[0]}/downloads"
    assert [e["uri"] for e in entries] == [f"{folder}/{tarball(a).name}" for a in ARCHITECTURES]


def deployed(cluster, name):
    """Its image, and the architectures that it may be scheduled on."""
    deployment = cluster.call("GET", f"/apis/apps/v1/namespaces/osfilter/deployments/{name}")
    pod = deployment["spec"]["template"]["spec"]
    required = pod["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    ((expression,),) = (term["matchExpressions"] for term in required["nodeSelectorTerms"])
    return pod["containers"][0]["image"], expression["values"]


def by_digest(reference):
    return f"{reference}@{inspect(reference)['Digest']}"


def test_the_pushed_chart_needs_no_value_and_names_its_images_by_digest(cluster, repository):
    chart = [f"oci://{repository}/charts/osfilter", "--plain-http", "--namespace=osfilter"]
    cluster.run("helm", "install", "osfilter", *chart, "--create-namespace")
    assert deployed(cluster, "osfilter") == (
        by_digest(f"{repository}:{VERSION}"),
        ["amd64", "arm64"],
    )

    account = "--as=system:serviceaccount:osfilter:osfilter"
    assert cluster.run("kubectl", "auth", "can-i", "watch", "nodes", account) == "yes\n"

    upgrade = ["helm", "upgrade", "osfilter", *chart, "--reset-then-reuse-values"]
    cluster.run(*upgrade, "--set=scheduler.enabled=true,image.tag=mine")
    scheduler = by_digest(f"{repository}-scheduler:{VERSION}-k8s1.34")
    assert deployed(cluster, "osfilter-scheduler") == (scheduler, ["amd64"])
    assert deployed(cluster, "osfilter")[0] == f"{repository}:mine"
