"""What the Python tests share. JOUNCE names the program under test."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
JOUNCE = Path(os.environ.get("JOUNCE", ROOT / "target/release/jounce")).resolve()
# Other people's files, which are not in the repository.
SHARED = Path(os.environ.get("JOUNCE_SHARED", ROOT.parent / "shared")) / "data"


@pytest.fixture(scope="session")
def jounce():
    """Runs a command, checks its exit status, and returns its summary."""

    def run(*arguments, status=0):
        done = subprocess.run([JOUNCE, *map(str, arguments), "--json"], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return run
