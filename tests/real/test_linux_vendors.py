"""The Linux routes through vendors' files: micromamba, and CUDA 8 and 9 from NVIDIA's runfiles."""

import hashlib
import re
import subprocess
import zipfile

import pytest

from support import gpu, payload, registries, stand_ins
from support.program import RELEASE, Gpuready
from support.vendors import COMPONENTS, Vendors, vendor_urls


@pytest.fixture
def vendors(authority):
    with Vendors(authority, relays=True) as server:
        yield server


def trusting(vendors, folder):
    """No stand-in has the published hash, so this is a copy of the program with theirs in its
    data."""
    program = RELEASE.read_bytes()
    for row in COMPONENTS:
        if row["location"] in vendors.files and row["sha256"]:
            program = program.replace(
                row["sha256"].encode(),
                hashlib.sha256(vendors.files[row["location"]]).hexdigest().encode(),
            )
    copy = folder / "gpuready"
    copy.write_bytes(program)
    copy.chmod(0o755)
    gpuready = Gpuready(folder, copy)
    gpuready.env.update(vendors.variables())
    return gpuready


def linked_calls(wheel, folder):
    with zipfile.ZipFile(wheel) as archive:
        names = [
            name
            for name in archive.namelist()
            if re.search(r"(_pywrap_tensorflow\w*|libtensorflow_framework)\.so$", name)
        ]
        listing = subprocess.check_output(
            ["nm", "-D", *(archive.extract(name, folder) for name in names)], text=True
        )
    return set(re.findall(r" U (_*cu[a-z]\w+)", listing))


def serve_runfiles(vendors, calls, cuda, cudnn):
    """cudart and cuBLAS are the computing doubles, with every other call that the wheel links."""
    series = cuda.rsplit(".", 1)[0]
    computing = (gpu.SOURCES / "computing.c").read_text()

    def library(name, soname, code=""):
        prefix = "cuda" if name == "cudart" else name
        own = [
            call
            for call in calls
            if call.lstrip("_").startswith(prefix) and not re.search(rf"\b{call}\b", code)
        ]
        code += "".join(f"int {call}() {{ return 1; }}\n" for call in own)
        return stand_ins.compile_binary(
            f"lib{name}.so.{soname}", code, flags=[f"-I{gpu.SOURCES}", "-Wl,--default-symver"]
        )

    toolkit = {
        f"./lib64/lib{name}.so.{cuda}": library(name, series)
        for name in ("cublas", "cufft", "curand", "cusolver")
    }
    toolkit[f"./lib64/libcudart.so.{cuda}"] = library("cudart", series, computing)
    toolkit["./lib64/stubs/libcufft.so"] = stand_ins.compile_binary(
        f"libcufft.so.{series}", "int stub;"
    )
    outer = {
        "./cuda-installer.pl": b"#!/usr/bin/perl",
        f"./run_files/cuda-linux.{cuda}-22781540.run": stand_ins.makeself(toolkit),
    }
    vendors.files[vendor_urls("cuda", cuda, "linux", "installer")[0]] = stand_ins.makeself(outer)
    # Only the last patch brings a cuBLAS that multiplies; the first is not served at all.
    patches = vendor_urls("cuda", cuda, "linux")[1:]
    for url in patches[len(patches) > 1 :]:
        cublas = library("cublas", series, computing if url == patches[-1] else "")
        vendors.files[url] = stand_ins.makeself(
            {f"./payload/lib64/libcublas.so.{series}.{patches.index(url)}": cublas}
        )
    url = next(url for url in vendor_urls("cudnn", cudnn, "linux") if f"cudnn-{series}-" in url)
    vendors.files[url] = stand_ins.tar_of(
        {f"cuda/lib64/libcudnn.so.{cudnn}": library("cudnn", cudnn[0])}
    )


def test_1_8_multiplies_with_cuda_9_from_patched_runfiles(vendors, tmp_path):
    wheel = registries.wheel("tensorflow-gpu", "1.8.0", "linux", "3.6")
    serve_runfiles(vendors, linked_calls(wheel, tmp_path), "9.0.176", "7.6.5")
    gpuready = trusting(vendors, tmp_path)
    registries.share_wheelhouse(gpuready.home)
    result = gpuready.json(
        "install", "tensorflow==1.8", "--yes", env=gpu.on_linux(capability="6.1")
    )
    assert (result.stages["gpu-listed"], result.stages["matmul"]) == ("passed", "passed"), result
    assert "patches/1/" in result.finding("download-failed")["message"]
    assert not (gpuready.user / "installer-ran").exists()


def test_0_12_finds_libraries_by_their_bare_names(vendors, tmp_path):
    wheel = registries.wheel("tensorflow-gpu", "0.12.1", "linux", "3.6")
    serve_runfiles(vendors, linked_calls(wheel, tmp_path), "8.0.61", "5.1")
    gpuready = trusting(vendors, tmp_path)
    card = gpu.on_linux(capability="5.2")
    result = gpuready.json("install", "tensorflow==0.12.1", "--yes", "--verify", "load", env=card)
    imported = gpuready("run", "tensorflow-0.12", "python", "-c", "import tensorflow", env=card)
    opened = set(re.findall(r"successfully opened CUDA library (\S+)", imported.err))
    assert opened >= {"libcublas.so", "libcudnn.so", "libcufft.so", "libcurand.so"}, (
        result,
        imported,
    )


def test_a_machine_with_no_python_and_no_conda_gets_micromamba_in_ci(vendors, tmp_path):
    """Its makers release conda-forge's own build, so this one has the published hash."""
    registries.micromamba(
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        tmp_path / "got",
        "--no-deps",
        "--override-channels",
        "--channel",
        "conda-forge",
        "micromamba=2.9.0",
    )
    unpacked = next((registries.CACHE / "conda").glob("**/micromamba-2.9.0-0/bin/micromamba"))
    vendors.files[vendor_urls("micromamba", "2.9.0", "linux")[0]] = unpacked.read_bytes()
    gpuready = Gpuready(tmp_path, RELEASE)
    (tmp_path / payload.FILE_NAME).write_bytes(payload.wheel())
    bare = {**vendors.variables(), "PATH": "/nowhere", "MAMBA_EXE": None, "CONDA_EXE": None}
    result = gpuready.json("install", payload.FILE_NAME, "--verify", "none", "--yes", env=bare)
    assert (result.status, result.json["steps"][0]["what"]) == (0, "micromamba 2.9.0"), result
    assert list(gpuready.user.iterdir()) == []
