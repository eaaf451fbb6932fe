"""Real stacks, installed once for all the tests that use them, and deleted afterwards."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from . import gpu, registries
from .program import RELEASE, Gpuready, Result, run


@dataclass
class Installed:
    gpuready: Gpuready
    result: Result

    @property
    def prefix(self):
        return Path(self.result.json["prefix"])

    def python(self, program, **variables):
        """As an IDE starts it: by its path, with a bare PATH and nothing activated."""
        bare = {
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "HOME": str(self.gpuready.user),
            **gpu.on_linux(),
            **variables,
        }
        return run([self.result.json["interpreter"], "-c", program], bare)

    def verify(self, *options, **variables):
        return self.gpuready.json("verify", self.prefix, *options, env=variables)


def installed(tmp_path_factory, *words, card=True):
    folder = tmp_path_factory.mktemp("a stack 栈")
    gpuready = Gpuready(folder, RELEASE)
    gpuready.env.update(gpu.on_linux() if card else {})
    keep_wheels = registries.share_wheelhouse(gpuready.home)
    result = gpuready.json("install", *words, "--yes")
    keep_wheels()
    assert "prefix" in result.json, result
    yield Installed(gpuready, result)
    shutil.rmtree(folder)
