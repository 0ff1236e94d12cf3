"""For the random walk, until it is updated."""

from sodesk.gui.trees.canvas import TreeCanvas

TreeView = TreeCanvas
