"""Usage: commands.py OLD_PROGRAM NEW_PROGRAM <COMMAND_LINES

Runs each line with both programs, each in a folder of its own. The new one must give the same exit
status, the same files, and every JSON member of the old one. A line that starts with "2" is bad
input, and must give that status. $V is the folder of public vectors.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# Times, wording, and what `auto` and the planner choose: these keep their type only.
UNPROMISED = re.compile(
    r"(.*_)?ms|seconds|.*speedup|(gpu|host|total)_bytes|version|note|reason|profile|choices?|"
    r"accumulator|field|coop_g|stream_s|windows?|submissions|resident|dispatches|buffers|samples")
JSON_TYPES = {int: float}


def differences(old, new, path, exact=True):
    if old is None:
        return
    if JSON_TYPES.get(type(old), type(old)) != JSON_TYPES.get(type(new), type(new)):
        yield f"{path} was {old!r} and is {new!r}"
    elif isinstance(old, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}.{key} is gone"
            else:
                promised = exact and not UNPROMISED.fullmatch(key)
                yield from differences(value, new[key], f"{path}.{key}", promised)
    elif isinstance(old, list):
        # `inspect` may find more formats that fit, in any order.
        ordered = exact and not path.endswith(".contents")
        if ordered and len(old) != len(new):
            yield f"{path} had {len(old)} items and has {len(new)}"
        for i, item in enumerate(old):
            candidates = new[i:i + 1] if ordered else new
            found = [list(differences(item, other, f"{path}[{i}]", exact)) for other in candidates]
            yield from min(found, key=len, default=[f"{path}[{i}] is gone"])
    elif exact and old != new:
        yield f"{path} was {old!r} and is {new!r}"


class Program:
    def __init__(self, path, folder):
        self.folder = Path(folder)
        self.environment = {**os.environ, "WMSM": path, "V": os.environ["WMSM_VECTORS"]}

    def run(self, line):
        script = 'wmsm() { "$WMSM" "$@"; }; ' + line
        return subprocess.run(["bash", "-c", script], cwd=self.folder, env=self.environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def flags(self, command):
        return set(re.findall(r"--[a-z][a-z-]*", self.run(f"wmsm {command} --help").stdout))

    def files(self):
        return {file.name: file.read_bytes() for file in self.folder.glob("*.bin")}


def compare(line, old, new):
    status, line = (2, line[2:]) if line.startswith("2 ") else (0, line)
    before, after = old.run(line), new.run(line)
    for name, outcome in ("the old program", before), ("today's program", after):
        if outcome.returncode != status:
            yield f"{name} gave status {outcome.returncode}: {outcome.stderr.strip()}"
            return
    if "--json" in line and status == 0:
        yield from differences(json.loads(before.stdout), json.loads(after.stdout), "result")
    written = new.files()
    for name, content in old.files().items():
        if name in line and written.get(name) != content:
            yield f"{name} differs"


def main():
    lines = sys.stdin.read().splitlines()
    assert lines
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        old, new = Program(sys.argv[1], first), Program(sys.argv[2], second)
        problems = [f"{line}\n    {text}" for line in lines for text in compare(line, old, new)]
        for command in sorted(set(re.findall(r"\bwmsm ([a-z]+)", "\n".join(lines)))):
            gone = old.flags(command) - new.flags(command)
            problems += [f"wmsm {command} has lost {flag}" for flag in sorted(gone)]
    sys.exit("\n".join(problems) or None)


main()
