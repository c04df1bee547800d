"""Setting the peers up in an environment of their own, and the commands that run them."""

import subprocess
import sys
from pathlib import Path

VARIABLES = (("HF_HUB_OFFLINE", "1"), ("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1"))
_SCRIPT = Path(__file__).with_name("peer_script.py")
_INSTALLS = (
    ["torch==2.13.0"],
    ["transformers==5.27.1", "numpy", "nltk", "dill", "tqdm"],
    ["--no-deps", "supar==1.1.4"],  # its other dependencies serve only its own tokeniser
)


def set_up_peers(environment: Path, training_trees: Path) -> None:
    ready, python = environment / "ready", environment / "bin" / "python"
    if ready.exists():
        return
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    for packages in _INSTALLS:
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    subprocess.run([python, "-P", _SCRIPT, "set-up", training_trees], check=True)
    ready.touch()


def peer_program(environment: Path, training_trees: Path, name: str) -> tuple[str, ...]:
    set_up_peers(environment, training_trees)
    return str(environment / "bin" / "python"), "-P", str(_SCRIPT), name


def peer_versions(environment: Path) -> str:
    found = environment.glob("lib/*/site-packages/*.dist-info")
    names = sorted(path.stem.replace("-", " ") for path in found)
    return ", ".join(n for n in names if n.split()[0] in ("supar", "torch", "transformers"))
