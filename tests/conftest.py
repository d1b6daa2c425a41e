import os
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from hypothesis import settings

import wvcourse as wv

matplotlib.use("agg")
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def two_topics():
    """Sentences that are each about animals or about vehicles."""
    rng = np.random.default_rng(0)
    topics = [["cat", "dog", "cow", "hen"], ["car", "bus", "van", "tram"]]
    return wv.Corpus(rng.choice(topics[i % 2], 6).tolist() for i in range(400))


@pytest.fixture
def run_python():
    """Run code in a new process, with extra environment variables, and return what it prints."""

    def run(code, cwd=None, **env):
        done = subprocess.run(
            [sys.executable, "-c", code], env=os.environ | env, cwd=cwd, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
