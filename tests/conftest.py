import pytest

from support.program import Gpuready


@pytest.fixture
def gpuready(tmp_path):
    return Gpuready(tmp_path)
