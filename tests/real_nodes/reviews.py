"""A stream of pods through admission, which shows a review that is lost."""

import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http import HTTPStatus

from rig.objects import ARCH_LABEL, PODS, match, terms_of
from workloads import eventually

PINNED = "pinned"


def admit(cluster, link, reviewed):
    """What became of that pod in a dry run."""
    reply = cluster.send(link, "POST", f"{PODS}?dryRun=All", reviewed)
    answer = json.load(reply)
    if reply.status != HTTPStatus.CREATED:
        return answer["message"]
    terms = terms_of(answer["spec"])
    if terms == [[match(ARCH_LABEL, "NotIn", "arm64")]]:
        return PINNED
    return f"admitted with {terms} and the warning {reply.headers['Warning']}"


def wait_for_webhook(cluster, reviewed):
    """Until the API server has seen its configuration and its pods, it admits pods unpatched."""
    with closing(cluster.connect()) as link:
        eventually("the first patch", lambda: admit(cluster, link, reviewed) == PINNED)


@contextmanager
def losing_no_review(cluster, reviewed):
    """Meanwhile the API server admits that pod again and again, from three clients."""
    endings, is_over = [], threading.Event()

    def ask():
        with closing(cluster.connect()) as link:
            # Any faster, and reviews leave an emulated node no time to start a pod.
            while not is_over.wait(0.5):
                start = time.monotonic()
                ending = admit(cluster, link, reviewed)
                seconds = time.monotonic() - start
                if ending != PINNED or seconds > 1:
                    print(time.strftime("%X"), f"after {seconds:.1f} s: {ending}")
                endings.append(ending)

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(ask) for _ in range(3)]
        try:
            eventually("the first reviews", lambda: len(endings) > 10)
            yield
            so_far = len(endings)
            eventually("the last reviews", lambda: len(endings) > so_far + 10)
        finally:
            is_over.set()
    for client in clients:
        client.result()
    print(Counter(endings))
    assert Counter(endings) == {PINNED: len(endings)}
