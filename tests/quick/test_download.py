"""The downloader, against a loopback server. A failing conda ends each install right after it."""

import random
import shutil

import pytest

from support.authority import Authority
from support.payload import URL
from support.vendors import Vendors, vendor_urls

CONTENT = random.Random(1).randbytes(600_000)


@pytest.fixture
def vendors(authority, gpuready, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/micromamba").symlink_to(shutil.which("false"))
    with Vendors(authority) as server:
        server.files[URL] = CONTENT
        gpuready.env.update(
            server.variables(), PATH=tmp_path / "bin", MAMBA_EXE=None, CONDA_EXE=None
        )
        yield server


def download(gpuready):
    """The cause of the failure, and the bytes kept under the file's own name."""
    result = gpuready.json("install", URL, "--yes")
    kept = [file.read_bytes() for file in gpuready.home.glob("cache/downloads/*/*.whl")]
    return result.causes("error")[-1], kept


def cut_at(position, **options):
    return lambda handler, content: handler.send_file(content, cut_at=position, **options)


def answer(status, *headers):
    def send(handler, _):
        handler.send_response(status)
        for header in (*headers, ("Content-Length", "0")):
            handler.send_header(*header)
        handler.end_headers()

    return send


def test_a_cut_is_resumed_and_a_whole_file_never_fetched_again(gpuready, vendors):
    vendors.faults[URL] = [cut_at(100_000), cut_at(350_000)]
    assert download(gpuready) == ("conda-failed", [CONTENT])
    assert download(gpuready) == ("conda-failed", [CONTENT])
    assert vendors.asked_for(URL) == [None, "bytes=100000-", "bytes=350000-"]


def test_a_later_run_resumes(gpuready, vendors):
    vendors.faults[URL] = [cut_at(200_000), answer(404)]
    assert download(gpuready) == ("download-failed", [])
    assert download(gpuready) == ("conda-failed", [CONTENT])
    assert vendors.asked_for(URL)[-1] == "bytes=200000-"


def test_a_server_that_ignores_the_range_gives_the_right_file(gpuready, vendors):
    vendors.faults[URL] = [cut_at(200_000), cut_at(None, ranges=False)]
    assert download(gpuready)[1] == [CONTENT]


def test_a_file_that_changed_is_not_spliced(gpuready, vendors):
    vendors.faults[URL] = [lambda handler, _: handler.send_file(bytes(500_000), cut_at=200_000)]
    assert download(gpuready)[1] == [CONTENT]


def test_a_busy_server_is_asked_again(gpuready, vendors):
    vendors.faults[URL] = [answer(503), answer(429, ("Retry-After", "1"))]
    assert download(gpuready)[1] == [CONTENT]


@pytest.mark.parametrize(
    "fault",
    [
        lambda handler, _: handler.send_file(b"<html>Sign in", kind="text/html"),
        answer(302, ("Location", "http://127.0.0.1:9/")),
    ],
    ids=["login page", "to plain HTTP"],
)
def test_what_is_not_the_file_is_refused_at_once(gpuready, vendors, fault):
    vendors.faults[URL] = [fault]
    assert download(gpuready) == ("download-failed", [])
    assert len(vendors.requests) == 1


def test_an_unknown_certificate_is_refused(gpuready, vendors, tmp_path):
    other = Authority(tmp_path / "other", "someone else").pem
    result = gpuready.json("install", URL, "--yes", env={"SSL_CERT_FILE": other, "PIP_CERT": None})
    assert "certificate" in result.finding("download-failed")["message"]
    assert vendors.requests == []


def test_a_file_with_the_wrong_hash_is_neither_kept_nor_run(gpuready, vendors, tmp_path):
    (tmp_path / "bin/micromamba").unlink()
    vendors.files[vendor_urls("micromamba", "2.9.0", "linux")[0]] = b"#!/bin/sh\n"
    result = gpuready.json("install", "--allow-cpu", "--yes")
    assert result.causes("error") == ["damaged-file"]
    assert [file for file in gpuready.home.rglob("micromamba*") if file.is_file()] == []
