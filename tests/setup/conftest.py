import pytest

from tests.fakes.slack import FakeSlack
from tests.fakes.teams import start_teams
from tests.setup.company_network import CompanyNetwork


@pytest.fixture(autouse=True)
def plain_machine(monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture(autouse=True)
async def microsoft(host, monkeypatch):
    """Automatic, so that no test here can reach the real one."""
    return await start_teams(host, monkeypatch)


@pytest.fixture
async def slack(stack):
    return await stack.enter_async_context(FakeSlack())


@pytest.fixture
async def network(stack, tmp_path):
    return await CompanyNetwork(stack, tmp_path).start()


@pytest.fixture
def write_env(tmp_path):
    def write_env(variables):
        lines = "".join(f"{name}={value}\n" for name, value in variables.items())
        (tmp_path / ".env").write_text(lines, encoding="utf-8")

    return write_env
