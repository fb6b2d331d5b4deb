"""Tables, charts, bulletins and files, made from results."""
