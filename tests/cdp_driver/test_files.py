import os
import resource
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from cdp_driver.errors import Failure
from cdp_driver.files import check_writable, replace_file, write_file


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_write_cut_short_leaves_no_part(tmp_path):
    with pytest.raises(Failure, match="File too large"), room_for(10):
        write_file(str(tmp_path / "capture.png"), b"x" * 100)
    assert list(tmp_path.iterdir()) == []


def test_a_replacement_cut_short_keeps_the_old_content(tmp_path):
    (path := tmp_path / "session.json").write_text("old")
    with pytest.raises(Failure, match=r"session\.json: File too large"), room_for(10):
        replace_file(str(path), b"x" * 100)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_replacement_keeps_a_pipe_and_a_link(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (link := tmp_path / "link").symlink_to("file")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        replace_file(str(pipe), b"new")
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)
    replace_file(str(link), b"new")
    assert (link.is_symlink(), link.read_text(), stat.S_IMODE(link.stat().st_mode)) == (True, "new", 0o600)


def test_threads_may_replace_one_file(tmp_path):
    contents = [bytes([letter]) * 100_000 for letter in b"abcdefgh"]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda content: replace_file(str(tmp_path / "file"), content), contents))
    assert (tmp_path / "file").read_bytes() in contents


def test_a_working_folder_that_is_gone_is_a_fault_of_the_file(tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    with pytest.raises(Failure, match=r"Cannot write capture\.png: No such file"):
        check_writable(".", "capture.png")
