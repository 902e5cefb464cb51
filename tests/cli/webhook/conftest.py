import pytest
from reviews import LINUX


@pytest.fixture
def mock(make_mock_registry, serving_pair):
    mock = make_mock_registry(serving_pair)
    mock.put(LINUX, "latest")
    mock.image = f"{mock.host}/app"
    return mock


@pytest.fixture
def webhook(start, authority, mock):
    def make(*flags, allowed=mock.host):
        return start(
            "webhook",
            "--images",
            "--registry-ca",
            authority.cert,
            "--allow-registry",
            allowed,
            *flags,
        )

    return make
