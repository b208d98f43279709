"""What the tests and the docstrings' examples share."""

import os
import signal
from pathlib import Path

import pytest

import wsd

pytest_plugins = ["tests.browser"]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSD_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def examples_in_a_scratch_folder(request, doctest_namespace):
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace["wsd"] = wsd
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))


def pytest_configure():
    # A background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Commands under test run in other folders.
    if os.environ.get("WSD_DATA"):
        os.environ["WSD_DATA"] = str(Path(os.environ["WSD_DATA"]).resolve())
