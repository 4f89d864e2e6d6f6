"""The workbench: a web page for reviewing, browsing and editing, on the same log as the sheets."""
