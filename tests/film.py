"""Film real gestures in the real window as a GIF, with a pointer drawn in, since an offscreen window has none."""

from PIL import Image, ImageDraw, ImageQt
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.driver import LEFT, NONE

ARROW = [(0, 0), (0, 24), (6, 19), (10, 28), (15, 26), (11, 17), (18, 17)]
RING_PIXELS = 16
COLOURS = 255
"""All that a GIF has, less one that stands for an unchanged pixel."""
MOVE_FRAMES = 8
MOVE_MS = 40
DRAG_MS = 130


class Film:
    def __init__(self, user):
        self.user = user
        self.frames = []
        self.durations = []
        self.pointer = user.window.rect().center()

    def hold(self, milliseconds, is_pressed=False):
        self.user.settle()
        frame = ImageQt.fromqpixmap(self.user.window.grab()).convert("RGB")
        x, y = self.pointer.toTuple()
        pen = ImageDraw.Draw(frame)
        if is_pressed:
            pen.circle((x, y), RING_PIXELS, outline="black", width=2)
        pen.polygon([(x + across, y + down) for across, down in ARROW], fill="black", outline="white")
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def move_to(self, widget, point):
        start = self.pointer
        end = widget.mapTo(self.user.window, point)
        if end != start:
            for step in range(1, MOVE_FRAMES + 1):
                self.pointer = start + (end - start) * (step / MOVE_FRAMES)
                self.hold(MOVE_MS)

    def click(self, widget, point=None, milliseconds=600):
        point = point or widget.rect().center()
        self.move_to(widget, point)
        QTest.mouseClick(widget, LEFT, NONE, point)
        self.hold(DRAG_MS, is_pressed=True)
        self.hold(milliseconds)

    def drag(self, widget, start, pixels, steps):
        """Sideways, with a frame at each step."""
        self.move_to(widget, start)
        QTest.mousePress(widget, LEFT, NONE, start)
        for step in range(1, steps + 1):
            point = start + QPoint(pixels * step // steps, 0)
            QTest.mouseMove(widget, point)
            self.pointer = widget.mapTo(self.user.window, point)
            self.hold(DRAG_MS, is_pressed=True)
        QTest.mouseRelease(widget, LEFT, NONE, point)

    def save(self, path):
        """All frames share one palette, so that each need hold only the pixels that changed."""
        samples = self.frames[::MOVE_FRAMES]
        width, height = samples[0].size
        sheet = Image.new("RGB", (width, height * len(samples)))
        for i, frame in enumerate(samples):
            sheet.paste(frame, (0, height * i))
        palette = sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=3)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True)
