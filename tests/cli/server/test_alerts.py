"""The chart's alerts, evaluated by Prometheus's own promtool."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ALERTS = Path(__file__).parents[3] / "plugin/deploy/chart/alerts.yaml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]}

# A value a minute. The alerts are read after an hour.
FLAT, RISING, ONCE, GONE = "0x60", "0+1x60", "0x55 1x5", "1x30 stale"
WEBHOOK, EXTENDER = 'up{job="osfilter",instance="a"}', 'up{job="osfilter-extender",instance="b"}'
REPLACEMENT = 'up{job="osfilter",instance="c"}'
AGE, RELOAD = "osfilter_node_cache_age_seconds", "osfilter_tls_reload_failed"
EXPIRY = "osfilter_tls_certificate_expiry_timestamp_seconds"
ERRORS = 'osfilter_extender_answers_total{verb="filter",outcome="error",cause="no-nodes"}'
REQUESTS = 'osfilter_http_requests_total{route="/mutate",code="%d"}'
REVIEWS = 'osfilter_webhook_reviews_total{outcome="%s",cause="%s"}'
IMAGES = 'osfilter_webhook_images_total{outcome="%s"}'
LOOKUPS = 'osfilter_image_lookups_total{outcome="%s"}'
SECRETS = 'osfilter_pull_secret_reads_total{outcome="failed"}'
ASSUMED = "osfilter_webhook_platforms_assumed"
DROPPED = "osfilter_log_dropped_lines_total"

# The alert, how many times it fires, and the series.
CASES = [
    ("Down", 0, {WEBHOOK: "1x60", 'up{job="other"}': FLAT}),
    ("Down", 1, {WEBHOOK: "1x30 0x30"}),
    ("Down", 0, {WEBHOOK: "1x57 0x2"}),
    ("Down", 1, {'up{job="other"}': "1x60"}),
    ("Down", 1, {WEBHOOK: GONE}),
    ("Down", 1, {WEBHOOK: GONE, EXTENDER: "1x60"}),
    ("Down", 0, {WEBHOOK: GONE, REPLACEMENT: "_x32 1x30"}),
    ("NodeCacheStale", 0, {AGE: "30x60"}),
    ("NodeCacheStale", 1, {AGE: "0+60x60"}),
    ("PlatformsAssumed", 0, {ASSUMED: "1x10 0x50"}),
    ("PlatformsAssumed", 0, {ASSUMED: ONCE}),
    ("PlatformsAssumed", 1, {ASSUMED: "0x30 1x30"}),
    ("ExtenderErrors", 0, {ERRORS: ONCE}),
    ("ExtenderErrors", 1, {ERRORS: RISING}),
    ("RequestsRefused", 0, {REQUESTS % 200: RISING, REQUESTS % 503: FLAT}),
    ("RequestsRefused", 1, {REQUESTS % 503: ONCE}),
    ("WorkloadConflictOrUnreadable", 0, {REVIEWS % ("unreadable", ""): FLAT}),
    ("WorkloadConflictOrUnreadable", 1, {REVIEWS % ("unreadable", ""): ONCE}),
    ("WorkloadConflictOrUnreadable", 1, {REVIEWS % ("conflict", "no-platform"): ONCE}),
    ("ImagesUnread", 0, {IMAGES % "read": "0+10x60", IMAGES % "late": RISING}),
    ("ImagesUnread", 1, {IMAGES % "read": "0+8x60", IMAGES % "over-limit": RISING}),
    ("RegistryUnusable", 0, {LOOKUPS % "unreachable": ONCE, LOOKUPS % "not-found": RISING}),
    ("RegistryUnusable", 1, {LOOKUPS % "unreachable": RISING}),
    ("RegistryUnusable", 1, {LOOKUPS % "bad-response": RISING}),
    ("PullSecretsUnread", 0, {SECRETS: FLAT}),
    ("PullSecretsUnread", 1, {SECRETS: ONCE}),
    ("LogLinesDropped", 0, {DROPPED: FLAT}),
    ("LogLinesDropped", 1, {DROPPED: ONCE}),
    ("CertificateReloadFailed", 0, {RELOAD: "0x57 1x2"}),
    ("CertificateReloadFailed", 1, {RELOAD: "0x30 1x30"}),
    ("CertificateExpiring", 0, {EXPIRY: f"{15 * 86400}x60"}),
    ("CertificateExpiring", 1, {EXPIRY: f"{13 * 86400}x60"}),
]


def promtool_case(alert, times, series):
    firing = f'count(ALERTS{{alertname="OSFilter{alert}",alertstate="firing"}}) or vector(0)'
    expected = [{"labels": "{}", "value": times}]
    return {
        "name": f"{alert}: {series}",
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [{"expr": firing, "eval_time": "1h", "exp_samples": expected}],
    }


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_each_alert_fires_when_it_should_and_only_then(tmp_path):
    covered = {(f"OSFilter{alert}", times) for alert, times, _ in CASES}
    assert covered == {(alert, times) for alert in RULES for times in (0, 1)}
    path = tmp_path / "tests.json"
    tests = [promtool_case(*case) for case in CASES]
    path.write_text(json.dumps({"rule_files": [str(ALERTS)], "tests": tests}))
    subprocess.run(["promtool", "test", "rules", path], check=True)


def test_the_servers_show_those_series_from_the_start(
    start, extender, api, kubeconfig, authority, serving_pair
):
    """A counter that first appears at 1 has not been seen to rise."""
    webhook = start(
        *("webhook", "--images", "--platforms=linux/amd64", "--pull-secrets"),
        *("--kubeconfig", kubeconfig({"server": api.url})),
        *("--tls-cert", serving_pair.cert, "--tls-key", serving_pair.key),
    )
    webhook.tls = authority.client_context()
    tested = {name for _, _, series in CASES for name in series if not re.match(r"up\b", name)}
    assert tested <= {*webhook.metrics(), *extender.metrics()}
    assert AGE in webhook.metrics()
