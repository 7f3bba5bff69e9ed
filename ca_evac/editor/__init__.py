"""The browser editor: a page, and a local server that is a thin layer on the Python API."""
