import pytest

from support.authority import Authority
from support.program import Gpuready


@pytest.fixture
def gpuready(tmp_path):
    return Gpuready(tmp_path)


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))
