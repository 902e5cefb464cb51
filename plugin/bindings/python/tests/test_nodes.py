import copy
import random
import resource
import sys
from concurrent.futures import ThreadPoolExecutor

import osfilter
import pytest
from osfilter import Nodes, Verdict
from samples import WINDOWS_POD, node, recorded

POD = osfilter.Pod(WINDOWS_POD)


@pytest.fixture
def nodes():
    return Nodes([node("a", "linux"), node("b", "Windows"), node("é\0c", "windows")])


def test_a_set_is_a_sequence(nodes):
    assert list(nodes) == [("a", "linux"), ("b", "windows"), ("é\0c", "windows")]
    assert (len(nodes), nodes[-1].name, nodes.find("b"), nodes.find("z")) == (3, "é\0c", 1, None)
    assert "a" in nodes and nodes[0] in nodes and "" not in nodes
    for index in (3, -4, 1 << 64):
        with pytest.raises(IndexError):
            nodes[index]


def test_verdicts_are_a_sequence(nodes):
    verdicts = nodes.filter(WINDOWS_POD)
    assert list(verdicts) == [Verdict.POD_OS_MISMATCH, Verdict.FITS, Verdict.FITS]
    assert (verdicts[-1], verdicts[:1]) == (Verdict.FITS, [Verdict.POD_OS_MISMATCH])
    assert Verdict.FITS in verdicts and Verdict.NODE_AFFINITY not in verdicts
    assert bytes(verdicts) == b"\4\1\1"
    assert repr(verdicts) == "<Verdicts: 2 of 3 nodes fit>"
    assert verdicts.fitting() == ["b", "é\0c"]


def test_an_empty_set():
    assert list(Nodes().filter(POD).items()) == list(Nodes([]).filter(POD)) == []


def test_updates(nodes):
    nodes.put(node("a", "windows"))
    nodes.add({"items": [node("d", "linux")]})
    nodes.remove("b")
    assert sorted(nodes.filter(POD).fitting()) == ["a", "é\0c"]
    with pytest.raises(KeyError):
        nodes.remove("b")
    with pytest.raises(osfilter.Error, match=r"\[1\]\.metadata\.name: expected a string"):
        nodes.add([node("e", "linux"), node(7, "linux")])
    with pytest.raises(osfilter.Error, match="no name"):
        nodes.put_fields("")
    assert len(nodes) == 3


def test_verdicts_keep_their_names_through_any_updates():
    chance, nodes, model, kept = random.Random(1), Nodes(), {}, []
    for _ in range(500):
        name, system = f"n{chance.randrange(12)}", chance.choice(["linux", "windows"])
        if name in model and chance.random() < 0.5:
            nodes.remove(name)
            del model[name]
        else:
            nodes.put(node(name, system))
            model[name] = system == "windows"
        if chance.random() < 0.3:
            kept.append((nodes.filter(POD), dict(model)))
        if kept and chance.random() < 0.1:
            chance.choice(kept)[0].fitting()
    del nodes
    for verdicts, expected in kept:
        assert {name: verdict.fits for name, verdict in verdicts.items()} == expected


def test_updates_beside_reads():
    nodes, request = Nodes(), recorded("filter-names")
    page = [node(f"windows-{index}", "windows") for index in range(200)]

    def update():
        for _ in range(10):
            nodes.add([*page, node("linux-0", "linux")])
            for name, _ in nodes:
                nodes.remove(name)

    def read():
        while not updating.done():
            for name, verdict in nodes.filter(POD).items():
                assert verdict.fits == name.startswith("windows")
            assert osfilter.extender_filter(request, nodes).count(Verdict.FITS) <= 1

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(3) as pool:
        updating = pool.submit(update)
        reading = [pool.submit(read) for _ in range(2)]
    sys.setswitchinterval(interval)
    assert [job.exception() for job in (updating, *reading)] == [None] * 3


def test_a_set_cannot_be_copied_since_it_would_have_two_locks(nodes):
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(nodes)


def test_objects_free_themselves():
    megabyte = "x" * (1 << 20)
    big_node = f'{{"metadata": {{"name": "{megabyte}"}}}}'
    big_pod = f'{{"spec": {{"os": {{"name": "{megabyte}"}}}}}}'
    request = f'{{"Pod": {{"spec": {{}}}}, "Nodes": {{"items": [{big_node}]}}}}'
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for _ in range(200):
        Nodes(big_node).filter(big_pod)
        assert len(osfilter.extender_filter(request).body) > len(megabyte)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 100 << 10


def test_verdicts_by_name():
    nodes = osfilter.Nodes([node("a", "windows"), node("b", "windows"), node("a", "linux"), {}])
    verdicts = nodes.filter(WINDOWS_POD)
    nodes.put(node("later", "windows"))
    nodes.remove("b")
    assert (verdicts["a"], verdicts["b"]) == (Verdict.POD_OS_MISMATCH, Verdict.FITS)
    assert "b" in verdicts and Verdict.FITS in verdicts
    for name in ("later", ""):
        assert name not in verdicts
        with pytest.raises(KeyError):
            verdicts[name]


def test_architecture_and_build():
    nodes = osfilter.Nodes(node("bare", "linux"))
    nodes.put_fields(
        "w", operating_system="windows", architecture="amd64", kernel_version="10.0.20348.2227"
    )
    assert (nodes.architecture(-1), nodes.build(-1)) == ("amd64", "10.0.20348")
    assert (nodes.architecture(0), nodes.build(0)) == ("", "")
    assert nodes[1] == ("w", "windows")
    with pytest.raises(IndexError):
        nodes.build(2)
