"""Print the lowest declared version of each dependency, and of those of the named extras."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = (each for name in sys.argv[1:] for each in project["optional-dependencies"][name])
for requirement in (*project["dependencies"], *extras):
    if not (match := re.match(r"([^<>=]+)>=([^,;]+)", requirement)):
        sys.exit(f"{requirement} declares no lowest version")
    print(f"{match[1]}=={match[2]}")
