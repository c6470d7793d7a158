"""The helper that students get: data sets, plots, checks and the hand-in. It holds no answer."""

import sys
from pathlib import Path

# jsonschema would spend a second compiling this optional grammar, which no notebook needs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

_PACKAGE = Path(__file__).resolve().parent
BUNDLE = _PACKAGE.parent  # In a student's copy, the folder with the notebooks and their tests.
# Inside the package in a bundle or a wheel, beside it in a checkout.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else BUNDLE / "data"
