"""What every other package may use: errors, safe writing of files and text, and SQL over Arrow tables."""
