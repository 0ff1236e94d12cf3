"""A whole scenario's report, for tests."""

from sodesk.publish.report.contents import Contents
from sodesk.publish.report.formats import report_file
from sodesk.publish.report.writing import Reporter


def html_report(scenario, view):
    return report_file(".html", Reporter(scenario, view), Contents.whole(scenario, "")).decode()
