"""Documents whose prose is wrapped in markup or layout, from Markdown to PDF."""
