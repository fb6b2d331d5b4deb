"""Days from paths of dasarians or months, and what is read from them. An array of days is (day, path)."""
