"""The entry point of the `placewise` process."""

import atexit
import gc
import os
import signal
import sys


def run_program() -> None:
    """Configure the process's garbage collector, streams and signals, and run `sys.argv`."""
    # Imports and models allocate many objects and little garbage. Collection at the default
    # threshold, and the final one at exit, would be a large part of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from placewise.cli import main
    from placewise.cli.streams import configure_standard_streams

    configure_standard_streams()
    received_signals = _install_termination_handlers()
    try:
        main(expand_wildcards(sys.argv[1:]) if os.name == "nt" else sys.argv[1:])
    finally:
        if received_signals:
            sys.exit(128 + received_signals[0])


def expand_wildcards(arguments: list[str]) -> list[str]:
    """Return `arguments` with file patterns expanded, which a Windows shell does not do."""
    from glob import glob

    return [path for pattern in arguments for path in sorted(glob(pattern)) or [pattern]]


def _install_termination_handlers() -> list[int]:
    """Handle SIGTERM and SIGHUP like Ctrl-C. Return a list that records the signals received."""
    received_signals: list[int] = []

    def handle_signal(signal_number: int, frame: object) -> None:
        received_signals.append(signal_number)
        if len(received_signals) == 1:  # a repeat must not interrupt the clean-up
            raise KeyboardInterrupt

    for name in ("SIGTERM", "SIGHUP"):
        signal_number = getattr(signal, name, None)
        if signal_number and signal.getsignal(signal_number) == signal.SIG_DFL:  # respects nohup
            signal.signal(signal_number, handle_signal)
    return received_signals


if __name__ == "__main__":
    run_program()
