"""Time `gpuready explain` on made-up training logs of 100 MB and 1 GB, with its peak memory.

Usage: explain_speed.py PROGRAM
"""

from __future__ import annotations

import random
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 3
LAST_LINE = b"Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR\n"


def megabyte_of_training() -> bytes:
    chance = random.Random(1)
    lines = []
    for step in range(12000):
        loss = chance.random()
        choices = [
            f"{step}/12000 [=====>......] - ETA: 3s - loss: {loss:.4f} - accuracy: {1 - loss:.4f}",
            f"\x1b[1m{step}/12000\x1b[0m \x1b[32m━━━━━━━━━━\x1b[0m 2ms/step - loss: {loss:.4f}",
            f"INFO:tensorflow:global_step/sec: {loss * 90:.3f}, saving checkpoints for {step}",
            f"2024-03-01 10:{step % 60:02}:07.{step:06}: I tensorflow/core/kernels/data/"
            f"shuffle_dataset_op.cc:177] Filling up shuffle buffer: {step} of 50000",
        ]
        lines.append(chance.choice(choices))
    return "\n".join(lines).encode()[:999_999] + b"\n"


def measure(program: str, log: Path) -> tuple[float, float, int]:
    """Seconds, processor seconds and peak kilobytes. A child of Python would inherit its peak."""
    command = ["/usr/bin/time", "-f", "%e %U %S %M", program, "explain", str(log)]
    done = subprocess.run(command, capture_output=True, text=True)
    if "cudnn-handle-failed" not in done.stdout:
        sys.exit(f"The log's last line was not found:\n{done.stdout}{done.stderr}")
    seconds, user, system, peak = done.stderr.splitlines()[-1].split()
    return float(seconds), float(user) + float(system), int(peak)


def main(program: str) -> None:
    piece = megabyte_of_training()
    for megabytes in (100, 1000):
        with tempfile.NamedTemporaryFile() as log:
            log.writelines([piece] * megabytes + [LAST_LINE])
            log.flush()
            seconds, busy, peak = min(measure(program, Path(log.name)) for _ in range(RUNS))
        print(f"{megabytes} MB: {seconds:.2f} s ({busy:.2f} s of CPU), peak {peak / 1000:.1f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
