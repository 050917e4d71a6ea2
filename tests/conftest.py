import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell makes its background jobs ignore Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--no-skips"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def data():
    """Outside data with known scores, which the project may not hold."""
    if "CLUSTERSCORE_TEST_DATA" not in os.environ:
        pytest.skip("CLUSTERSCORE_TEST_DATA does not name the folder of outside data")
    return Path(os.environ["CLUSTERSCORE_TEST_DATA"])


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or a list of lines to a file, and returns its path."""

    def write(name, content):
        if not isinstance(content, str | bytes):
            content = "".join(f"{line}\n" for line in content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write
