"""The build's decisions for other systems, which need none of them to be checked."""

import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from llvmlite import binding

ROOT = Path(__file__).parents[1]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


def framework(name):
    """As PyInstaller lists one."""
    folder = f"PySide6/Qt/lib/{name}.framework"
    return [
        (f"{folder}/Versions/A/{name}", f"/site-packages/{folder}/Versions/A/{name}", "BINARY"),
        (f"{folder}/Versions/A/Resources/Info.plist", "/site-packages/Info.plist", "DATA"),
        (f"{folder}/Versions/Current", "A", "SYMLINK"),
        (f"{folder}/{name}", f"Versions/Current/{name}", "SYMLINK"),
        (f"{folder}/Resources", "Versions/Current/Resources", "SYMLINK"),
        (name, f"{folder}/Versions/A/{name}", "SYMLINK"),
    ]


def test_a_framework_is_kept_whole_or_not_at_all(script):
    entries = [*framework("QtNetwork"), *framework("QtCore")]
    assert script("contents").kept(entries) == framework("QtCore")


def test_a_link_to_a_library_goes_with_it(script):
    def library(name):
        place = f"PySide6/Qt/lib/{name}"
        return [(place, f"/site-packages/{place}", "BINARY"), (name, place, "SYMLINK")]

    entries = [*library("libQt6Gui.so.6"), *library("libQt6Qml.so.6")]
    assert script("contents").kept(entries) == library("libQt6Gui.so.6")


@pytest.mark.parametrize(
    ("process", "avx2", "chosen"),
    [
        ("x86_64-pc-windows-msvc", True, "x86-64-v3"),
        ("x86_64-pc-windows-msvc", False, None),
        ("aarch64-pc-windows-msvc", False, "apple-m1" if sys.platform == "darwin" else "generic"),
    ],
)
def test_kernels_suit_the_process_and_not_the_machine(script, monkeypatch, process, avx2, chosen):
    features = dict.fromkeys(["avx", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"], True)
    monkeypatch.setattr(platform, "machine", lambda: "ARM64")
    monkeypatch.setattr(binding, "get_process_triple", lambda: process)
    monkeypatch.setattr(binding, "get_host_cpu_features", lambda: {**features, "avx2": avx2})
    monkeypatch.setattr(os, "environ", {})
    assert script("launcher").choose_processor() == bool(chosen)
    assert os.environ.get("NUMBA_CPU_NAME") == chosen


def test_a_flaky_command_is_tried_again_but_not_for_ever(script, monkeypatch, tmp_path):
    commands, log = script("commands"), tmp_path / "tries"
    monkeypatch.setattr(commands.time, "sleep", lambda seconds: None)
    third_time = "import sys; f = open(sys.argv[1], 'a'); f.write('x'); sys.exit(f.tell() != 3)"
    commands.run_patiently(sys.executable, "-c", third_time, log)
    assert log.read_text() == "xxx"
    with pytest.raises(subprocess.CalledProcessError):
        commands.run_patiently(sys.executable, "-c", third_time, log, tries=2)
    assert log.read_text() == "xxxxx"


def test_a_bundle_that_needs_a_newer_glibc_is_refused(script, monkeypatch, tmp_path):
    build, debian = script("build"), script("debian")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(debian, "output", lambda *_, **__: "GLIBC_2.4 GLIBC_2.35 GLIBCXX_3.4.40")
    build.check_glibc(tmp_path)
    monkeypatch.setattr(debian, "output", lambda *_, **__: "GLIBC_2.4 GLIBC_2.38")
    with pytest.raises(SystemExit, match=r"needs glibc 2\.38"):
        build.check_glibc(tmp_path)


def test_the_stated_macos_is_the_one_that_qt_needs(script):
    least = script("contents").LEAST_MACOS
    assert f"abi3-macosx_{least.replace('.', '_')}_universal2" in (ROOT / "uv.lock").read_text()
    manual = (ROOT / "docs/packaging.md").read_text("utf-8")
    assert f"macOS {least.removesuffix('.0')} or later" in manual


def test_the_notices_cover_the_code_inside_qt(script, tmp_path):
    script("notices").write(tmp_path, [])
    notices = (tmp_path / "LICENCES.txt").read_text("utf-8")
    for holder in ("HarfBuzz", "Independent JPEG Group", "PCRE2", "MD4C", "Pictogrammers"):
        assert holder in notices
