"""Fetch source packages of Debian's newer suites through apt, leaving the system's lists alone."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

SUITES = ("trixie", "trixie-backports", "forky", "sid")
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def system_mirror(label: str = "Debian") -> str | None:
    """The Debian archive that this system uses; None on another distribution."""
    listed = subprocess.run(
        ["apt-get", "indextargets", "--format", "$(REPO_URI)", f"Label: {label}"],
        capture_output=True,
        text=True,
        check=False,
    )
    return next(iter(listed.stdout.split()), None)


def upstream_version(debian_version: str) -> tuple[int, ...]:
    """`1:1.3.dfsg+really1.3.1-1` gives (1, 3, 1)."""
    text = debian_version.split(":")[-1].rsplit("-", 1)[0].split("really")[-1]
    numbers = re.match(r"\d+(\.\d+)*", text)
    return tuple(map(int, numbers.group().split("."))) if numbers else ()


class DebianSources:
    def __init__(self, mirror: str, state: Path) -> None:
        for folder in ("empty", "lists/partial", "cache"):
            (state / folder).mkdir(parents=True, exist_ok=True)
        archives = [f"{mirror} {suite}" for suite in SUITES]
        if security := system_mirror("Debian-Security"):
            archives.append(f"{security} {SUITES[0]}-security")
        (state / "sources.list").write_text(
            "".join(f"deb-src [signed-by={KEYRING}] {archive} main\n" for archive in archives)
        )
        self.options = [
            f"-oDir::Etc::SourceList={state}/sources.list",
            f"-oDir::Etc::SourceParts={state}/empty",
            f"-oDir::State::Lists={state}/lists",
            f"-oDir::Cache={state}/cache",
            "-oAPT::Sandbox::User=root",
        ]
        subprocess.run(["apt-get", "-qq", *self.options, "update"], check=True)

    def versions(self, package: str) -> list[str]:
        """Oldest release first, and its most patched revision first; no release candidates."""
        shown = subprocess.check_output(
            ["apt-cache", *self.options, "showsrc", "--only-source", package], text=True
        )
        found = set(re.findall(r"^Version: (\S+)", shown, re.MULTILINE))
        return sorted(
            sorted((v for v in found if "~rc" not in v), reverse=True), key=upstream_version
        )

    def download(self, package: str, version: str, folder: Path, *, tar_only: bool) -> bool:
        """False where the archive lists the package but does not serve it."""
        folder.mkdir(parents=True, exist_ok=True)
        command = ["apt-get", "-qq", *self.options, "source", "--download-only"]
        command += ["--tar-only"] * tar_only + [f"{package}={version}"]
        return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0
