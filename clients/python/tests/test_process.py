import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import crvsim


def test_an_error_carries_the_message():
    with pytest.raises(crvsim.Error, match=r"^[^\n]*z[^\n]*2"):
        crvsim.index("additive:z=2")
    with pytest.raises(crvsim.Error, match="no keyword no_such="):
        crvsim.simulate("gamma", no_such=1)
    with pytest.raises(TypeError, match="out="):
        crvsim.simulate("gamma", out="draws.csv")


@pytest.mark.parametrize("model", ["gamma; touch made", "$(touch made)", "gamma > made", "--out=made", "--help"])
def test_a_model_is_only_text(model):
    with pytest.raises(crvsim.Error):
        crvsim.index(model)
    assert not Path("made").exists()


def test_a_missing_command_is_named(monkeypatch):
    monkeypatch.setenv("CRVSIM_VALIDATE", "no-such-file")
    with pytest.raises(crvsim.Error, match="cannot start no-such-file"):
        crvsim.index("additive:z=0.5")


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_an_interrupt_ends_the_child(monkeypatch):
    children = []

    class Watched(subprocess.Popen):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            children.append(self)
            threading.Timer(0.3, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()

    monkeypatch.setattr(subprocess, "Popen", Watched)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores the signal
    with pytest.raises(KeyboardInterrupt):
        crvsim.simulate("compound:d=3,phi=1", 1e5, jumps=1e5, workers=1)
    signal.signal(signal.SIGINT, previous)
    assert children[0].returncode not in (None, 0)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_the_child_ends_with_python():
    # The child inherits our pipe, which therefore closes only when it too has ended.
    script = """
import subprocess, crvsim
class Watched(subprocess.Popen):
    def __init__(self, words, **options):
        super().__init__(words, **options | {"stdout": None})
    def communicate(self, timeout=None):
        self.stderr.readline()  # the note that this will take long
        print(self.pid, flush=True)
        self.wait()
subprocess.Popen = Watched
crvsim.simulate("compound:d=3,phi=1", 1e5, jumps=1e5, workers=1)
"""
    session = subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=os.environ | {"TMPDIR": os.getcwd()}
    )
    child = int(session.stdout.readline())
    session.terminate()
    try:
        session.communicate(timeout=20)
    except subprocess.TimeoutExpired:
        os.kill(child, signal.SIGKILL)
        raise
