"""The results as one HTML file."""

REPORT = "report.html"  # in the warehouse
