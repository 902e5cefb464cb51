import shutil
import ssl
import time

import pytest
from program import refusal, wait_for

VERSIONS = [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3]


@pytest.fixture(scope="module")
def expired(authority):
    pair = authority.issue("expired", "serverAuth,clientAuth", days=0)
    time.sleep(1.1)
    return pair


@pytest.fixture
def files(tmp_path, serving_pair, authority):
    """Copies that a test may overwrite."""
    sources = (serving_pair.cert, serving_pair.key, authority.cert)
    return [shutil.copy(source, tmp_path) for source in sources]


@pytest.fixture
def guarded(start, files):
    flags = ("--tls-cert", files[0], "--tls-key", files[1], "--client-ca", files[2])
    return start("webhook", *flags, "--health-listen", "127.0.0.1:0")


def is_served(server, context):
    server.tls = context
    try:
        return server.call("GET", "/healthz") == (200, "ok\n")
    except (ssl.SSLError, ConnectionError):
        return False


def served_certificate(server):
    with server.tls.wrap_socket(server.socket(), server_hostname="127.0.0.1") as link:
        return link.getpeercert(binary_form=True)


@pytest.mark.parametrize("version", VERSIONS)
def test_only_the_authoritys_clients_are_served(guarded, authority, stranger, expired, version):
    def is_let_in(pair):
        context = authority.client_context(pair)
        context.minimum_version = context.maximum_version = version
        return is_served(guarded, context)

    assert not is_let_in(None)
    assert not is_let_in(stranger.issue("client", "clientAuth"))
    assert not is_let_in(expired)
    assert not is_let_in(authority.issue("only-a-server", "serverAuth"))
    assert is_let_in(authority.issue("client", "clientAuth"))
    wait_for(lambda: "refused a client's certificate" in guarded.log and "expired" in guarded.log)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tls_1_1_is_refused(guarded, authority):
    context = authority.client_context(authority.issue("client", "clientAuth"))
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = ssl.TLSVersion.TLSv1
    assert is_served(guarded, context)
    context.maximum_version = ssl.TLSVersion.TLSv1_1
    assert not is_served(guarded, context)


def test_the_probes_port_is_plain_and_serves_probes_alone(guarded):
    port = guarded.logged_port("answering probes on")
    assert guarded.call("GET", "/readyz", port=port) == (200, "ok\n")
    assert guarded.metrics(port)["osfilter_tls_certificate_expiry_timestamp_seconds"] > time.time()
    assert guarded.call("POST", "/mutate", "{}", port=port)[0] == 404


def test_a_new_certificate_is_served_and_open_connections_go_on(start, files, authority):
    server = start("webhook", "--tls-cert", files[0], "--tls-key", files[1])
    server.tls = authority.client_context()
    old_link = server.connect()
    old_link.connect()

    fresh = authority.issue("fresh")
    shutil.copy(fresh.cert, files[0])
    shutil.copy(fresh.key, files[1])
    wait_for(lambda: served_certificate(server) == fresh.der)
    old_link.request("GET", "/healthz")
    assert old_link.getresponse().status == 200
    old_link.close()


def test_a_new_client_authority_takes_over(guarded, files, authority, stranger):
    ours = authority.client_context(authority.issue("client", "clientAuth"))
    theirs = authority.client_context(stranger.issue("client", "clientAuth"))
    shutil.copy(stranger.cert, files[2])
    wait_for(lambda: is_served(guarded, theirs))
    assert not is_served(guarded, ours)


@pytest.mark.parametrize("fault", ["cut", "mismatched", "expired", "missing"])
def test_a_broken_replacement_leaves_the_old_one_serving(
    start, files, authority, serving_pair, expired, fault
):
    server = start("webhook", "--tls-cert", files[0], "--tls-key", files[1])
    server.tls = authority.client_context()
    if fault == "cut":
        with open(files[0], "r+") as certificate:
            certificate.truncate(300)
    elif fault == "missing":
        shutil.move(files[0], files[0] + ".gone")
    else:
        shutil.copy(expired.cert, files[0])
    if fault == "expired":
        shutil.copy(expired.key, files[1])

    wait_for(lambda: server.metrics()["osfilter_tls_reload_failed"] == 1)
    assert served_certificate(server) == serving_pair.der
    assert files[0] in server.log and "PRIVATE" not in server.log

    shutil.copy(serving_pair.cert, files[0])
    shutil.copy(serving_pair.key, files[1])
    wait_for(lambda: server.metrics()["osfilter_tls_reload_failed"] == 0)


def test_bad_files_stop_start_up(serving_pair, authority, expired):
    def said(cert, key, *more):
        return refusal("webhook", "--tls-cert", cert, "--tls-key", key, *more)

    cert, key = serving_pair.cert, serving_pair.key
    assert "absent.crt: No such file" in said("absent.crt", key)
    assert f"{key}: it holds no whole certificate" in said(key, key)
    assert f"{cert}: it holds no whole private key" in said(cert, cert)
    assert "do not match" in said(cert, authority.key)
    assert f"{expired.cert}: the certificate has expired" in said(expired.cert, expired.key)
    assert f"{key}: it holds no whole certificate" in said(cert, key, "--client-ca", key)
    assert "go together" in refusal("webhook", "--tls-cert", cert)
    assert "--client-ca needs --tls-cert" in refusal("webhook", "--client-ca", authority.cert)
