"""What the program reads from this machine's driver, and what it says when that is broken."""

import os

import pytest

from support import gpu

pytestmark = pytest.mark.skipif(
    os.path.exists("/proc/driver/nvidia"), reason="a real driver is loaded"
)


def test_the_gpu_and_driver_are_read(gpuready):
    result = gpuready.json(
        "plan", env=gpu.on_linux(name="Tesla T4", version="535.54.03", cuda="12.2")
    )
    machine = result.json["machine"]
    assert machine["gpus"] == [{"name": "Tesla T4", "capability": "7.5", "memory_bytes": 2**31}]
    assert (machine["driver"], machine["driver_cuda"]) == ("535.54.03", "12.2")
    assert machine["glibc"] == os.confstr("CS_GNU_LIBC_VERSION").split()[1]


def test_without_a_card_install_stops_and_shows_the_ways_on(gpuready):
    result = gpuready.json("install", "--yes")
    assert (result.status, result.causes()) == (1, ["no-nvidia-gpu"])
    assert all(way in result.finding("no-nvidia-gpu")["fix"] for way in ("--allow-cpu", "--gpu"))
    assert not gpuready.home.exists()


def test_allow_cpu_says_so_plainly_and_still_prefers_a_gpu(gpuready):
    assert "on the CPU only" in gpuready("plan", "--allow-cpu").out
    assert gpuready.json("plan", "--allow-cpu").json["verdict"] == "cpu"
    assert gpuready.json("plan", "--allow-cpu", env=gpu.on_linux()).json["verdict"] == "gpu"


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"count": 0}, "no-cuda-device"),
        ({"init_error": 803}, "driver-library-mismatch"),
        ({"init_error": 999}, "driver-broken"),
        ({"fault": "crash"}, "driver-broken"),
    ],
)
def test_a_broken_driver_is_named(gpuready, settings, cause):
    result = gpuready.json("plan", env=gpu.on_linux(**settings))
    assert (result.status, result.causes()) == (1, [cause])


def test_a_hidden_gpu_is_traced_to_its_variable(gpuready):
    result = gpuready.json("plan", env={**gpu.on_linux(), "CUDA_VISIBLE_DEVICES": "-1"})
    assert result.finding("no-cuda-device")["facts"] == {"value": "-1"}


def test_without_nvml_the_releases_that_need_it_are_passed_over(gpuready):
    assert (
        gpuready.json("plan", env=gpu.on_linux(with_nvml=False)).json["stack"]["version"]
        == "2.20.0"
    )
    old = gpu.on_linux(with_nvml=False, cuda="10.1")
    assert gpuready.json("plan", env=old).json["stack"]["version"] == "2.3.4"


def test_the_best_of_several_gpus_decides_and_the_other_is_warned_of(gpuready):
    result = gpuready.json("plan", env=gpu.on_linux(count=2, capability="3.5,8.6"))
    assert (result.json["stack"]["version"], result.causes("warning")) == (
        "2.22.0",
        ["gpu-too-old"],
    )


def test_a_login_node_plans_for_the_described_gpu(gpuready, tmp_path):
    command = ["plan", "--gpu", "A100", "--driver", "470.82", "--prefix", tmp_path / "scratch/env"]
    result = gpuready(*command, env={"GPUREADY_HOME": None})
    assert result.status == 0
    # The home has a quota, so CUDA goes beside the environment.
    assert f"CUDA and downloads: {tmp_path}/scratch/gpuready-data" in result.out
    assert list(gpuready.user.iterdir()) == []
