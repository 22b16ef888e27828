import errno
import json
import os
import random
import signal
import subprocess
import sys
import time
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnstudio as nn
from nnstudio.families.recurrent.memory.patterns import Memory, Pattern
from nnstudio.project.layout import Layout
from nnstudio.project.migrations import VERSION

DYNAMICS = [
    nn.Synchronous(),
    nn.Sequential("random"),
    nn.Sequential((1, 0)),
    nn.Parallel(share=0.3),
]


def project_of(size, seed=0, dynamics=DYNAMICS[0], name="A"):
    rng = np.random.default_rng(seed)
    network = nn.Network(rng.normal(size=(size, size)), rng.normal(size=size), "tanh", gain=1 / 3)
    setup = nn.RecurrentSetup(
        network,
        rng.uniform(-1, 1, size),
        dynamics,
        memory=Memory((Pattern(name, rng.choice([-1, 1], size)),)),
        symmetric=False,
        no_self_links=False,
        positions=rng.normal(size=(size, 2)),
    )
    return nn.Project(setup, seed=seed, layout=Layout(options={"states": {"mode": name}}))


@given(
    st.sampled_from([2, 16, 17, 300]),
    st.integers(0, 2**63 - 1),
    st.sampled_from(DYNAMICS),
    st.text(),
)
def test_a_project_comes_back_and_saves_to_the_same_bytes(tmp_path, size, seed, dynamics, name):
    project = project_of(size, seed, dynamics, name)
    nn.save(project, tmp_path / "a")
    assert nn.load(tmp_path / "a") == project
    nn.save(nn.load(tmp_path / "a"), tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.fixture
def saved(tmp_path):
    nn.save(project_of(20), tmp_path / "lab.nnstudio")
    return tmp_path / "lab.nnstudio"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file.update(version=VERSION + 1, project="anything"), "newer NN Studio"),
        (lambda file: file.update(format="other"), "not an NN Studio project"),
        (lambda file: file["project"].update(surprise=1), "damaged.*surprise"),
        (lambda file: file["project"]["recurrent"]["network"].update(gain=-1), "damaged. Gain"),
        (lambda file: file["project"]["recurrent"].update(start=[1]), "damaged. Start"),
        (lambda file: file["project"]["recurrent"].update(start="../x.npy"), "damaged"),
    ],
)
def test_a_wrong_project_gets_a_clear_message(saved, change, cause):
    with zipfile.ZipFile(saved) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    description = json.loads(members["project.json"])
    change(description)
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | {"project.json": json.dumps(description)}).items():
            archive.writestr(name, content)
    with pytest.raises(nn.InputError, match=cause):
        nn.load(saved)


def test_a_changed_bit_or_a_lost_end_is_noticed(saved):
    whole = saved.read_bytes()
    place = whole.index(b"NUMPY") + 500
    for damaged in whole[:-30], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]:
        saved.write_bytes(damaged)
        with pytest.raises(nn.InputError, match="damaged"):
            nn.load(saved)


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "full"), (errno.EROFS, "read-only")])
def test_a_failed_save_leaves_the_old_file_and_says_so(saved, monkeypatch, code, cause):
    def fail(_):
        raise OSError(code, "")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(nn.InputError, match=f"not saved.*{cause}.*earlier file is unchanged"):
        nn.save(nn.Project(), saved)
    assert nn.load(saved) == project_of(20)
    assert list(saved.parent.iterdir()) == [saved]


def test_a_write_that_the_system_cuts_short(saved):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000_000, usual[1]))
    try:
        with pytest.raises(nn.InputError, match="earlier file is unchanged"):
            nn.save(project_of(1200), saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert nn.load(saved) == project_of(20)
    assert list(saved.parent.iterdir()) == [saved]


def test_a_protected_file_is_not_replaced(saved):
    saved.chmod(0o444)
    with pytest.raises(nn.InputError, match="protected"):
        nn.save(nn.Project(), saved)
    assert nn.load(saved) == project_of(20)


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_saving_keeps_a_link_and_the_permissions(saved):
    saved.chmod(0o600)
    link = saved.with_name("link")
    link.symlink_to(saved)
    nn.save(nn.Project(), link)
    assert link.is_symlink()
    assert nn.load(saved) == nn.Project()
    assert saved.stat().st_mode & 0o777 == 0o600


KILLER = """
import sys
from tests.project.test_file import kill_during_saves
print(kill_during_saves(sys.argv[1], 200))
"""


def kill_during_saves(folder, kills):
    """How many kills caught a save half-way. After each, the file is one of the two versions."""
    versions, path = [project_of(150, seed) for seed in (1, 2)], f"{folder}/lab.nnstudio"
    nn.save(versions[0], path)
    delays = random.Random(0)
    for _ in range(kills):
        ready, started = os.pipe()
        if not (child := os.fork()):
            os.write(started, b"!")
            for version in versions * 1000:
                nn.save(version, path)
            os._exit(0)
        os.read(ready, 1)
        time.sleep(delays.uniform(0, 0.008))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(ready)
        os.close(started)
        assert nn.load(path) in versions
    return len(os.listdir(folder)) - 1  # noqa: PTH208


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_200_kills_during_saving_lose_nothing(tmp_path, pytestconfig):
    done = subprocess.run(
        [sys.executable, "-c", KILLER, tmp_path], cwd=pytestconfig.rootpath, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 20
