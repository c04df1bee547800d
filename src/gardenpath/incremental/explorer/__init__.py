"""A page that shows the parser changing its mind."""
