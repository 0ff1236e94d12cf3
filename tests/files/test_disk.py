"""A save keeps what the file was, and a failed one loses nothing."""

import errno
import os
import signal
import stat

import pytest

from sodesk.files.disk import ScenarioError, write_atomically

pytestmark = pytest.mark.skipif(os.name != "posix", reason="owners, modes and links")
needs_root = pytest.mark.skipif(
    os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away"
)

OLD = b"the old contents"


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(OLD)
    return path


@pytest.fixture
def twin(path):
    twin = path.with_name("twin.toml")
    twin.hardlink_to(path)
    return twin


def fill_the_disk(monkeypatch, failing):
    """Make these writes fail, counted from 1."""
    writes = iter(range(1, 10))

    def fsync(_):
        if next(writes) in failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("new", [b"short", OLD * 3])
def test_hard_links_stay_one_file(path, twin, new):
    write_atomically(path, new)
    assert twin.read_bytes() == new
    assert sorted(path.parent.iterdir()) == [path, twin]


@needs_root
@pytest.mark.parametrize("may_chown", [True, False])
def test_the_owner_and_the_mode_are_kept(path, monkeypatch, may_chown):
    os.chown(path, 1234, 5678)
    path.chmod(0o664)

    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    if not may_chown:
        monkeypatch.setattr(os, "chown", refuse)
    write_atomically(path, b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (1234, 5678, 0o664)
    assert path.read_bytes() == b"new"


def test_the_time_of_the_change_is_new(path):
    os.utime(path, (0, 0))
    write_atomically(path, b"new")
    assert path.stat().st_mtime > 0


def test_a_link_to_a_file_that_is_not_there_yet_stays_a_link(tmp_path):
    link = tmp_path / "link.toml"
    link.symlink_to("real.toml")
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (tmp_path / "real.toml").read_bytes() == b"new"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe.csv"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"new")
        assert reader.read() == b"new"


@pytest.mark.parametrize("failing", [1, 2])
def test_a_failed_save_in_place_leaves_the_old_contents(path, twin, monkeypatch, failing):
    fill_the_disk(monkeypatch, [failing])
    with pytest.raises(ScenarioError, match="No space left"):
        write_atomically(path, b"new")
    assert twin.read_bytes() == OLD
    assert sorted(path.parent.iterdir()) == [path, twin]


def test_old_contents_that_cannot_be_put_back_are_kept_and_named(path, twin, monkeypatch):
    fill_the_disk(monkeypatch, [2, 3])
    with pytest.raises(ScenarioError) as failure:
        write_atomically(path, b"new")
    [spare] = path.parent.glob("*.bak")
    assert spare.name in str(failure.value)
    assert spare.read_bytes() == OLD


def test_ctrl_c_waits_for_the_end_of_a_save(path, twin, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write_atomically(path, b"new")
    finally:
        signal.signal(signal.SIGINT, usual)
    assert twin.read_bytes() == b"new"
    assert sorted(path.parent.iterdir()) == [path, twin]
