import os

# Before NumPy is imported: tests run in parallel, each on one core.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from workflows import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
