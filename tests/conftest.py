import gc
import os
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core already has a process of tests
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def prepared(qapp, tmp_path_factory):
    from sodesk.gui.app import prepare
    from tests.driver import keep_settings_in

    keep_settings_in(tmp_path_factory.mktemp("settings"))
    prepare(qapp)
    return qapp


@pytest.fixture
def gallery_examples(request, monkeypatch):
    """One card, unless the test is marked `whole_gallery`: all the cards take longer than most tests do."""
    from sodesk.files.scenarios import read_example
    from sodesk.gui.shell import gallery

    if not request.node.get_closest_marker("whole_gallery"):
        only_coin = SimpleNamespace(examples=lambda: ["coin"], read_example=read_example)
        monkeypatch.setattr(gallery, "scenarios", only_coin)


@pytest.fixture
def user(prepared, qtbot, tmp_path_factory, gallery_examples):
    """The real window, which must leave no widget behind."""
    from PySide6.QtCore import QEvent

    from sodesk.gui.shell import appearance
    from tests.driver import Driver, keep_settings_in

    keep_settings_in(tmp_path_factory.mktemp("settings"))
    appearance.apply()
    driver = Driver()
    yield driver
    driver.close()
    prepared.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert not [widget for widget in prepared.topLevelWidgets() if widget.isVisible()]
