"""./run bench [MODULE]..."""

import importlib
import os
import pkgutil
import sys

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")

from tests import bench
from tests.bench import large
from tests.driver import Driver, start_application

app, user = start_application(), Driver()
print("| what | sodesk | peer | goal |\n|---|---|---|---|")
for name in sys.argv[1:] or [
    module.name for module in pkgutil.iter_modules(bench.__path__) if module.name[0] != "_"
]:
    large.start_again()
    for row in importlib.import_module(f"tests.bench.{name}").rows(user):
        print(row, flush=True)
    # Its files are gone, and the window would stop the next module to ask about saving the one that is open.
    user.document.history.setClean()
    user.window.filing.new()
user.close()
