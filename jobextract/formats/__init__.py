"""Readers of file formats: WARC, CSV, workbooks and archives. They know nothing of jobs."""
