"""Compiling in other processes: in the window's own it would hold the GIL, and stall the frames.

One process compiles each kernel that a thread is waiting for. Another, at a low priority,
fills the rest of the cache, so that later launches compile nothing. Until it has the first kernels,
the `Interpreter` stands in for them.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from nnstudio.jit import kernel_cache
from nnstudio.jit.decorators import Kernel, Signature
from nnstudio.jit.interpreter import Interpreter

_INTERPRETED_SECONDS = 3.0  # of the processor's; the tour's first run takes about 0.05
_WINDOWS_IDLE_PRIORITY = 0x40


class Stopped(Exception):
    """Raised in a thread that wants a kernel after the window has closed."""


class CompileServer:
    """From its making until `stop`, this process compiles nothing itself unless another fails."""

    def __init__(self, filler: str) -> None:
        """`filler` names the module whose `fill_cache` calls every kernel."""
        self._filler_module = filler
        self.waiting = False  # whether some thread is held up
        self.filled: float | None = None  # the share so far, while the cache is being filled
        self._server: _Child | None = None
        self._filler: _Child | None = None
        self._fill_wanted = not kernel_cache.is_full()
        self._fill_tried = self._stopped = False
        self._turn = threading.Lock()
        Kernel.compile_elsewhere = self._compile
        if self._fill_wanted:
            Interpreter.allowance = _INTERPRETED_SECONDS

    def poll(self) -> None:
        """Call now and then, from the thread that made this, once the window is up."""
        if self._fill_wanted and not self._fill_tried and not self._stopped:
            self._fill_tried = True
            if kernel_cache.mark_full(False):  # otherwise nothing could be kept
                with suppress(OSError):
                    self._filler, self.filled = _Child(partial(_fill, self._filler_module)), 0.0
        try:
            while self._filler and self._filler.pipe.poll():
                self.filled, Interpreter.allowance = self._filler.pipe.recv(), 0.0
        except (EOFError, OSError):
            self._end_filling()

    def stop(self) -> None:
        self._stopped = True
        if server := self._server:
            server.kill()  # which wakes the thread that waits for it
        self._end_filling()

    def _end_filling(self) -> None:
        if self._filler:
            self._filler.kill()
        self._filler = self.filled = None
        Interpreter.allowance = 0.0
        if self._turn.acquire(blocking=self._stopped):
            self._dismiss_server()
            self._turn.release()

    def _dismiss_server(self) -> None:
        if self._server:
            self._server.kill()
        self._server = None

    def _compile(self, module: str, name: str, signature: Signature) -> bytes | None:
        with self._turn:
            code = None
            self.waiting = self._fill_wanted = True
            try:
                if not self._stopped:
                    self._server = self._server or _Child(_serve)
                    self._server.pipe.send((module, name, signature))
                    code = self._server.pipe.recv()
            except (EOFError, OSError):
                self._dismiss_server()
            finally:
                self.waiting = False
        if self._stopped:
            raise Stopped
        return code


class _Child:
    def __init__(self, work: Callable[[Any], None]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_live, args=(work, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def kill(self) -> None:
        self._process.kill()  # without waiting: on a busy computer a low priority is slow to die


def _live(work: Callable[[Any], None], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window to answer
    gc.set_threshold(50_000)  # Numba makes so many objects that collecting took 5% of the time
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        work(pipe)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _serve(pipe: Any) -> None:
    import_module("numba.core.registry").cpu_target.target_context.refresh()
    while True:
        module, name, signature = pipe.recv()
        try:
            code = getattr(import_module(module), name).machine_code(signature)
        except Exception:  # the caller compiles it again, and so meets the error itself
            code = None
        pipe.send(code)


def _fill(module: str, pipe: Any) -> None:
    if sys.platform == "win32":
        system = ctypes.windll.kernel32
        system.SetPriorityClass(ctypes.c_void_p(system.GetCurrentProcess()), _WINDOWS_IDLE_PRIORITY)
    else:
        os.nice(19)
    import_module(module).fill_cache(pipe.send)
