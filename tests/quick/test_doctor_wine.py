"""What doctor's .exe finds through Windows' registry and usual folders."""

from support import gpu
from support.miniature import write
from support.stand_ins import compile_binary
from support.wine import Wine


def test_the_whole_machine_on_windows(tmp_path):
    program = compile_binary("python.exe", "int main() {}")
    machine = int.from_bytes(program[0x3C:0x40], "little") + 4
    as_32_bit = program[:machine] + b"\x4c\x01" + program[machine + 2 :]
    with Wine(tmp_path / "wine") as wine:
        wine.install_driver()
        write(wine.drive / "深度/python.exe", as_32_bit)
        write(wine.drive / "深度/python36.dll")
        key = r"HKLM\Software\Wow6432Node\Python\PythonCore\3.6-32\InstallPath"
        assert wine("reg", "add", key, "/ve", "/d", "C:\\深度\\", "/f").status == 0
        write(wine.drive / "toolkit/version.txt", "CUDA Version 9.0.176\r\n")
        key = r"HKLM\SOFTWARE\NVIDIA Corporation\GPU Computing Toolkit\CUDA\v9.0"
        wine.set_registry(key, "InstallDir", r"C:\toolkit")
        studio = "Program Files (x86)/Microsoft Visual Studio/2019/Community"
        (wine.drive / studio / "VC/Tools/MSVC/14.29.30133").mkdir(parents=True)
        result = wine.gpuready(tmp_path).json("doctor", env=gpu.card())
    assert result.status == 0, result
    assert result.json["pythons"] == [
        {"interpreter": "C:\\深度\\python.exe", "kind": "system", "version": "3.6"}
    ]
    assert result.finding("wrong-bitness")["severity"] == "warning"
    assert [each["version"] for each in result.json["toolkits"]] == ["9.0.176"]
    assert result.finding("visual-studio-unsupported")["facts"]["needs"] == "14.11"
