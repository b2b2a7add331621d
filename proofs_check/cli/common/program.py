"""What surrounds every command: errors without tracebacks, warnings, progress, and Ctrl-C."""

import io
import logging
import os
import signal
import socket
import sys
import threading
import time
import warnings
from typing import Any

import click

from proofs_check.cli.common.output import note
from proofs_check.cli.common.progress_bar import ProgressBar
from theory.support import progress
from theory.support.errors import InputError

GRACE_SECONDS = 1.0
"""Seconds that a job has to stop by itself after Ctrl-C."""

INTERRUPTED = 130
"""The usual exit status after Ctrl-C."""


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """The ``shatterlab`` program."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The console script's entry point. Only here are settings of the whole process changed."""
        if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
            sys.stdout.reconfigure(errors="backslashreplace")  # Not every encoding has an ε.
        notes = logging.getLogger("shatterlab")
        notes.setLevel(logging.INFO)
        notes.addHandler(logging.StreamHandler())
        _enforce_interrupts()
        try:
            # On Windows, Click would take a formula such as n*d for a pattern of file names.
            return super().__call__(*args, windows_expand_args=False, **kwargs)
        except SystemExit as ending:
            if ending.code == INTERRUPTED:  # Python's own exit waits for threads, and frees every object.
                os._exit(INTERRUPTED)
            raise

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command, and turn each failure that is not a bug into a message and an exit status."""
        bar = ctx.ensure_object(ProgressBar)
        try:
            with warnings.catch_warnings(), progress.listening(bar.update):
                warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
                return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = error.strerror or str(error) or type(error).__name__
            raise BadInput(f"{error.filename}: {cause}" if error.filename else cause) from None
        except MemoryError:
            raise BadInput("the job needs more memory than there is") from None
        except KeyboardInterrupt:
            note("Interrupted.")
            ctx.exit(INTERRUPTED)
        finally:
            bar.clear()


def _enforce_interrupts() -> None:
    """End the process soon after Ctrl-C, even if a library is deep in compiled code or a thread is busy.

    Python handles a signal only between the main thread's steps, but it writes the signal's number to
    the wakeup socket at once. A thread waits on that socket.
    """
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())

    def watch() -> None:
        with receiver:  # It stays open to the end, since a second Ctrl-C is written to it too.
            while receiver.recv(1) != bytes([signal.SIGINT]):
                pass
            time.sleep(GRACE_SECONDS)
            os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
