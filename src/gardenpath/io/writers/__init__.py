"""Writing trees and tables: the output formats, and the files that they go to."""
