"""Reading the published tables: selecting, exporting and explaining rows."""
