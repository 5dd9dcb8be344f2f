"""Errors carry the command's own messages, which name the file, the cause and the fix."""


class Error(Exception):
    """Any error of sparring's."""


class InputError(Error, ValueError):
    """A file or an argument is wrong. The command exits 2 for these."""


class MachineError(Error, RuntimeError):
    """The machine failed: a full disk, or no ONNX Runtime. The command exits 4 for these."""


class ScenarioWarning(UserWarning):
    """What the command would print as a warning."""
