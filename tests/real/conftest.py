import pytest

from support.stacks import installed


@pytest.fixture(scope="session")
def tensorflow_2_10(tmp_path_factory):
    yield from installed(tmp_path_factory, "tensorflow==2.10.*", "--verify", "load")
