"""A plan as text and as a page."""

import re
from html.parser import HTMLParser

from plan_objects import ARCH, TOLERATES_ALL, container, spec_of, workload

HOSTILE = '<script>alert("x")</script>&amp;\x1b[2J\n::error::##[error]'


def many(count):
    specs = [
        spec_of(container("both:1", 1)),
        spec_of(container("both:1", 1), nodeSelector={"pool": "a"}),
        spec_of(container("both:1", 1), nodeSelector={ARCH: "amd64"}),
        spec_of(container("fallback:1", 1)),
        *(spec_of(container(f"{name}:1", 2)) for name in ("old-a", "old-b", "old-c", "single")),
        spec_of("sidecar:1", "agent:1"),
    ]
    kinds = ["Deployment"] * 9 + ["DaemonSet"]
    return [workload(f"w{i}", specs[i % 9], kinds[i % 10], f"team-{i % 7}") for i in range(count)]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_text_gives_the_answer_first(planner):
    objects = [
        workload("web", spec_of(container("both:1", "500m")), replicas=2),
        workload("cart", spec_of(container("both:1", 1), nodeSelector={ARCH: "amd64"})),
        workload("pay", spec_of(container("old-a:1", 2)), namespace="payments"),
        workload("agent", spec_of("agent:1"), "DaemonSet"),
        workload("proxy", spec_of("both:1", **TOLERATES_ALL), "DaemonSet"),
    ]
    assert re.sub(r"json:\d+", "json:N", planner.run(objects).stdout) == (
        """25% of the 4 CPUs requested can move to linux/arm64 now, and 50% once pins are lifted.

STATE     SHARE   CPU   MEMORY   WORKLOADS
ready     25%     1     0        2
pinned    25%     1     0        1
blocked   50%     2     0        2
unknown   0%      0     0        0

DaemonSets that the new nodes would lack:
  DaemonSet shop/agent: blocked by r.example/agent:1; it does not tolerate the arm64 taint

Rebuild, in this order:
  IMAGE               BLOCKS           FREES   THEN MOVABLE   OWNERS     INSTEAD
  r.example/agent:1   0% + DaemonSet   0%      50%            shop       -
  r.example/old-a:1   50%              50%     100%           payments   -

Pins to lift:
  Deployment shop/cart, 25%: pinned by its nodeSelector: take out the architecture (objects.json:N)
"""
    )


def test_it_fits_one_screen_unless_all_is_asked_for(planner):
    brief, wide = (planner.run(many(500), "-o", form).stdout for form in ("text", "wide"))
    assert len(brief.splitlines()) <= 32 and brief.endswith("-o wide lists them all.\n")
    assert "and 6 more" in brief and " more" not in wide
    assert len(re.findall(r"/w\d+\b", wide)) == 500 - 50


def test_a_share_is_never_rounded_to_none_or_all(planner):
    objects = [
        workload("a", spec_of(container("both:1", 900))),
        workload("b", spec_of(container("old-a:1", 1))),
    ]
    text = planner.run(objects).stdout
    assert text.startswith(">99% of the 901 CPUs") and "blocked   <1%" in text


def test_with_no_requests_shares_are_of_workloads(planner):
    objects = [workload("a", spec_of("both:1")), workload("b", spec_of("old-a:1"))]
    assert planner.run(objects).stdout.startswith("50% of 2 workloads can move")


def test_the_page_has_every_workload_and_needs_nothing_else(planner):
    html = planner.run(many(200), "-o", "html").stdout
    page = Page(html)
    assert len(set(re.findall(r"/w\d+", page.text))) == 200
    assert (page.tags.count("details"), page.tags.count("svg")) == (7, 1)
    assert not {"script", "link", "img", "iframe", "a"} & set(page.tags)
    assert not re.search(r"url\(|@import|\bsrc=|href=", html)


def test_the_chart_has_a_step_for_each_rebuild(planner):
    cpus = {"both": 1, "old-a": 2, "old-b": 1}
    objects = [workload(name, spec_of(container(f"{name}:1", cpu))) for name, cpu in cpus.items()]
    assert 'd="M0 100V75.00h1V25.00h1V0.00h1V100z"' in planner.run(objects, "-o", "html").stdout


def test_names_and_labels_stay_text(planner):
    spec = spec_of("both:1", {"name": "c", "image": HOSTILE}, nodeSelector={HOSTILE: "a"})
    objects = [workload(HOSTILE, spec, namespace=HOSTILE, labels={"team": HOSTILE})]
    flags = ("--owner-label=team", "--require-images=false")
    assert planner.workloads(objects, *flags)[HOSTILE]["owner"] == HOSTILE
    text, html = (planner.run(objects, *flags, "-o", form).stdout for form in ("wide", "html"))
    for output in (text, html):
        assert "\x1b" not in output and "##[" not in output and "\n::" not in output
    assert "script" not in Page(html).tags and '<script>alert("x")</script>&amp;' in Page(html).text


def test_many_images_and_long_digests_do_not_flood_the_screen(planner, plan_registry):
    digest = plan_registry.put_index("pinned-by-digest", "1", "linux/amd64")["digest"]
    blockers = [f"pinned-by-digest@{digest}", "old-a:1", "old-b:1"]
    spec = spec_of(*blockers, *(f"absent:{i}" for i in range(30)), **TOLERATES_ALL)
    objects = [workload("agent", spec, "DaemonSet")]
    brief, wide = (planner.run(objects, "-o", form).stdout for form in ("text", "wide"))
    assert f"{digest[:15]}... and 2 more; r.example/absent:0: " in brief and digest not in brief
    assert "; 29 more unknown" in brief
    assert digest in wide and "absent:29" in wide


def test_the_answer_says_what_it_takes_on_trust(planner):
    objects = [
        workload("pool", spec_of(container("both:1", 1), nodeSelector={"pool": "a"})),
        workload("sandbox", spec_of(container("both:1", 3), runtimeClassName="kata")),
    ]
    assert planner.run(objects).stdout.splitlines()[:2] == [
        "100% of the 4 CPUs requested can move to linux/arm64 now"
        " (25% only to nodes with a label).",
        "Not seen: the RuntimeClass of 1 workload, which may pin it.",
    ]
