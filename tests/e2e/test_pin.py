"""`osfilter pin`, with kubectl as the judge of what a document means, and under Helm 3 and 4."""

import json
import os

import pytest
from rig.tools import ROOT, as_kubectl_reads, output, run

LINUX = {"kubernetes.io/os": "linux"}

ODD_SCALARS = r"""[010, 0x1F, 0o17, 0b11, 1_000, +1, -0, 1e3, 1.0, .5, 0.1, 1e21, 08, 1:30,
  9223372036854775807, 9223372036854775808, 123456789012345678901234567890,
  y, Yes, yEs, off, ~, Null, '', "no", '1', !!str 1, !!int '2', !!float 3, 10.0.17763, 2024-01-02,
  2024-01-02T03:04:05Z, =, é, "\U0001F600 \L \N \x7F \e \0 \t", '<<', 'a: b', ' a ', '#', '- a',
  {1: a, on: b, 1.5: c, '<<': d, '': e}, [[], {}]]"""

HEAD = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\n"
TEXT = "kept: |+\n  a\n\n   b\n\nfolded: >-\n  a\n  b\n"
CONTAINERS = "containers: [{name: a, image: a}]"
STYLES = {
    "block": f"spec:\n  {CONTAINERS}\n",
    "flow": f"spec: {{{CONTAINERS}}}\n",
    "null": f"spec:\n  nodeSelector: null\n  {CONTAINERS}\n",
    "explicit key": f"? spec\n: {CONTAINERS}\n",
    "tagged": f"spec: !!map\n  nodeSelector: !!map {{}}\n  {CONTAINERS}\n",
    "alias": f"base: &s {{{CONTAINERS}}}\nspec: *s\n",
    "anchor": f"spec: &s\n  {CONTAINERS}\ncopy: *s\n",
    "merge": f"base: &s {{nodeSelector: {{}}, a: 1, {CONTAINERS}}}\nspec:\n  <<: *s\n  a: 2\n",
    "merged spec": f"<<: {{spec: {{{CONTAINERS}}}}}\n",
}


def pin(manifests, *paths):
    return output(
        "osfilter", "pin", "--images=false", "--default-os=linux", *paths, stdin=manifests
    )


def with_pin(pod):
    return {**pod, "spec": {**pod["spec"], "nodeSelector": LINUX}}


@pytest.mark.parametrize("style", STYLES)
def test_kubectl_reads_the_same_object_but_for_the_pin(style):
    manifest = f"{HEAD}odd: {ODD_SCALARS}\n{TEXT}{STYLES[style]}"
    (before,) = as_kubectl_reads(manifest)
    pinned = pin(f"{manifest}---\n{manifest}")
    # As text, since Python takes True for 1.
    assert json.dumps(as_kubectl_reads(pinned), sort_keys=True) == json.dumps(
        [with_pin(before)] * 2, sort_keys=True
    )
    assert pin(pinned) == pinned


def test_json_and_yaml_files_become_one_stream(tmp_path):
    manifest = f"{HEAD}odd: {ODD_SCALARS}\n{STYLES['block']}"
    (pod,) = as_kubectl_reads(manifest)
    (tmp_path / "a.json").write_text(json.dumps(pod, indent="\t"))
    assert as_kubectl_reads(pin("", tmp_path)) == [with_pin(pod)]
    (tmp_path / "b.yaml").write_text(manifest, encoding="utf-16")
    assert as_kubectl_reads(pin("", tmp_path)) == [with_pin(pod)] * 2


@pytest.fixture(params=[3, 4])
def helm_template(request, tmp_path):
    """Renders a chart of these templates through the post-renderer, as docs/pin.md says to."""
    homes = {f"HELM_{part}_HOME": str(tmp_path / part) for part in ("CACHE", "CONFIG", "DATA")}
    helm = os.environ["HELM3"] if request.param == 3 else "helm"
    assert output(helm, "version", "--short").startswith(f"v{request.param}.")
    flags = ["--post-renderer=osfilter"]
    if request.param == 3:
        flags.append("--post-renderer-args=pin")
    else:
        output(helm, "plugin", "install", ROOT / "plugin/deploy/helm-plugin", **homes)
    flags += ["--post-renderer-args=--default-os=linux", "--post-renderer-args=--images=false"]

    def render(*templates):
        chart = tmp_path / "chart"
        (chart / "templates").mkdir(parents=True)
        (chart / "Chart.yaml").write_text("apiVersion: v2\nname: shop\nversion: 1.0.0\n")
        for index, text in enumerate(templates):
            (chart / f"templates/{index}.yaml").write_text(text)
        return output(helm, "template", chart, **homes), run(
            helm, "template", chart, *flags, **homes
        )

    return render


def test_helm_renders_each_workload_pinned(helm_template):
    templates = [HEAD.replace(": p}", f": p{i}}}") + text for i, text in enumerate(STYLES.values())]
    plain, rendered = helm_template(*templates)
    assert rendered.returncode == 0, rendered.stderr
    assert as_kubectl_reads(rendered.stdout) == [with_pin(pod) for pod in as_kubectl_reads(plain)]


def test_helm_fails_on_a_manifest_that_cannot_be_read(helm_template):
    plain, rendered = helm_template(f"{HEAD}spec: {{nodeSelector: {{a: 1}}, {CONTAINERS}}}\n")
    assert rendered.returncode != 0
    assert "error while running post render" in rendered.stderr
    assert "expected a string, found 1" in run("osfilter", "pin", stdin=plain).stderr


def test_check_names_the_template_of_what_helm_renders(helm_template):
    plain, _ = helm_template(HEAD + STYLES["block"])
    report = output("osfilter", "check", "--images=false", "-", stdin=plain)
    assert "Pod p (from shop/templates/0.yaml)" in report
