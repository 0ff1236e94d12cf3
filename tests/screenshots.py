"""./run screenshots: remake screenshots/ from the real window, at 1280x720."""

import os
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from sodesk.gui.shell import appearance
from tests.driver import Driver, start_application

FOLDER = Path(__file__).parents[1] / "screenshots"
app, user = start_application(), Driver()


def shoot(name):
    user.settle()
    user.window.grab().save(str(FOLDER / f"{name}.png"))


FOLDER.mkdir(exist_ok=True)
user.settle()
shoot("gallery")
user.open("deliveries")
shoot("belief")
user.turn_to("timeline")
shoot("timeline")
user.open("scores")
shoot("tetrahedron")
user.select("untried")
shoot("calculus")
user.open("lawsuit")
shoot("tree")
user.open("deliveries")
user.document.select("")
shoot("overview")
user.click(user.open("medical-test").page.flip)
shoot("hidden")
user.open("suppliers")
shoot("information")
user.open("deliveries")
user.select("courier")
user.turn_to("regions")
shoot("regions")
user.open("repair")
shoot("plan")
user.open("nothing-to-lose").slide.go_on()
shoot("lesson")
user.open("rule-sets")
shoot("run")
user.turn_to("preference-map")
shoot("preference")
user.select("two-way")
shoot("utility")
user.open("modules")
user.press("ss")
appearance.choose("dark")
shoot("search")
appearance.choose("light")
user.close()
