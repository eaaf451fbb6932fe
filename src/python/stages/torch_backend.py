"""PyTorch."""

from typing import Any, Callable, List, Tuple

import torch

from backend import Array, Backend, Placed, Problem


def put(array: Array, device: str) -> Any:
    return torch.tensor(array, device="cuda:0" if device == "gpu" else "cpu")


def placed(tensor: Any) -> Placed:
    return tensor.cpu().numpy(), str(tensor.device)


class PyTorch(Backend):
    version = str(torch.__version__)

    def built_with_cuda(self) -> bool:
        return torch.version.cuda is not None

    def gpus(self) -> List[str]:
        count = torch.cuda.device_count() if torch.cuda.is_available() else 0
        return [torch.cuda.get_device_name(index) for index in range(count)]

    def open_session(self) -> None:
        if torch.cuda.is_available():
            torch.cuda.synchronize()

    def arithmetic(self, a: int, b: int) -> int:
        return int(torch.tensor(a) * b - (torch.tensor(a) + b))

    def matmul(self, a: Array, b: Array, device: str) -> Placed:
        return placed(put(a, device) @ put(b, device))

    def convolution(self, images: Array, filters: Array, device: str) -> Placed:
        result = torch.nn.functional.conv2d(
            put(images, device).permute(0, 3, 1, 2), put(filters, device).permute(3, 2, 0, 1)
        )
        return placed(result.permute(0, 2, 3, 1))

    def trainer(self, problem: Problem, device: str) -> Tuple[Callable[[], float], str]:
        inputs, targets = put(problem.inputs, device), put(problem.targets, device)
        hidden, output = (put(w, device).requires_grad_() for w in (problem.hidden, problem.output))
        optimizer = torch.optim.SGD([hidden, output], lr=problem.rate)

        def step() -> float:
            optimizer.zero_grad()
            loss = ((torch.relu(inputs @ hidden) @ output - targets) ** 2).mean()
            loss.backward()
            optimizer.step()
            return float(loss.item())

        return step, str(hidden.device)


def backend() -> Backend:
    return PyTorch()
