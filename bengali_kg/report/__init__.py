"""The results for people: the summary, charts and the HTML page."""

REPORT = "report.html"  # in the warehouse
