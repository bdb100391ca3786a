"""What only the slow suites need. Without it a test is skipped, except in CI, where a skip would hide the suite."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest


def missing(name):
    (pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip)(f"{name} is not installed")


def imported(module):
    package = module.partition(".")[0]
    if not find_spec(package):
        missing(package)
    return import_module(module)
