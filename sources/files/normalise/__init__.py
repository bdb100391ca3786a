"""Maps a table's columns. Reading never imports this, so an edit here leaves the extracted rows alone."""
