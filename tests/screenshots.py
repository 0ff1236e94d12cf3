"""./run screenshots: remake screenshots/ from the real window, at 1280x720."""

import os
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PIL import ImageQt
from PySide6.QtWidgets import QPushButton

from sodesk.gui.shell import appearance
from tests.driver import Driver, start_application
from tests.film import Film

FOLDER = Path(__file__).parents[1] / "screenshots"
PAGES = {
    "belief": ("deliveries", "beliefs.deliveries", "estimate"),
    "timeline": ("deliveries", "beliefs.deliveries", "timeline"),
    "tetrahedron": ("scores", "beliefs.scores", "estimate"),
    "calculus": ("scores", "beliefs.untried", "calculus"),
    "fair": ("famous-dice", "beliefs.Wolf's white die", "fair"),
    "group": ("tacks", "groups.tacks", "alike"),
    "amount": ("launch", "amounts.market", "estimate"),
    "tree": ("lawsuit", "trees.lawsuit", "tree"),
    "cost-effect": ("side-effect", "trees.care", "cost-effect"),
    "information": ("suppliers", "trees.pick", "information"),
    "study": ("launch", "trees.launch", "sample-size"),
    "regions": ("deliveries", "trees.courier", "regions"),
    "run": ("rule-sets", "runs.advantaged", "outcome"),
    "preference": ("rule-sets", "runs.advantaged", "preference-map"),
    "utility": ("rule-sets", "utilities.two-way", "curve"),
    "cusp": ("the-fall", "utilities.mood", "curve"),
    "plan": ("repair", "plans.repair", "plan"),
    "diagnosis": ("car", "plans.car", "plan"),
}
"""By the name of its picture: an example, its item and the page."""


def shoot(user, name):
    user.settle()
    ImageQt.fromqpixmap(user.window.grab()).convert("RGB").save(FOLDER / f"{name}.png", optimize=True)


def button_for(user, outcome):
    return next(
        each
        for each in user.window.findChildren(QPushButton)
        if each.isVisible() and each.text().strip().startswith(outcome)
    )


def film_gestures(user):
    """Evidence narrows a belief and changes a decision. Then a drag towards a catastrophe changes another."""
    film = Film(user)
    user.open("deliveries")
    film.hold(1800)
    for outcome in ["on time"] * 5 + ["late"] * 2:
        film.click(button_for(user, outcome), milliseconds=350)
    film.click(user.window.scenario_view.outline.viewport(), user.box_in_list("trees.courier").center(), 1600)
    for _ in range(3):
        film.click(button_for(user, "late"), milliseconds=900)
    film.hold(1200)
    user.open("rule-sets")
    film.hold(1600)
    canvas = user.canvases()[0]
    film.drag(canvas, canvas.place_of("start"), -150, 20)
    film.hold(2400)
    film.save(FOLDER / "sodesk.gif")


def shoot_pages(user):
    for name, (example, address, page) in PAGES.items():
        user.open(example)
        user.document.select(address)
        user.turn_to(page)
        shoot(user, name)
    user.open("the-fall")
    user.document.select("")
    shoot(user, "overview")
    user.click(user.open("medical-test").page.flip)
    shoot(user, "hidden")
    user.open("nothing-to-lose").slide.go_on()
    shoot(user, "lesson")


def shoot_a_search_in_the_dark(user):
    user.open("modules")
    user.press("ss")
    appearance.choose("dark")
    shoot(user, "search")


def main():
    app = start_application()
    user = Driver()
    shoot(user, "gallery")
    shoot_pages(user)
    film_gestures(user)
    shoot_a_search_in_the_dark(user)
    user.close()
    app.quit()


if __name__ == "__main__":
    main()
