"""What every HTML page shares: Markdown with mathematics, the templates and the stylesheet."""
